import Fieldproof.Proofs.Double.Arithmetic

/-!
# The value of a quotient

Division finds 53 bits of the quotient or more, and two bits that sum up the remainder. It then
rounds that number as a sum or a product would.
-/
namespace Fieldproof.Double
open Float.Model (UnpackedFloat Format totalExponent)
open Float.Model.UnpackedFloat hiding round

/-- An accuracy is two more bits of the mantissa. -/
private theorem accuracy_bits (m : Nat) (accuracy : Accuracy) :
    ∃ n, n / 4 = m ∧ (n = 0 → accuracy = .exact) ∧
      ExtendedMantissa.ofMantissaAndAccuracy n .exact >>> 2 =
        .ofMantissaAndAccuracy m accuracy := by
  have shifted (n : Nat) : ExtendedMantissa.ofMantissaAndAccuracy n .exact >>> 2 =
      ⟨n / 2 / 2, n / 2 % 2 != 0, n % 2 != 0 || false⟩ := rfl
  simp only [shifted]
  rcases accuracy with _ | _ | _ | _
  · exact ⟨4 * m, by simp [ExtendedMantissa.ofMantissaAndAccuracy]; omega⟩
  · exact ⟨4 * m + 1, by simp [ExtendedMantissa.ofMantissaAndAccuracy]; omega⟩
  · exact ⟨4 * m + 2, by simp [ExtendedMantissa.ofMantissaAndAccuracy]; omega⟩
  · exact ⟨4 * m + 3, by simp [ExtendedMantissa.ofMantissaAndAccuracy]; omega⟩

private theorem shiftRight_add (m : ExtendedMantissa) (j k : Nat) :
    m >>> (j + k) = m >>> j >>> k := by
  induction k with
  | zero => rfl
  | succ k ih => exact congrArg ExtendedMantissa.shiftRightOne ih

private theorem packsTo_inexact (s : Sign) {m j scale : Nat} {e : Int} {accuracy : Accuracy}
    (nonzero : m = 0 → accuracy ≠ .exact) (long : 2 ^ 52 ≤ m ∨ e ≤ -1074)
    (hj : j = e + 1072 + scale) : ∃ n, n / 4 = m ∧
      PacksTo (roundWithAccuracy .binary64 s m e accuracy)
        (round scale (s.apply ↑(n * 2 ^ j))) := by
  obtain ⟨n, rfl, zero, bits⟩ := accuracy_bits m accuracy
  have hn : n ≠ 0 := fun h => nonzero (by omega) (zero h)
  have length : (n / 4).log2 = n.log2 - 2 := by
    rw [Nat.log2_def n, Nat.log2_def (n / 2), Nat.div_div_eq_div_mul]
    have : n < 4 → (n / 4).log2 = 0 := fun h => by rw [Nat.div_eq_of_lt h]; rfl
    grind
  have : 2 ^ 52 ≤ n / 4 → 52 ≤ (n / 4).log2 := fun h => (Nat.le_log2 (by omega)).mpr h
  have same : shiftToTargetExponent .binary64 (n / 4) e accuracy =
      shiftToTargetExponent .binary64 n (e - 2) .exact := by
    have : Format.binary64.minExponent = -1074 := rfl
    simp only [shiftToTargetExponent, shiftToExponent, ← bits, ← shiftRight_add,
      Format.targetExponent, totalExponent, Format.mantissaBits, this]
    congr 1
    · congr 1
      omega
    · omega
  refine ⟨n, rfl, ?_⟩
  rw [roundWithAccuracy, same]
  exact packsTo_roundWithAccuracy s hn (by omega) (by omega)

/-- The units in 1. -/
@[irreducible] def unitsInOne : Nat := 2 ^ 1074

/-- `n` and `dividend / divisor` share an interval. Its length `step` is small against them, or at
most `least`. -/
def Brackets (dividend divisor least n : Nat) : Prop :=
  ∃ low step, low ≤ n ∧ n ≤ low + step ∧ low * divisor ≤ dividend ∧
    dividend ≤ (low + step) * divisor ∧ (2 ^ 52 * step ≤ low ∨ step ≤ least)

private theorem long_quotient {m n shift : Nat} (hm : 0 < m) (hn : 0 < n)
    (h : 53 + n.log2 ≤ m.log2 + shift) : 2 ^ 52 ≤ m * 2 ^ shift / n := by
  rw [Nat.le_div_iff_mul_le hn]
  calc 2 ^ 52 * n ≤ 2 ^ 52 * 2 ^ (n.log2 + 1) := Nat.mul_le_mul_left _ (Nat.le_of_lt n.lt_log2_self)
    _ ≤ 2 ^ m.log2 * 2 ^ shift := by
      rw [← Nat.pow_add, ← Nat.pow_add]
      exact Nat.pow_le_pow_right (by decide) (by omega)
    _ ≤ m * 2 ^ shift := Nat.mul_le_mul_right _ (Nat.log2_self_le (by omega))

private theorem packsTo_div_finite (s : Sign) {m n : Nat} {e f : Int} (hm : Normalized m e)
    (hn : Normalized n f) : ∃ scale k : Nat,
    PacksTo (.div .binary64 (.finite s m e hm.1) (.finite .positive n f hn.1))
      (round scale (s.apply k)) ∧
    Brackets (magnitude m e * (unitsInOne * 2 ^ scale)) (magnitude n f) (2 ^ scale) k := by
  have sign : s / .positive = s := by cases s <;> rfl
  simp only [UnpackedFloat.div, divCore, sign, Nat.shiftLeft_eq]
  generalize hg : Min.min (e - f) (Format.binary64.targetExponent _) = g
  have : Format.binary64.minExponent = -1074 := rfl
  simp only [Format.targetExponent, totalExponent, Format.mantissaBits, this] at hg
  generalize hshift : (e - f - g).toNat = shift
  obtain ⟨j, scale, hj⟩ : ∃ j scale : Nat, j = g + 1072 + scale :=
    ⟨(g + 1072).toNat, (-g - 1072).toNat, by omega⟩
  have long : 2 ^ 52 ≤ m * 2 ^ shift / n ∨ g ≤ -1074 := by
    have := @long_quotient m n shift hm.1 hn.1
    omega
  have aligned : magnitude m e * (unitsInOne * 2 ^ scale) =
      m * 2 ^ shift * (2 ^ (2 + j) * 2 ^ (f + 1074).toNat) := by
    have unit : unitsInOne.log2 = 1074 ∧ unitsInOne = 2 ^ unitsInOne.log2 := by decide +kernel
    rw [unit.2]
    simp only [magnitude, Nat.mul_assoc, ← Nat.pow_add]
    congr 2
    omega
  have positive := Nat.mul_pos hm.1 (Nat.two_pow_pos shift)
  generalize m * 2 ^ shift = wide at *
  have parts := Nat.div_add_mod wide n
  obtain ⟨k, hk, packs⟩ := packsTo_inexact s (accuracy := accuracyOfFraction (wide % n) n)
    (fun h => by rw [h] at parts; rw [accuracyOfFraction, if_neg (by omega)]; nofun) long hj
  refine ⟨scale, _, packs, wide / n * 2 ^ (2 + j), 2 ^ (2 + j), ?_⟩
  have below := Nat.mul_le_mul_right (2 ^ (2 + j) * 2 ^ (f + 1074).toNat) (wide.div_mul_le_self n)
  have above := Nat.mul_le_mul_right (2 ^ (2 + j) * 2 ^ (f + 1074).toNat)
    (Nat.le_of_lt (Nat.lt_mul_div_succ wide hn.1))
  rw [aligned, magnitude]
  refine ⟨?_, ?_, Nat.le_trans (Nat.le_of_eq (by ac_rfl)) below,
    Nat.le_trans above (Nat.le_of_eq ?_), long.imp (Nat.mul_le_mul_right _)
      fun _ => Nat.pow_le_pow_right (by decide) (by omega)⟩
  · rw [Nat.pow_add, ← Nat.mul_assoc]
    exact Nat.mul_le_mul_right _ (by omega)
  · rw [← Nat.add_one_mul, Nat.pow_add, ← Nat.mul_assoc]
    exact Nat.mul_le_mul_right _ (by omega)
  · rw [← Nat.add_one_mul]
    ac_rfl

/-- A quotient is the rounding of a number that is next to the exact quotient. -/
theorem value_div {a b : Float} (ha : isFinite a = true) (hb : isFinite b = true)
    (positive : 0 < value b) : isNaN (a / b) = false ∧ ∃ (s : Sign) (scale dividend k : Nat),
      value a = s.apply dividend ∧ value (a / b) = round scale (s.apply k) ∧
      Brackets (dividend * (unitsInOne * 2 ^ scale)) (value b).toNat (2 ^ scale) k := by
  have hu := canonical_parts a
  have hv := canonical_parts b
  rw [show a / b = .ofModel (.pack ((parts a).div .binary64 (parts b))) from rfl, value.eq_1 a]
  rw [value.eq_1 b] at positive ⊢
  rw [isFinite_eq_parts] at ha hb
  generalize parts a = u, parts b = v at *
  rcases v with _ | _ | _ | ⟨_ | _, n, f, _⟩ <;> try contradiction
  · simp only [valueOfParts, Sign.apply] at positive
    omega
  rcases u with _ | _ | s | ⟨s, m, e, _⟩ <;> try contradiction
  · have packs := Canonical.packsTo (u := .zero (s / .positive)) trivial rfl
    exact ⟨packs.not_isNaN, .positive, 0, 0, 0, rfl, packs.value_eq.trans (round_zero 0).symm,
      0, 0, by simp⟩
  · obtain ⟨scale, k, packs, brackets⟩ := packsTo_div_finite s hu.normalized hv.normalized
    exact ⟨packs.not_isNaN, s, scale, _, k, rfl, packs.value_eq, brackets⟩

end Fieldproof.Double
