import Fieldproof.LaunchHold
import Fieldproof.Proofs.Basic

/-! # The launch hold over many control steps -/
namespace Fieldproof.LaunchHold

/-- The steps that were held before, and the input of each control step. -/
structure Run (α : Type) where
  start : Nat
  input : Nat → Input α

variable {α : Type} [Number α] {p : Params α}

/-- The parameters pass `check`. -/
abbrev WellFormed (p : Params α) : Prop :=
  check p = .ok ()

/-- The state before step `n`. -/
def Run.heldSteps (run : Run α) (p : Params α) : Nat → Nat
  | 0 => run.start
  | n + 1 => (step p (run.heldSteps p n) (run.input n)).heldSteps

/-- Step `n` holds the speed. -/
def Run.holds (run : Run α) (p : Params α) (n : Nat) : Bool :=
  (step p (run.heldSteps p n) (run.input n)).holding

/-- The measured speed, forwards or backwards, is enough to renew the budget. -/
abbrev Moving (p : Params α) (i : Input α) : Prop :=
  p.rearmSpeed ≤ abs i.measuredSpeed

theorem WellFormed.speeds (h : WellFormed p) : p.standstillSpeed ≤ p.rearmSpeed := by
  simp only [WellFormed, check, require_bind_eq_ok, require_eq_ok, Bool.and_eq_true,
    decide_eq_true_eq] at h
  exact h.2.2.2

theorem Run.of_holds {run : Run α} {n : Nat} (h : run.holds p n = true) :
    run.heldSteps p (n + 1) = run.heldSteps p n + 1 ∧ run.heldSteps p n < p.maxSteps := by
  grind [Run.holds, Run.heldSteps, step]

theorem Run.of_not_holds {run : Run α} {n : Nat} (h : run.holds p n = false)
    (slow : ¬Moving p (run.input n)) : run.heldSteps p (n + 1) = run.heldSteps p n := by
  grind [Run.holds, Run.heldSteps, step]

theorem Run.le_heldSteps {run : Run α} {first count : Nat}
    (h : ∀ i < count, run.holds p (first + i) = true) :
    count ≤ run.heldSteps p (first + count) := by
  induction count with
  | zero => omega
  | succ count ih =>
    have := ih fun i hi => h i (by omega)
    have := (run.of_holds (h count (by omega))).1
    rw [← Nat.add_assoc]
    omega

theorem Run.heldSteps_eq_count {run : Run α} {length : Nat}
    (slow : ∀ n < length, ¬Moving p (run.input n)) :
    run.heldSteps p length = run.start + (List.range length).countP (run.holds p) ∧
      (List.range length).countP (run.holds p) ≤ p.maxSteps - run.start := by
  induction length with
  | zero => exact ⟨rfl, Nat.zero_le _⟩
  | succ n ih =>
    have := ih fun i hi => slow i (by omega)
    rw [List.range_succ, List.countP_append, List.countP_singleton]
    cases h : run.holds p n
    · simpa [run.of_not_holds h (slow n (by omega))]
    · have := run.of_holds h
      simp only [if_true]
      omega

end Fieldproof.LaunchHold
