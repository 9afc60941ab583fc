import Fieldproof.Number

/-!
# Exact numbers

Any ordered field, the rationals and the reals among them. Nothing is assumed of `sqrt`: core Lean
has no field in which each square root is exact, so such a law could make theorems vacuous. A
theorem that needs one assumes it for the one number whose root it takes.
-/
namespace Fieldproof
open Lean.Grind

/-- An ordered field with some square root function. -/
class Exact (α : Type) extends Field α, LE α, LT α, OfScientific α, Std.IsLinearOrder α,
    Std.LawfulOrderLT α, OrderedRing α, LawfulOfScientific α where
  sqrt : α → α
  decEq : DecidableEq α
  decLt : DecidableLT α
  decLe : DecidableLE α

attribute [reducible, instance low] Exact.decEq Exact.decLt Exact.decLe
attribute [local instance] Semiring.natCast

/-- The rationals. The root is exact where the number is the square of a rational. -/
instance : Exact Rat where
  sqrt x := mkRat x.num.toNat.sqrt x.den.sqrt
  decEq := inferInstance
  decLt := inferInstance
  decLe := inferInstance

variable {α : Type} [Exact α]

/-- The models run on exact numbers, which are all finite. -/
@[reducible] instance Exact.toNumber : Number α where
  zero := 0
  one := 1
  two := 2
  ofNat n := n
  abs x := if x < 0 then -x else x
  sqrt := Exact.sqrt
  isFinite _ := true
  isNaN _ := false
  beq a b := decide (a = b)
  decLt := Exact.decLt
  decLe := Exact.decLe

/-- `sqrt x` is the true root of `x`. -/
def ExactRoot (x : α) : Prop :=
  0 ≤ sqrt x ∧ sqrt x * sqrt x = x

namespace Exact

@[simp] theorem zero_eq : (zero : α) = 0 := rfl
@[simp] theorem one_eq : (one : α) = 1 := rfl
@[simp] theorem two_eq : (two : α) = 2 := rfl
@[simp] theorem isFinite_eq (x : α) : isFinite x = true := rfl
@[simp] theorem isNaN_eq (x : α) : isNaN x = false := rfl
theorem abs_eq (x : α) : abs x = if x < 0 then -x else x := rfl

theorem mul_nonneg {a b : α} (ha : 0 ≤ a) (hb : 0 ≤ b) : 0 ≤ a * b :=
  OrderedRing.mul_nonneg ha hb

theorem mul_le_mul_left {a b c : α} (h : a ≤ b) (hc : 0 ≤ c) : c * a ≤ c * b :=
  OrderedRing.mul_le_mul_of_nonneg_left h hc

theorem div_nonneg {a b : α} (ha : 0 ≤ a) (hb : 0 < b) : 0 ≤ a / b := by
  rw [Field.div_eq_mul_inv]
  exact mul_nonneg ha (Field.IsOrdered.inv_nonneg_iff.mpr (by grind))

theorem div_le_iff {a b c : α} (hb : 0 < b) : a / b ≤ c ↔ a ≤ c * b :=
  (Field.IsOrdered.le_mul_inv_iff_mul_le a c (c := b⁻¹) (Field.IsOrdered.inv_pos_iff.mpr hb)).symm
    |> fun h => by simpa [Field.div_eq_mul_inv, Field.inv_inv] using h

theorem le_div_iff {a b c : α} (hb : 0 < b) : c ≤ a / b ↔ c * b ≤ a := by
  rw [Field.div_eq_mul_inv]
  exact Field.IsOrdered.le_mul_inv_iff_mul_le c a hb

theorem add_nonneg {a b : α} (ha : 0 ≤ a) (hb : 0 ≤ b) : 0 ≤ a + b := by
  grind

theorem add_nonpos {a b : α} (ha : a ≤ 0) (hb : b ≤ 0) : a + b ≤ 0 := by
  grind

theorem div_nonpos {a b : α} (ha : a ≤ 0) (hb : 0 < b) : a / b ≤ 0 :=
  (div_le_iff hb).mpr (by rwa [Semiring.zero_mul])

theorem sub_le_sub_right_iff {a b c : α} : a - c ≤ b - c ↔ a ≤ b := by
  grind

theorem square_le_square {a b : α} (ha : 0 ≤ a) (h : a ≤ b) : a * a ≤ b * b := by
  have := mul_nonneg (a := b - a) (b := b + a) (by grind) (by grind)
  grind

theorem square_lt_square {a b : α} (ha : 0 ≤ a) (h : a < b) : a * a < b * b := by
  have := OrderedRing.mul_pos (a := b - a) (b := b + a) (by grind) (by grind)
  grind

theorem square_nonneg (a : α) : 0 ≤ a * a := by
  have := OrderedRing.sq_nonneg (a := a)
  grind

theorem abs_nonneg (a : α) : 0 ≤ abs a := by
  rw [abs_eq]
  grind

theorem abs_le {a b : α} : abs a ≤ b ↔ -b ≤ a ∧ a ≤ b := by
  rw [abs_eq]
  grind

theorem le_max {a b c : α} (h : a ≤ b ∨ a ≤ c) : a ≤ max b c := by grind [max]

theorem abs_square (a : α) : abs a * abs a = a * a := by
  rw [abs_eq]
  grind

theorem square_le_of_abs_le {a b : α} (h : abs a ≤ b) : a * a ≤ b * b :=
  abs_square a ▸ square_le_square (abs_nonneg a) h

theorem count_zero : (Number.ofNat 0 : α) = 0 :=
  Semiring.natCast_zero

theorem count_succ (count : Nat) : (Number.ofNat (count + 1) : α) = Number.ofNat count + 1 :=
  Semiring.natCast_succ count

theorem count_nonneg (n : Nat) : (0 : α) ≤ Number.ofNat n :=
  OrderedRing.natCast_nonneg

end Exact
end Fieldproof
