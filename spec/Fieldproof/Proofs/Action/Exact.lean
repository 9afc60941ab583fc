import Fieldproof.Proofs.Action.Scaling
import Fieldproof.Proofs.Exact

/-! # From a command to its share of a range and back, in exact numbers -/
namespace Fieldproof.Action
open Residual (clipAction)

variable {α : Type} [Exact α] {x range : α}

theorem share_mul (low : -range ≤ x) (high : x ≤ range) :
    clipAction (share x range) * range = x ∧ (share x range < zero ↔ x < zero) := by
  by_cases positive : 0 < range
  · have := Exact.div_le_iff (a := x) (c := 1) positive
    have := Exact.le_div_iff (a := x) (c := -1) positive
    have := Exact.le_div_iff (a := x) (c := 0) positive
    have whole : clipAction (x / range) = x / range := by
      simp only [clipAction, clamp, Exact.isNaN_eq, Exact.one_eq]
      grind
    simp only [share, Exact.zero_eq, positive, if_true, whole]
    grind
  · obtain rfl : range = 0 := by grind
    simp only [share, Exact.zero_eq, positive, if_false]
    grind

theorem share_mono {y : α} (h : x ≤ y) : share x range ≤ share y range := by
  simp only [share, Exact.zero_eq]
  split
  case isFalse => exact Std.le_refl _
  have : x / range ≤ y / range :=
    (Exact.div_le_iff ‹_›).mpr (Std.le_trans h ((Exact.div_le_iff ‹_›).mp (Std.le_refl _)))
  simp only [clipAction, clamp, Exact.isNaN_eq, Exact.one_eq]
  generalize x / range = a, y / range = b at this
  grind

theorem share_zero : share 0 range = 0 := by
  simp only [share, clipAction, clamp, Exact.isNaN_eq, Exact.one_eq, Exact.zero_eq]
  grind

theorem speedShare_mono (p : Shield.Params α) {y : α} (h : x ≤ y) :
    share x (speedRange p x) ≤ share y (speedRange p y) := by
  simp only [speedRange, Exact.zero_eq]
  split <;> split
  · exact share_mono h
  · exact Std.le_trans (share_mono (Std.le_of_lt ‹_›)) <| by
      rw [share_zero, ← share_zero (range := p.maxSpeed)]
      exact share_mono (Std.not_lt.mp ‹_›)
  · grind
  · exact share_mono h

end Fieldproof.Action
