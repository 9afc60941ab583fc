import Fieldproof.Proofs.Double.Sign
import Fieldproof.Proofs.LaunchHold.Run

/-! # Theorems about the launch hold -/
namespace Fieldproof.LaunchHold
open scoped Double.ByRank

variable (p : Params Float) (heldSteps : Nat) (i : Input Float)

/-- The speed is 0 while it is held, and else the proposed one, bit for bit. So the hold never
raises a speed or turns it round. -/
theorem launch_only_stops :
    (step p heldSteps i).speed = if (step p heldSteps i).holding then zero else i.speed := by
  grind [step]

/-- The speed is held exactly when the vehicle stands, is asked for a speed other than 0, has its
steering further from the command than the tolerance or not known, and has budget left. A measured
speed of NaN is no standstill. -/
theorem launch_holding_iff :
    let error := i.curvature - i.measuredCurvature
    (step p heldSteps i).holding = true ↔
      abs i.measuredSpeed < p.standstillSpeed ∧ (i.speed == zero) = false ∧
        ¬abs error ≤ p.curvatureTolerance ∧ heldSteps < p.maxSteps := by
  simp [step, apply_ite Output.holding, launching, steered, Double.bne_eq_not_beq, and_assoc]

/-- Of any steps in a row that are one more than the budget, at least one lets the speed pass. That
is so whatever is commanded and measured. With the defaults no hold lasts more than 5 s. -/
theorem launch_hold_ends (run : Run Float) (first : Nat) :
    ∃ later ≤ p.maxSteps, run.holds p (first + later) = false := by
  false_or_by_contra
  rename_i never
  have held (later) (h : later ≤ p.maxSteps) : run.holds p (first + later) = true :=
    eq_true_of_ne_false fun passes => never ⟨later, h, passes⟩
  have := run.le_heldSteps (count := p.maxSteps) fun later h => held later (by omega)
  have := (run.of_holds (held _ (Nat.le_refl _))).2
  omega

/-- Until the vehicle has moved, all its holds together take no more than what was left of the
budget. A command that keeps jumping cannot start the hold anew for ever. -/
theorem launch_budget (run : Run Float) (length : Nat)
    (slow : ∀ n < length, ¬Moving p (run.input n)) :
    (List.range length).countP (run.holds p) ≤ p.maxSteps - run.start :=
  (run.heldSteps_eq_count slow).2

/-- With accepted parameters, a moving vehicle gets the proposed speed, and the whole budget for its
next launch. -/
theorem launch_rearms (hp : WellFormed p) (moving : Moving p i) :
    step p heldSteps i = ⟨0, i.speed, false⟩ := by
  have := hp.speeds
  rw [step, if_neg (by grind [launching]), if_pos moving]

end Fieldproof.LaunchHold
