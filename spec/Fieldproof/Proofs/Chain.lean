import Fieldproof.Proofs.Chain.Faults

/-!
# Theorems about the whole control step

Each holds for any state and any doubles. Those about the motion are in `Proofs/Guard.lean`.
-/
namespace Fieldproof.Chain
open Shield (Between)

variable (p : Params Float) (s : State Float) (i : Input Float)

/-- With accepted parameters, from each state and for any doubles as inputs, the command of the
whole control step is inside the actuator limits, and never against the gear that was last
commanded. -/
theorem chain_within_limits (hp : WellFormed p) :
    Action.InLimits p.shield (step p s i).command ∧
      Gear.Suits (step p s i).state.gear.gear (step p s i).command.speed := by
  have shield := hp.stages.1
  have suits :=
    Gear.gear_never_against p.gear s.gear (step p s i).shielded.safe.speed i.reading.speed
  rw [← step_geared, ← step_gear] at suits
  have ⟨geared, capped, sent⟩ := speeds_between shield s i
  exact ⟨⟨curvature_inLimits shield s i, inLimits_of_between shield (safe_inLimits shield s i).2
    (between_trans geared (between_trans capped sent))⟩,
    suits_of_between suits (between_trans capped sent)⟩

/-- With accepted parameters, no stage after the shield raises the size of the speed or changes its
sign. The gear logic, the clip, the caller's cap and the guard each give a speed between 0 and that
of the stage before, and so the command is between 0 and the shield's speed. -/
theorem chain_never_faster (hp : WellFormed p) :
    let o := step p s i
    Between zero o.shielded.safe.speed o.shielded.geared.speed ∧
      o.shielded.clipped.speed = o.shielded.geared.speed ∧
      Between zero o.shielded.clipped.speed o.shielded.capped.speed ∧
      Between zero o.shielded.capped.speed o.command.speed ∧
      Between zero o.shielded.safe.speed o.command.speed := by
  have ⟨geared, capped, sent⟩ := speeds_between hp.stages.1 s i
  simp only [clipped_eq hp.stages.1, true_and]
  exact ⟨geared, capped, sent, between_trans geared (between_trans capped sent)⟩

/-- The command of the whole control step is a stop, or it is within the guard's hard cap and within
the speed at which its curvature gives the lateral limit, as computed in doubles. That holds
whatever the base command is. -/
theorem chain_keeps_cap_and_lateral :
    let c := (step p s i).command
    c.speed = zero ∨
      abs c.speed ≤ p.guard.maxSpeed ∧ abs c.speed ≤ Guard.speedLimit p.guard c.curvature := by
  by_cases h : GuardAccepts p s i (step p s i).command
  · have ⟨_, cap, lateral, _⟩ := Guard.accepts_iff.mp h
    simp only [Guard.lateralKept, Bool.and_eq_true, decide_eq_true_eq] at lateral
    exact .inr ⟨cap, lateral.1⟩
  · exact .inl (by rw [(step_of_not_accepts h).2])

/-- With accepted parameters, each of these gives the speed 0, along the curvature that the guard
holds: a time, pose, speed or steering that is not finite; a clock that does not advance or is late;
a pose that leaps; a scan that is empty, too coarse or stale; a beam without a usable range, unless
it leaves through the trailing end; and a breach of the contract.

Rules: `clockFault`, `follows`, `faultOf`. -/
theorem chain_stop_of_unusable (hp : WellFormed p) (unusable : Unusable p s i) :
    (step p s i).command.speed = zero ∧
      (step p s i).command.curvature = (guardState p s).curvature := by
  simp only [(step_of_not_accepts (unusable.not_accepts hp.stages.2)).2, and_self]

/-- With accepted parameters, as long as the guard accepts no command after step `m`, each step
sends a stop with the very curvature of step `m`. So each step that it does not accept brakes along
the last one that it did. -/
theorem chain_holds_last_stop (hp : WellFormed p) (run : Run) (m n : Nat) (later : m < n)
    (refused : ∀ l, m < l → l ≤ n → ¬run.Accepted p l) :
    run.command p n = ⟨(run.command p m).curvature, zero⟩ :=
  Run.holds_curvature hp.stages.1 later refused

/-- If the monitor holds a breach after step `m`, then that step and each later one sends the speed
0, until a step measures a standstill.

Rules: `monitored`. -/
theorem chain_breach_stops (run : Run) (m n : Nat) (later : m ≤ n)
    (breach : (run.output p m).state.monitor.breach.isSome = true)
    (moving : ∀ l, m < l → l ≤ n → ¬Stands p (run.input l)) : (run.command p n).speed = zero := by
  have held := Run.breach_stays later breach moving
  have refused : ¬run.Accepted p n := fun accepted => by
    simp [Run.output, step_breach, (of_fault_eq_none accepted.trusts).2.1] at held
  rw [Run.command_of_not_accepted refused]

end Fieldproof.Chain
