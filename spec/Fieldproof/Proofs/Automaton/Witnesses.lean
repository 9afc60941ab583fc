import Fieldproof.Proofs.Automaton
import Fieldproof.Proofs.Basic

/-! # The hypotheses of the automaton's theorems, met in a mission of three fields -/
namespace Fieldproof.Automaton

theorem trans_deterministic.witness : Witness :=
  .of (trans_deterministic (.move (.nextField (field := 1) (by decide)))
    (transition_step 3 (.scout 1) .loopClosed))

theorem step_rank.witness : Witness :=
  .of (@step_rank 3 (.scout 2) .loopClosed (by simp [Valid]) nofun nofun)

theorem step_rank_failure.witness : Witness :=
  .of (@step_rank_failure 3 (.goto 1) nofun)

theorem no_deadlock.witness : Witness :=
  .of (@no_deadlock 3 (.scout 1) (by simp [Final]))

theorem step_legIndex.witness : Witness :=
  .of (@step_legIndex 3 (.scout 2) .loopClosed (by simp [Valid]) nofun nofun)

theorem legIndex_lt.witness : Witness :=
  .of (@legIndex_lt 3 (.scout 2) (by simp [Valid]) trivial)

theorem final_absorbing.witness : Witness :=
  .of (@final_absorbing 3 .done (.inl rfl) .failure)

theorem failure_ends.witness : Witness :=
  .of (@failure_ends 3 (.scout 1) trivial)

theorem run_done.witness : Witness :=
  .of (@run_done 3 (expectedEvents 3) (by decide +kernel))

theorem done_only_after_home.witness : Witness :=
  .of (@done_only_after_home 3 .return .homeStopped nofun rfl)

theorem run_scout.witness : Witness :=
  .of (@run_scout 3 1 [.start, .entryReached, .homeStopped, .loopClosed, .entryReached]
    (by decide +kernel))

theorem controlStep_order_free.witness : Witness :=
  .of (@controlStep_order_free 3 (.goto 1) [.loopClosed, .entryReached, .loopClosed]
    [.entryReached, .loopClosed] (by simp [SameEvents]))

theorem controlStep_failure_first.witness : Witness :=
  .of (@controlStep_failure_first 3 .return [.homeStopped, .failure] (.inl trivial) (by decide))

end Fieldproof.Automaton
