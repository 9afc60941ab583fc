import Fieldproof.Proofs.Double.Value

/-!
# Rounding an exact result

`round` takes an exact result to the value of the double that stands for it. It is monotone and odd,
and it is what Lean's shifts, round bits and sticky bits compute.
-/
namespace Fieldproof.Double
open Float.Model (UnpackedFloat Format totalExponent)
open Float.Model.UnpackedFloat hiding round

/-- A magnitude that no double holds becomes infinite. -/
def saturate (n : Nat) : Nat :=
  if n < overflow then n else infinite

/-- The value of the double nearest to `n / 2 ^ scale` units. -/
def round (scale : Nat) (n : Int) : Int :=
  n.sign * saturate (roundMagnitude scale n.natAbs)

@[simp] theorem round_zero (scale : Nat) : round scale 0 = 0 := by
  simp [round]

theorem round_neg (scale : Nat) (n : Int) : round scale (-n) = -round scale n := by
  simp [round, Int.neg_mul]

theorem round_natCast (scale n : Nat) : round scale n = saturate (roundMagnitude scale n) := by
  by_cases h : n = 0
  · simp [h, saturate, overflow_bounds.1]
  · simp [round, Int.sign_natCast_of_ne_zero h]

theorem round_apply (scale : Nat) (s : Sign) (n : Nat) :
    round scale (s.apply n) = s.apply (saturate (roundMagnitude scale n)) := by
  cases s <;> simp only [Sign.apply, round_neg, round_natCast]

theorem natAbs_round (scale : Nat) (n : Int) : (round scale n).natAbs = round scale n.natAbs := by
  obtain ⟨m, rfl | rfl⟩ := n.eq_nat_or_neg <;> simp [round_neg, round_natCast]

theorem round_mono (scale : Nat) {a b : Int} (h : a ≤ b) : round scale a ≤ round scale b := by
  have mono {m n : Nat} (h : m ≤ n) :
      saturate (roundMagnitude scale m) ≤ saturate (roundMagnitude scale n) := by
    have := roundMagnitude_mono scale h
    have := overflow_bounds
    grind [saturate]
  obtain ⟨m, rfl | rfl⟩ := a.eq_nat_or_neg <;> obtain ⟨n, rfl | rfl⟩ := b.eq_nat_or_neg
  all_goals
    have := @mono m n
    have := @mono n m
    have := round_natCast scale m
    have := round_natCast scale n
    try simp only [round_neg]
  · omega
  · obtain ⟨rfl, rfl⟩ : m = 0 ∧ n = 0 := by omega
    simp
  · omega
  · omega

/-- A number that has 53 bits or fewer needs no rounding. -/
theorem roundMagnitude_magnitude (scale : Nat) {m : Nat} {e : Int} (h : Normalized m e) :
    roundMagnitude scale (magnitude m e * 2 ^ scale) = magnitude m e := by
  have := h.log2
  rw [magnitude, Nat.mul_assoc, ← Nat.pow_add,
    roundMagnitude_mul_two_pow (k := 0) (by omega) (by omega)]
  simp

theorem round_of_overflow {scale n : Nat} (s : Sign) (h : overflow * 2 ^ scale ≤ n) :
    round scale (s.apply n) = s.apply infinite := by
  have top : magnitude (2 ^ 52) 972 = overflow := by decide +kernel
  have := roundMagnitude_mono scale h
  rw [← top, roundMagnitude_magnitude scale (by decide), top] at this
  rw [round_apply, saturate, if_neg (by omega)]

/-- Packing `u` gives a double that is not NaN and has the value `v`. -/
structure PacksTo (u : UnpackedFloat) (v : Int) : Prop where
  not_isNaN : isNaN (Float.ofModel (.pack u)) = false
  value_eq : value (.ofModel (.pack u)) = v

theorem Canonical.packsTo {u : UnpackedFloat} (h : Canonical u) (number : u.isNaN = false) :
    PacksTo u (valueOfParts u) := by
  constructor
  · rw [isNaN_eq_parts, parts_pack h, number]
  · rw [value, parts_pack h]

theorem Normalized.packsTo {m : Nat} {e : Int} (h : Normalized m e) (s : Sign) :
    PacksTo (.finite s m e h.1) (s.apply (saturate (magnitude m e))) := by
  simp only [saturate, magnitude_lt_overflow h]
  split
  · exact Canonical.packsTo (u := .finite s m e h.1) (by simp only [Canonical]; omega) rfl
  · have : Float.Model.pack (.finite s m e h.1) = .pack (.infinity s) := by
      simp only [Float.Model.pack, pack_finite, if_pos (show 971 < e by omega)]
      rfl
    obtain ⟨number, value_eq⟩ := Canonical.packsTo (u := .infinity s) trivial rfl
    rw [← this] at number value_eq
    exact ⟨number, value_eq⟩

private theorem shiftRight_succ (m k : Nat) :
    ExtendedMantissa.ofMantissaAndAccuracy m .exact >>> (k + 1) =
      ⟨m / 2 ^ (k + 1), m / 2 ^ k % 2 != 0, m % 2 ^ k != 0⟩ := by
  induction k with
  | zero => simp [HShiftRight.hShiftRight, Nat.repeat, ExtendedMantissa.shiftRightOne,
      ExtendedMantissa.ofMantissaAndAccuracy, Nat.mod_one]
  | succ k ih =>
    refine (congrArg ExtendedMantissa.shiftRightOne ih).trans ?_
    simp only [ExtendedMantissa.shiftRightOne, Nat.div_div_eq_div_mul, ← Nat.pow_succ,
      Nat.mod_pow_succ]
    rcases Nat.mod_two_eq_zero_or_one (m / 2 ^ k) with h | h <;> simp [h]

private theorem roundedMantissa_shiftRight (m k : Nat) :
    (ExtendedMantissa.ofMantissaAndAccuracy m .exact >>> k).roundedMantissa =
      nearestEven m (2 ^ k) := by
  cases k with
  | zero => exact (nearestEven_one m).symm
  | succ k =>
    have := Nat.mod_lt m (Nat.two_pow_pos k)
    rw [shiftRight_succ, nearestEven, Nat.mod_pow_succ]
    generalize m / 2 ^ (k + 1) = q, m % 2 ^ k = r at *
    rcases Nat.mod_two_eq_zero_or_one (m / 2 ^ k) with h | h <;> rw [h] <;> cases r <;>
      grind [ExtendedMantissa.roundedMantissa, ExtendedMantissa.accuracy,
        Accuracy.roundToNearestEven]

private theorem targetExponent_eq (m : Nat) (e : Int) :
    Format.binary64.targetExponent (totalExponent m e) = Max.max (m.log2 + e - 52) (-1074) := by
  have : Format.binary64.minExponent = -1074 := rfl
  simp only [Format.targetExponent, totalExponent, Format.mantissaBits, this]
  omega

/-- Rounding up can carry into a 54th bit, which the second shift removes. -/
private theorem packsTo_carry (s : Sign) {q : Nat} {e : Int} (fits : q ≤ 2 ^ 53) (low : -1074 ≤ e)
    (full : e = -1074 ∨ 2 ^ 52 ≤ q) :
    let shifted := shiftToTargetExponent .binary64 q e .exact
    PacksTo (if h : shifted.1.mantissa = 0 then .zero s
      else .finite s shifted.1.mantissa shifted.2 (Nat.pos_of_ne_zero h))
      (s.apply (saturate (magnitude q e))) := by
  have shift (k : Nat) (h : Max.max (q.log2 + e - 52) (-1074) - e = k) :
      shiftToTargetExponent .binary64 q e .exact =
        (ExtendedMantissa.ofMantissaAndAccuracy q .exact >>> k, e + k) := by
    simp only [shiftToTargetExponent, shiftToExponent, targetExponent_eq, h, Int.toNat_natCast]
  by_cases vanished : q = 0
  · subst vanished
    rw [shift 0 (by simp; omega)]
    have : s.apply (saturate (magnitude 0 e)) = 0 := by
      cases s <;> simp [magnitude, saturate, overflow_bounds.1, Sign.apply]
    rw [this]
    exact Canonical.packsTo (u := .zero s) trivial rfl
  by_cases carried : q = 2 ^ 53
  · subst carried
    have : magnitude (2 ^ 53) e = magnitude (2 ^ 52) (e + 1) := by
      simp only [magnitude, ← Nat.pow_add]
      congr 1
      omega
    rw [shift 1 (by rw [Nat.log2_two_pow]; omega), this, shiftRight_succ]
    simpa using Normalized.packsTo (m := 2 ^ 52) (e := e + 1) (by omega) s
  · have normal : Normalized q e := by omega
    have := normal.log2
    rw [shift 0 (by omega)]
    show PacksTo (if h : q = 0 then _ else .finite s q (e + 0) _) _
    simpa only [dif_neg vanished, Int.add_zero] using normal.packsTo s

/-- `roundWithAccuracy` only drops bits, so it needs a mantissa that is long enough. -/
theorem packsTo_roundWithAccuracy (s : Sign) {m j scale : Nat} {e : Int} (hm : m ≠ 0)
    (long : 52 ≤ m.log2 ∨ e ≤ -1074) (hj : j = e + 1074 + scale) :
    PacksTo (roundWithAccuracy .binary64 s m e .exact) (round scale (s.apply ↑(m * 2 ^ j))) := by
  obtain ⟨k, hk⟩ : ∃ k : Nat, Max.max (m.log2 + e - 52) (-1074) - e = k :=
    Int.eq_ofNat_of_zero_le (by omega)
  have first : shiftToTargetExponent .binary64 m e .exact =
      (ExtendedMantissa.ofMantissaAndAccuracy m .exact >>> k, e + k) := by
    simp only [shiftToTargetExponent, shiftToExponent, targetExponent_eq, hk, Int.toNat_natCast]
  rw [round_apply, roundMagnitude_mul_two_pow (k := k) hm (by omega),
    show k + j - scale = (e + k + 1074).toNat by omega]
  simp only [roundWithAccuracy, first, roundedMantissa_shiftRight]
  have := @le_nearestEven_of_log2 m k
  exact packsTo_carry s (nearestEven_le_of_log2 (by omega)) (by omega) (by omega)

private theorem packsTo_round (s : Sign) {m : Nat} {e : Int} (hm : m ≠ 0) (low : -1074 ≤ e) :
    PacksTo (UnpackedFloat.round .binary64 s m e) (round 0 (s.apply (magnitude m e))) := by
  simp only [UnpackedFloat.round, decreaseExponent, targetExponent_eq, Nat.shiftLeft_eq]
  generalize hk : (e - Max.max (m.log2 + e - 52) (-1074)).toNat = k
  rw [magnitude, show (e + 1074).toNat = k + (e - k + 1074).toNat by omega, Nat.pow_add,
    ← Nat.mul_assoc]
  exact packsTo_roundWithAccuracy s (by simp [Nat.mul_eq_zero, hm])
    (by rw [log2_mul_two_pow hm]; omega) (by omega)

theorem packsTo_normalize (n : Int) {e : Int} (low : -1074 ≤ e) :
    PacksTo (normalize .binary64 n e .positive) (round 0 (n * 2 ^ (e + 1074).toNat)) := by
  unfold normalize
  split <;> rename_i h
  · rw [Int.compare_eq_lt] at h
    obtain ⟨m, rfl⟩ := Int.exists_eq_neg_ofNat (Int.le_of_lt h)
    simpa [Sign.apply, magnitude, Int.neg_mul] using packsTo_round .negative (m := m) (by omega) low
  · rw [Int.compare_eq_eq.mp h, Int.zero_mul, round_zero]
    exact Canonical.packsTo (u := .zero _) trivial rfl
  · rw [Int.compare_eq_gt] at h
    obtain ⟨m, rfl⟩ := Int.eq_ofNat_of_zero_le (Int.le_of_lt h)
    simpa [Sign.apply, magnitude] using packsTo_round .positive (m := m) (by omega) low

end Fieldproof.Double
