import Fieldproof.Proofs.Double.Arithmetic
import Fieldproof.Proofs.Exact

/-!
# A double as an exact number

Comparisons, negation, `abs`, `min` and `max` do not round, so on doubles that are not NaN they are
those of exact numbers.
-/
namespace Fieldproof.Double
open Lean.Grind
attribute [local instance] Ring.intCast
variable {α : Type} [Exact α] {a b : Float}

/-- The number that a double stands for. A NaN gives 0, and an infinity a number beyond each
double. -/
@[irreducible] def exact (x : Float) : α :=
  ((value x : Int) : α) / 2 ^ 1074

private theorem two_pow_pos (n : Nat) : (0 : α) < 2 ^ n := by
  induction n with
  | zero => grind
  | succ n ih => rw [Semiring.pow_succ]; grind

private theorem exact_lt_iff_value : (exact a : α) < exact b ↔ value a < value b := by
  rw [exact, exact, Field.div_eq_mul_inv, Field.div_eq_mul_inv,
    Field.IsOrdered.mul_lt_mul_iff_of_pos_right (Field.IsOrdered.inv_pos_iff.mpr (two_pow_pos _))]
  refine ⟨OrderedRing.lt_of_intCast_lt_intCast _ _, fun h => ?_⟩
  have := OrderedRing.le_of_intCast_le_intCast (R := α) (value b) (value a)
  grind

theorem lt_iff_exact : a < b ↔ isNaN a = false ∧ isNaN b = false ∧ (exact a : α) < exact b := by
  rw [lt_iff_value, exact_lt_iff_value]

theorem le_iff_exact : a ≤ b ↔ isNaN a = false ∧ isNaN b = false ∧ (exact a : α) ≤ exact b := by
  have := exact_lt_iff_value (α := α) (a := b) (b := a)
  rw [le_iff_value]
  grind

theorem exact_lt (h : a < b) : (exact a : α) < exact b :=
  (lt_iff_exact.mp h).2.2

theorem exact_le (h : a ≤ b) : (exact a : α) ≤ exact b :=
  (le_iff_exact.mp h).2.2

@[simp] theorem exact_zero : (exact zero : α) = 0 := by
  rw [exact, value_zero, Ring.intCast_zero, Field.div_eq_mul_inv, Semiring.zero_mul]

@[simp] theorem exact_neg (x : Float) : (exact (-x) : α) = -exact x := by
  rw [exact, exact, value_neg, Ring.intCast_neg, Field.div_eq_mul_inv, Field.div_eq_mul_inv,
    Ring.neg_mul]

@[simp] theorem exact_abs (x : Float) : (exact (abs x) : α) = abs (exact x) := by
  have sign := exact_lt_iff_value (α := α) (a := x) (b := zero)
  rw [exact_zero, value_zero] at sign
  rw [Exact.abs_eq, ← exact_neg]
  split <;> rename_i h <;> rw [sign] at h <;> rw [exact, exact] <;> congr 2 <;>
    simp only [value_abs, value_neg] <;> omega

theorem exact_min (ha : isNaN a = false) (hb : isNaN b = false) :
    (exact (min a b) : α) = min (exact a) (exact b) := by
  simp only [min, lt_iff_exact (α := α), ha, hb, true_and, apply_ite (exact (α := α))]

theorem exact_max (ha : isNaN a = false) (hb : isNaN b = false) :
    (exact (max a b) : α) = max (exact a) (exact b) := by
  simp only [max, lt_iff_exact (α := α), ha, hb, true_and, apply_ite (exact (α := α))]

theorem zero_lt_iff_exact (h : isNaN a = false) : zero < a ↔ (0 : α) < exact a := by
  simp only [lt_iff_exact (α := α), rank_zero, h, exact_zero, true_and]

theorem lt_zero_iff_exact (h : isNaN a = false) : a < zero ↔ exact a < (0 : α) := by
  simp only [lt_iff_exact (α := α), rank_zero, h, exact_zero, true_and]

end Fieldproof.Double
