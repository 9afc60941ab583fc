import Fieldproof.Proofs.Double.Exact
import Fieldproof.Proofs.Double.Quotient

/-!
# The error of one operation

A sum, a product or a quotient of moderate size is finite, and off by at most `1e-15` times one
more than that size. The bound is nine times the best one, which keeps its proof short.
-/
namespace Fieldproof.Double
open Lean.Grind
attribute [local instance] Ring.intCast Semiring.natCast
variable {α : Type} [Exact α] {a b x : Float}

theorem _root_.Fieldproof.Exact.abs_mul (a b : α) : abs (a * b) = abs a * abs b := by
  have := @OrderedRing.mul_nonneg_iff α _ _ _ _ _ _ a b
  simp only [Exact.abs_eq]
  grind

/-- `x` stands for `result` up to one rounding, unless that is huge. -/
def Rounds (x : Float) (result : α) : Prop :=
  abs result ≤ 1_000_000_000_000 →
    isFinite x = true ∧ 1_000_000_000_000_000 * abs (exact x - result) ≤ abs result + 1

/-- A little less than `2 ^ 52`. -/
private def precision : Nat := 4_000_000_000_000_000

private theorem roundMagnitude_error (scale n : Nat) :
    ∃ step, roundMagnitude scale n * 2 ^ scale ≤ n + step ∧
      n ≤ roundMagnitude scale n * 2 ^ scale + step ∧ (2 ^ 52 * step ≤ n ∨ step = 2 ^ scale) := by
  simp only [roundMagnitude]
  rw [Nat.mul_assoc, ← Nat.pow_add, Nat.sub_add_cancel (by omega)]
  generalize h : Max.max (n.log2 - 52) scale = dropped
  have bounds := nearestEven_bounds n (2 ^ dropped)
  have below := Nat.mul_le_mul_right (2 ^ dropped) bounds.1
  have above := Nat.mul_le_mul_right (2 ^ dropped) bounds.2
  have := Nat.div_add_mod' n (2 ^ dropped)
  have := Nat.mod_lt n (Nat.two_pow_pos dropped)
  rw [Nat.add_one_mul] at above
  refine ⟨2 ^ dropped, by omega, by omega, ?_⟩
  by_cases same : dropped = scale
  · exact .inr (same ▸ rfl)
  · rw [← Nat.pow_add]
    exact .inl ((Nat.le_log2 (by rintro rfl; simp at h; omega)).mp (by omega))

private theorem round_error {scale : Nat} {n : Int} (h : 2 * n.natAbs < overflow * 2 ^ scale) :
    (round scale n).natAbs < overflow ∧
      precision * (round scale n * (2 ^ scale : Nat) - n).natAbs ≤
        n.natAbs + precision * 2 ^ scale := by
  have fits : roundMagnitude scale n.natAbs < overflow := by
    rcases Nat.eq_zero_or_pos n.natAbs with zero | positive
    · simpa [zero] using overflow_bounds.1
    · exact Nat.lt_of_mul_lt_mul_right (Nat.lt_trans (roundMagnitude_lt_double _ positive) h)
  obtain ⟨step, error⟩ := roundMagnitude_error scale n.natAbs
  obtain ⟨m, rfl | rfl⟩ := n.eq_nat_or_neg <;>
    simp only [Int.natAbs_neg, Int.natAbs_natCast] at fits error <;>
    simp only [round_neg, round_natCast, saturate, if_pos fits, Int.neg_mul, ← Int.natCast_mul,
      precision] <;> omega

private theorem cast_le {m n : Nat} (h : m ≤ n) : (m : α) ≤ n :=
  OrderedRing.natCast_le_natCast_of_le _ _ h

private theorem cast_natAbs (n : Int) : (n.natAbs : α) = abs (n : α) := by
  obtain ⟨m, rfl | rfl⟩ := n.eq_nat_or_neg <;>
    have := OrderedRing.natCast_nonneg (R := α) (a := m) <;>
    simp only [Int.natAbs_neg, Int.natAbs_natCast, Ring.intCast_neg, Ring.intCast_natCast,
      Exact.abs_eq] <;> grind

private theorem cast_two_pow (n : Nat) : ((2 ^ n : Nat) : α) = 2 ^ n := by
  rw [Semiring.natCast_pow, ← Semiring.ofNat_eq_natCast]

private theorem cast_precision : (precision : α) = 4_000_000_000_000_000 :=
  Semiring.natCast_eq_ofNat _

set_option exponentiation.threshold 1074 in
private theorem two_pow_eq_unitsInOne : 2 ^ 1074 = unitsInOne := by decide +kernel

private theorem unitsInOne_large : 0 < unitsInOne ∧ precision ≤ unitsInOne := by decide +kernel

private theorem cast_value (x : Float) : (value x : α) = exact x * unitsInOne := by
  have := OrderedRing.pos_natCast_of_pos (R := α) _ unitsInOne_large.1
  rw [exact, ← cast_two_pow, two_pow_eq_unitsInOne, Field.div_eq_mul_inv, Semiring.mul_assoc,
    Field.inv_mul_cancel (Std.ne_of_lt this).symm, Semiring.mul_one]

/-- The number of units of `2 ^ -(1074 + scale)` in 1. -/
private def fineUnits (scale : Nat) : α :=
  (unitsInOne * 2 ^ scale : Nat)

private theorem fineUnits_pos (scale : Nat) : (0 : α) < fineUnits scale :=
  OrderedRing.pos_natCast_of_pos _ (Nat.mul_pos unitsInOne_large.1 (Nat.two_pow_pos scale))

private theorem abs_scaled (y : α) (scale : Nat) :
    abs (y * fineUnits scale) = abs y * fineUnits scale := by
  rw [Exact.abs_mul, Exact.abs_eq (fineUnits _), if_neg (Std.not_gt_of_lt (fineUnits_pos scale))]

private theorem unscaled {y t : α} {scale : Nat}
    (h : precision * abs (y * fineUnits scale - t * fineUnits scale) ≤
      abs (t * fineUnits scale) + (precision * 2 ^ scale : Nat)) :
    4_000_000_000_000_000 * abs (y - t) ≤ abs t + 1 := by
  have finer : ((precision * 2 ^ scale : Nat) : α) ≤ fineUnits scale :=
    cast_le (Nat.mul_le_mul_right _ unitsInOne_large.2)
  have factored (c : α) : y * c - t * c = (y - t) * c := by clear h finer; grind
  rw [factored, abs_scaled, abs_scaled, cast_precision] at h
  have linear {d s c k : α} (h : 4_000_000_000_000_000 * (d * c) ≤ s * c + k) (finer : k ≤ c) :
      4_000_000_000_000_000 * d * c ≤ (s + 1) * c := by grind
  exact (Field.IsOrdered.mul_le_mul_iff_of_pos_right (fineUnits_pos scale)).mp (linear h finer)

/-- Four times as tight as `Rounds`, which leaves room for the remainder of a division. -/
private theorem round_close {scale : Nat} {n : Int} {result : α} (number : isNaN x = false)
    (rounded : value x = round scale n) (scaled : (n : α) = result * fineUnits scale)
    (moderate : abs result ≤ 4_000_000_000_000_000) :
    isFinite x = true ∧ 4_000_000_000_000_000 * abs (exact x - result) ≤ abs result + 1 := by
  have small : n.natAbs ≤ precision * (unitsInOne * 2 ^ scale) := by
    apply OrderedRing.le_of_natCast_le_natCast (R := α)
    rw [cast_natAbs, scaled, abs_scaled, Semiring.natCast_mul, cast_precision]
    exact OrderedRing.mul_le_mul_of_nonneg_right moderate (Std.le_of_lt (fineUnits_pos scale))
  have room := Nat.mul_lt_mul_of_pos_right
    (show 2 * (precision * unitsInOne) < overflow by decide +kernel) (Nat.two_pow_pos scale)
  rw [Nat.mul_assoc, Nat.mul_assoc] at room
  obtain ⟨finite, error⟩ := round_error (Nat.lt_of_le_of_lt (Nat.mul_le_mul_left 2 small) room)
  rw [← rounded] at finite error
  refine ⟨isFinite_iff_value.mpr ⟨number, finite⟩, unscaled (scale := scale) ?_⟩
  replace error := cast_le (α := α) error
  rwa [Semiring.natCast_add, Semiring.natCast_mul, cast_natAbs, cast_natAbs, Ring.intCast_sub,
    Ring.intCast_mul, Ring.intCast_natCast, cast_value, scaled, Semiring.mul_assoc,
    ← Semiring.natCast_mul] at error

/-- The rounding of a number that is next to `result` is close to `result`. -/
private theorem rounds_of_round {scale : Nat} {n : Int} {near result : α} (number : isNaN x = false)
    (rounded : value x = round scale n) (scaled : (n : α) = near * fineUnits scale)
    (next : 4_000_000_000_000_000 * abs (near - result) ≤ abs result + 1) : Rounds x result := by
  have close := round_close number rounded scaled
  clear number rounded scaled
  intro moderate
  have bounded : abs near ≤ 2 * abs result + 1 := by
    clear close
    simp only [Exact.abs_eq] at *
    grind
  obtain ⟨finite, error⟩ := close (by clear close next; simp only [Exact.abs_eq] at *; grind)
  clear close moderate
  have triangle : abs (exact x - result) ≤ abs (exact x - near) + abs (near - result) := by
    clear next bounded error
    grind
  have := Exact.abs_nonneg result
  generalize abs result = size, abs near = nearSize, abs (near - result) = first,
    abs (exact x - near) = second, abs (exact x - result) = total at *
  grind

private theorem next_self (y : α) : 4_000_000_000_000_000 * abs (y - y) ≤ abs y + 1 := by
  grind

private theorem next_neg {y t : α} (h : 4_000_000_000_000_000 * abs (y - -t) ≤ abs (-t) + 1) :
    4_000_000_000_000_000 * abs (-y - t) ≤ abs t + 1 := by
  simp only [Exact.abs_eq] at *
  grind

theorem rounds_add (ha : isFinite a = true) (hb : isFinite b = true) :
    Rounds (a + b) (exact a + exact b : α) := by
  have number : isNaN (a + b) = false := by
    have := @isNaN_add a b
    simp_all [not_isNaN_of_isFinite]
  refine rounds_of_round number (value_add number) ?_ (next_self _)
  rw [Ring.intCast_add, cast_value, cast_value, fineUnits, Nat.pow_zero, Nat.mul_one,
    Semiring.right_distrib]

theorem rounds_mul (ha : isFinite a = true) (hb : isFinite b = true) :
    Rounds (a * b) (exact a * exact b : α) := by
  have number : isNaN (a * b) = false := by
    have := @isNaN_mul a b
    simp_all [not_isNaN_of_isFinite]
  refine rounds_of_round number (value_mul number) ?_ (next_self _)
  rw [Ring.intCast_mul, cast_value, cast_value, fineUnits, two_pow_eq_unitsInOne,
    Semiring.natCast_mul]
  exact (by grind : ∀ p q c : α, p * c * (q * c) = p * q * (c * c)) _ _ _

private theorem Brackets.close {dividend divisor least n : Nat} {quotient : α}
    (h : Brackets dividend divisor least n) (positive : 0 < divisor)
    (divides : (dividend : α) = quotient * divisor) :
    precision * abs (n - quotient) ≤ abs quotient + (precision * least : Nat) := by
  have linear {low step n k : α} (_ : 0 ≤ low) (_ : low ≤ n) (_ : n ≤ low + step)
      (_ : low ≤ quotient) (_ : quotient ≤ low + step) (_ : precision * step ≤ low + k) :
      precision * abs (n - quotient) ≤ abs quotient + k := by
    clear divides h positive
    simp only [cast_precision, Exact.abs_eq] at *
    grind
  obtain ⟨low, step, lower, upper, below, above, short⟩ := h
  have short : precision * step ≤ low + precision * least := by unfold precision; omega
  replace upper := cast_le (α := α) upper
  replace below := cast_le (α := α) below
  replace above := cast_le (α := α) above
  replace short := cast_le (α := α) short
  rw [Semiring.natCast_add, Semiring.natCast_mul] at short
  simp only [Semiring.natCast_add, Semiring.natCast_mul, divides,
    Field.IsOrdered.mul_le_mul_iff_of_pos_right
      (OrderedRing.pos_natCast_of_pos (R := α) _ positive)] at upper below above
  exact linear OrderedRing.natCast_nonneg (cast_le lower) upper below above short

private theorem div_mul_self (y : α) {c : α} (h : 0 < c) : y / c * c = y := by grind

theorem rounds_div (ha : isFinite a = true) (hb : isFinite b = true)
    (positive : (0 : α) < exact b) : Rounds (a / b) (exact a / exact b : α) := by
  have valuePositive := (lt_iff_value.mp
    ((zero_lt_iff_exact (not_isNaN_of_isFinite hb)).mpr positive)).2.2
  rw [value_zero] at valuePositive
  obtain ⟨number, s, scale, dividend, k, signed, rounded, brackets⟩ := value_div ha hb valuePositive
  have scaled := (div_mul_self (k : α) (fineUnits_pos scale)).symm
  have next {quotient : α} (h : dividend = quotient * exact b * unitsInOne) :
      4_000_000_000_000_000 * abs (k / fineUnits scale - quotient) ≤ abs quotient + 1 := by
    apply unscaled (scale := scale)
    rw [← scaled]
    refine brackets.close (by omega) ?_
    rw [← Ring.intCast_natCast (value b).toNat, Int.toNat_of_nonneg (Int.le_of_lt valuePositive),
      cast_value, Semiring.natCast_mul, h]
    exact (by grind : ∀ q d u c : α, q * d * u * c = q * c * (d * u)) _ _ _ _
  have divides := cast_value (α := α) a
  rw [signed, ← div_mul_self (exact a) positive] at divides
  cases s <;> simp only [Float.Model.UnpackedFloat.Sign.apply, Ring.intCast_neg,
    Ring.intCast_natCast] at divides rounded
  · refine rounds_of_round (near := -((k : α) / fineUnits scale)) number rounded ?_
      (next_neg (next ?_))
    · rw [Ring.intCast_neg, Ring.intCast_natCast, Ring.neg_mul, ← scaled]
    · rw [Ring.neg_mul, Ring.neg_mul, ← divides, AddCommGroup.neg_neg]
  · exact rounds_of_round number rounded ((Ring.intCast_natCast k).trans scaled) (next divides)

end Fieldproof.Double
