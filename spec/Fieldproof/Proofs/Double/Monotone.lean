import Fieldproof.Proofs.Double.Arithmetic

/-!
# Rounding keeps order

What `+`, `-` and `*` on doubles keep of the laws of an ordered field. A result may overflow to an
infinity. Each hypothesis of finiteness is there to rule out a NaN.
-/
namespace Fieldproof.Double
open scoped ByRank
variable {a b c d : Float}

theorem add_le_add (hab : a ≤ b) (hcd : c ≤ d) (left : isNaN (a + c) = false)
    (right : isNaN (b + d) = false) : a + c ≤ b + d := by
  rw [le_iff_value] at hab hcd ⊢
  rw [value_add left, value_add right]
  exact ⟨left, right, round_mono 0 (by omega)⟩

theorem add_le_add_left (h : a ≤ b) (hc : isFinite c = true) : c + a ≤ c + b := by
  have := @isNaN_add c a
  have := @isNaN_add c b
  apply add_le_add <;> grind

theorem add_le_add_right (h : a ≤ b) (hc : isFinite c = true) : a + c ≤ b + c := by
  have := @isNaN_add a c
  have := @isNaN_add b c
  apply add_le_add <;> grind

theorem sub_le_sub_right (h : a ≤ b) (hc : isFinite c = true) : a - c ≤ b - c := by
  simp only [sub_eq_add_neg]
  exact add_le_add_right h (by grind)

theorem add_zero (ha : isNaN a = false) (hb : b == zero) : a + b == a := by
  have number : isNaN (a + b) = false := by have := @isNaN_add a b; grind
  rw [beq_iff_value] at hb ⊢
  rw [value_add number, hb.2.2, value_zero, Int.add_zero, round_value]
  exact ⟨number, ha, rfl⟩

theorem sub_self (h : isFinite a = true) : a - a == zero := by
  have number : isNaN (a + -a) = false := by have := @isNaN_add a (-a); grind
  rw [sub_eq_add_neg, beq_iff_value, value_add number, value_neg, Int.add_right_neg]
  exact ⟨number, rank_zero.1, by simp⟩

/-- Holds for `+∞` too. -/
theorem add_le_add_right_of_nonneg (ha : zero ≤ a) (hab : a ≤ b) (hc : zero ≤ c) :
    a + c ≤ b + c := by
  have := @isNaN_add a c
  have := @isNaN_add b c
  apply add_le_add <;> grind

/-- Holds for `+∞` too. -/
theorem add_nonneg (ha : zero ≤ a) (hb : zero ≤ b) : zero ≤ a + b :=
  le_trans (by decide +kernel) <|
    add_le_add ha hb (by decide +kernel) (by have := @isNaN_add a b; grind)

/-- A sum never underflows, so it has the sign of the exact sum. -/
theorem sign_add (h : isNaN (a + b) = false) :
    (zero < a + b ↔ -b < a) ∧ (a + b < zero ↔ a < -b) := by
  have numbers : isNaN a = false ∧ isNaN b = false := by have := @isNaN_add a b; grind
  have unit : round 0 1 = 1 ∧ round 0 (-1) = -1 := by decide +kernel
  have := @round_mono 0 1 (value a + value b)
  have := @round_mono 0 (value a + value b) (-1)
  have : value a + value b = 0 → round 0 (value a + value b) = 0 := fun h => h ▸ round_zero 0
  simp only [lt_iff_value, value_add h, h, numbers, value_neg, rank_neg, value_zero, rank_zero,
    true_and]
  omega

theorem mul_comm (a b : Float) : a * b = b * a := by
  have signs (s t : Float.Model.UnpackedFloat.Sign) : s * t = t * s := by
    cases s <;> cases t <;> rfl
  have : (parts a).mul .binary64 (parts b) = (parts b).mul .binary64 (parts a) := by
    cases parts a <;> cases parts b <;>
      simp only [Float.Model.UnpackedFloat.mul, signs, Nat.mul_comm, Int.add_comm]
  exact congrArg (fun u => Float.ofModel (.pack u)) this

theorem not_isNaN_mul (ha : isFinite a = true) (hb : isFinite b = true) :
    isNaN (a * b) = false := by
  have := @isNaN_mul a b
  grind

private theorem mul_le_mul_of_value (ha : isFinite a = true) (hb : isFinite b = true)
    (hc : isFinite c = true) (h : value a * value c ≤ value b * value c) : a * c ≤ b * c := by
  have left := not_isNaN_mul ha hc
  have right := not_isNaN_mul hb hc
  rw [le_iff_value, value_mul left, value_mul right]
  exact ⟨left, right, round_mono _ h⟩

theorem mul_le_mul_right (h : a ≤ b) (sign : zero ≤ c) (ha : isFinite a = true)
    (hb : isFinite b = true) (hc : isFinite c = true) : a * c ≤ b * c := by
  rw [le_iff_value] at h sign
  exact mul_le_mul_of_value ha hb hc
    (Int.mul_le_mul_of_nonneg_right h.2.2 (value_zero ▸ sign.2.2))

theorem mul_le_mul_right_of_nonpos (h : a ≤ b) (sign : c ≤ zero) (ha : isFinite a = true)
    (hb : isFinite b = true) (hc : isFinite c = true) : b * c ≤ a * c := by
  rw [le_iff_value] at h sign
  exact mul_le_mul_of_value hb ha hc
    (Int.mul_le_mul_of_nonpos_right h.2.2 (value_zero ▸ sign.2.2))

theorem mul_zero (ha : isFinite a = true) (hb : b == zero) : a * b == zero := by
  have := signRule_mul (not_isNaN_mul (b := b) ha (by grind))
  grind [SignRule]

private theorem natAbs_value_mul (h : isNaN (a * b) = false) :
    (value (a * b)).natAbs = round 1074 ↑((value a).natAbs * (value b).natAbs) := by
  rw [value_mul h, natAbs_round, Int.natAbs_mul]

theorem abs_mul_le_abs_mul (h : abs a ≤ abs b) (hb : isFinite b = true) (hc : isFinite c = true) :
    abs (a * c) ≤ abs (b * c) := by
  have left := not_isNaN_mul (a := a) (by grind) hc
  have right := not_isNaN_mul hb hc
  simp only [le_iff_value, rank_abs, value_abs] at h ⊢
  rw [natAbs_value_mul left, natAbs_value_mul right]
  exact ⟨left, right, round_mono _ (Int.ofNat_le.mpr (Nat.mul_le_mul_right _ (by omega)))⟩

theorem one_mul (h : isNaN a = false) : one * a == a := by
  have unit : value one = (2 ^ 1074 : Nat) := by decide +kernel
  have : isFinite (one : Float) = true ∧ (zero : Float) < one := by decide +kernel
  have number : isNaN (one * a) = false := by have := @isNaN_mul one a; grind
  rw [beq_iff_value, value_mul number, unit, Int.mul_comm, round_value_mul]
  exact ⟨number, h, rfl⟩

theorem abs_mul_le (ha : abs a ≤ one) (hb : isFinite b = true) : abs (a * b) ≤ abs b := by
  have unit : isFinite (one : Float) = true ∧ abs (one : Float) = one := by decide +kernel
  have := abs_mul_le_abs_mul (unit.2.symm ▸ ha) unit.1 hb
  have := one_mul (not_isNaN_of_isFinite hb)
  grind

/-- Strict even for the smallest double, half of which is a tie that rounds to 0. -/
theorem half_mul_lt (sign : zero < a) (ha : isFinite a = true) : 0.5 * a < a := by
  have number := not_isNaN_mul (a := 0.5) (by decide +kernel) ha
  have half (scale : Nat) (h : 2 * value 0.5 = (2 ^ scale : Nat)) {n : Nat} (hn : 0 < n)
      (finite : n < overflow) : round scale (value 0.5 * n) < n := by
    have := Nat.two_pow_pos scale
    obtain ⟨k, hk⟩ := Int.eq_ofNat_of_zero_le (a := value 0.5) (by omega)
    have below := roundMagnitude_lt_double scale (Nat.mul_pos (show 0 < k by omega) hn)
    rw [← Nat.mul_assoc, show 2 * k = 2 ^ scale by omega, Nat.mul_comm _ (2 ^ scale)] at below
    have := Nat.lt_of_mul_lt_mul_left below
    rw [hk, ← Int.natCast_mul, round_natCast, saturate, if_pos (by omega)]
    omega
  rw [isFinite_iff_value] at ha
  rw [lt_iff_value, value_zero] at sign
  obtain ⟨n, hn⟩ := Int.eq_ofNat_of_zero_le (Int.le_of_lt sign.2.2)
  rw [lt_iff_value, value_mul number, hn]
  exact ⟨number, ha.1, half 1074 (by decide +kernel) (by omega) (by omega)⟩

end Fieldproof.Double
