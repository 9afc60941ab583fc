import Fieldproof.Proofs.Exact
import Fieldproof.Proofs.Residual.Definitions

/-! # The size of the correction in exact numbers -/
namespace Fieldproof.Residual
variable {α : Type} [Exact α]

theorem clipGain_nonneg (gain : α) : 0 ≤ clipGain gain := by
  simp only [clipGain, clamp, Exact.isNaN_eq, Exact.zero_eq, Exact.one_eq]
  grind

theorem abs_compose_sub_le {range limit : α} (base gain action : α)
    (h : 0 ≤ range ∧ range ≤ limit) :
    abs (compose base gain action range - base) ≤ clipGain gain * limit := by
  have clipped : -1 ≤ clipAction action ∧ clipAction action ≤ 1 := by
    simp only [clipAction, clamp, Exact.isNaN_eq, Exact.one_eq]
    grind
  have reach := Exact.mul_nonneg (clipGain_nonneg gain) h.1
  have := Exact.mul_le_mul_left clipped.1 reach
  have := Exact.mul_le_mul_left clipped.2 reach
  have := Exact.mul_le_mul_left h.2 (clipGain_nonneg gain)
  simp only [compose, Exact.abs_eq, Exact.zero_eq]
  grind

theorem WellFormed.curvatureRange_nonneg {p : Params α} (h : WellFormed p) :
    0 ≤ p.curvatureRange := by
  simpa [nonNegative] using h.bounds.1

theorem speedAllowance_between {p : Params α} (h : WellFormed p) (base measured : α) :
    0 ≤ speedAllowance p base measured ∧
      speedAllowance p base measured ≤ min p.speedRange (p.speedShare * abs base) := by
  obtain ⟨-, range, share, -⟩ := h.bounds
  simp only [nonNegative, Exact.isFinite_eq, Exact.zero_eq, Bool.true_and, decide_eq_true_eq]
    at range share
  have := Exact.mul_nonneg share (Exact.abs_nonneg base)
  simp only [speedAllowance, min, Exact.zero_eq]
  generalize p.speedShare * abs base = limit at this
  grind

end Fieldproof.Residual
