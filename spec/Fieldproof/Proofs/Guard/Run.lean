import Fieldproof.Proofs.Guard.Drive
import Fieldproof.Proofs.Guard.Induction
import Fieldproof.Proofs.Guard.Safe

/-! # At each tick of a run, the body is in a region that the guard found free -/
namespace Fieldproof.Guard
open Double (exact)
open Residual (Command)
open Chain (Run guardState)
variable {α : Type} [Exact α] {p : Chain.Params Float} {run : Run} {d : Drive α} {k n : Nat}

omit [Exact α] in
theorem StartsFree.accepted (h : StartsFree p run d) : run.Accepted p 0 :=
  Classical.byContradiction fun refused => refused <| by
    rw [Run.Accepted, Run.command_of_not_accepted refused]
    exact h.free

/-- Up to tick `k`, the vehicle is in the one more step and the stop of step `n`. -/
structure Governs (p : Chain.Params Float) (run : Run) (d : Drive α) (k n : Nat) : Prop
    extends LastAccepted (run.Accepted p) d.steps d.timing k n where
  params : SoundParams p
  contract : WithinContract p run d
  read : (d.timing n).read ≤ k

theorem exists_governs (hp : SoundParams p) (contract : WithinContract p run d)
    (start : StartsFree p run d) (started : (d.timing 0).read ≤ k) : ∃ n, Governs p run d k n :=
  have ⟨n, last⟩ := exists_lastAccepted start.accepted start.starts k
  ⟨n, last, hp, contract, last.read_le started⟩

/-- The command is a stop, or keeps a creeping vehicle at or below the creep. -/
private def Slow (p : Params Float) (c : Command Float) : Prop :=
  c.speed = zero ∨ abs c.speed ≤ creepCommand p

/-- Step `m` accepted a command and measured a creep, and each command from it to before step `n`
is slow. -/
private structure CreepsSince (p : Chain.Params Float) (run : Run) (m n : Nat) : Prop where
  before : m < n
  accepted : run.Accepted p m
  measured : startSpeed p.guard (abs (run.sensed p m).motion.speed) + slack ≤ p.guard.creepSpeed
  slow : ∀ l, m ≤ l → l < n → Slow p.guard (run.command p l)

private theorem CreepsSince.succ {m : Nat} (h : CreepsSince p run m n)
    (slow : Slow p.guard (run.command p n)) : CreepsSince p run m (n + 1) :=
  ⟨Nat.lt_succ_of_lt h.before, h.accepted, h.measured, fun l after before =>
    (Nat.lt_succ_iff_lt_or_eq.mp before).elim (h.slow l after) (· ▸ slow)⟩

private theorem creepsSince_succ (accepted : run.Accepted p n)
    (earlier : (run.state p n).guard.creeping = true → ∃ m, CreepsSince p run m n)
    (h : creeps p.guard (guardState p (run.state p n)) (run.sensed p n).motion (run.command p n) =
      true) : ∃ m, CreepsSince p run m (n + 1) := by
  simp only [creeps, Bool.and_eq_true, Bool.or_eq_true, decide_eq_true_eq] at h
  rcases h with ⟨slow, creeping | measured⟩
  · exact (earlier creeping).imp fun _ since => since.succ (.inr slow)
  · exact ⟨n, Nat.lt_succ_self n, accepted, measured, fun l after before =>
      (show n = l by omega) ▸ .inr slow⟩

private theorem creepsSince (fresh : run.start.guard.creeping = false)
    (h : (run.state p n).guard.creeping = true) : ∃ m, CreepsSince p run m n := by
  induction n with
  | zero => exact nomatch fresh.symm.trans h
  | succ n ih =>
    rcases run.creeping_cases p n with ⟨accepted, same⟩ | ⟨stop, same⟩ <;> rw [same] at h
    · exact creepsSince_succ accepted ih h
    · exact (ih h).imp fun _ since => since.succ (.inl stop)

namespace Governs
variable (h : Governs p run d k n)
include h

theorem trusts : run.Trusts p n :=
  Run.Accepted.trusts h.accepted

theorem admitted : Admitted p.guard (run.sensed p n) (run.command p n) :=
  Accepts.admitted h.params.guard h.accepted

theorem free : RegionFree p.guard (run.sensed p n) (run.command p n) :=
  Accepts.regionFree h.accepted

theorem measures : Measures p.guard.exact d.truth (d.timing n) (run.sensed p n).motion.exact :=
  h.contract.measures n h.taken h.trusts

theorem stops : OneStepThenStop p.guard.exact d.truth d.inForce (d.timing n)
    (exactCommand (run.command p n)) k :=
  h.oneStepThenStop h.contract.obeys fun m later refused => by
    simp only [Run.holds_curvature h.params.shield later refused, exactCommand, Double.exact_zero]

/-- Laid at the pose of a tick `j` from the scan on, the region holds the body up to tick `k`. -/
theorem covers {j l : Nat} {place : Point α} (scanned : (d.timing n).scanned ≤ j)
    (after : j ≤ l) (before : l ≤ k) (covered : Covers p.guard.exact (d.truth l).pose place) :
    ∃ q, (stopRegion p.guard (run.sensed p n) (run.command p n)).exact.Holds q ∧
      place = toMap (d.truth j).pose q :=
  region_covers_stop h.params.guard.sane h.contract.moves (h.contract.obeys.arrives n h.taken)
    h.measures h.stops h.admitted.stopBounds h.admitted.regionBounds scanned after before covered

/-- If the guard holds that the vehicle creeps, then it does. -/
theorem creeping (fresh : run.start.guard.creeping = false)
    (creeping : creeps p.guard (guardState p (run.state p n)) (run.sensed p n).motion
      (run.command p n) = true) : abs (d.truth k).speed ≤ exact p.guard.creepSpeed := by
  obtain ⟨m, since⟩ := creepsSince_succ h.accepted (creepsSince fresh) creeping
  have ranges := h.params.guard
  have obeys := h.contract.obeys
  have earlier : m ≤ n := Nat.le_of_lt_succ since.before
  have taken : m < d.steps := Nat.lt_of_le_of_lt earlier h.taken
  have possible := (Accepts.admitted ranges since.accepted).inputs.1
  simp only [Guard.possible, Bool.and_eq_true, decide_eq_true_eq] at possible
  refine keeps_creeping ranges.sane h.contract.moves (obeys.arrives m taken)
    (h.contract.measures m taken since.accepted.trusts)
    (ranges.of_startSpeed_le possible.1.2 since.measured) (fun j arrived early => ?_)
    (Nat.le_trans (obeys.inOrder m n earlier h.taken) h.read) (Nat.le_refl k)
  obtain ⟨l, sent, read, newest, -, stop | ⟨acts, -⟩⟩ := obeys.acts j ⟨m, taken, arrived⟩
  · exact .inl stop
  · have slow : Slow p.guard (run.command p l) := by
      by_cases later : n < l
      · exact .inl (by rw [Run.command_of_not_accepted (h.last l later sent (by omega))])
      · exact since.slow l (newest m taken arrived) (by omega)
    rw [acts]
    exact slow.imp (by simp +contextual [exactCommand]) ranges.of_le_creepCommand

end Governs
end Fieldproof.Guard
