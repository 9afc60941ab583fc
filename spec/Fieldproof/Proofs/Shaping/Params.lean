import Fieldproof.Shaping
import Fieldproof.Proofs.Basic
import Fieldproof.Proofs.Exact

/-! # What the check of the shaping parameters gives -/
namespace Fieldproof.Shaping

variable {α : Type} [Exact α]

/-- The model's own check accepts the parameters. -/
abbrev WellFormed (p : Params α) : Prop :=
  check p = .ok ()

/-- A discount is from 0 to below 1. -/
abbrev IsDiscount (γ : α) : Prop :=
  0 ≤ γ ∧ γ < 1

theorem wellFormed_iff {p : Params α} :
    WellFormed p ↔
      0 ≤ p.costPerStep ∧ IsDiscount p.discount ∧ 0 < p.controlStep ∧ 0 < p.minSpeed := by
  simp [WellFormed, IsDiscount, check, nonNegative, positive]

theorem WellFormed.costPerStep_nonneg {p : Params α} (h : WellFormed p) : 0 ≤ p.costPerStep :=
  (wellFormed_iff.mp h).1

theorem WellFormed.isDiscount {p : Params α} (h : WellFormed p) : IsDiscount p.discount :=
  (wellFormed_iff.mp h).2.1

theorem WellFormed.controlStep_pos {p : Params α} (h : WellFormed p) : 0 < p.controlStep :=
  (wellFormed_iff.mp h).2.2.1

theorem WellFormed.minSpeed_pos {p : Params α} (h : WellFormed p) : 0 < p.minSpeed :=
  (wellFormed_iff.mp h).2.2.2

theorem defaults_wellFormed : WellFormed (defaults : Params α) := by
  simp only [wellFormed_iff, defaults]
  grind

end Fieldproof.Shaping
