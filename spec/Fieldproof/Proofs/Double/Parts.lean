import Fieldproof.Number

/-! # A double as sign, mantissa and exponent -/
namespace Fieldproof.Double
open Float.Model Float.Model.UnpackedFloat

/-- The sign, mantissa and exponent of a double. -/
def parts (x : Float) : UnpackedFloat :=
  x.toModel.unpack

/-- The parts are in the range of a double, with a full mantissa unless the number is subnormal. -/
def Canonical : UnpackedFloat → Prop
  | .finite _ m e _ => m < 2 ^ 53 ∧ -1074 ≤ e ∧ e ≤ 971 ∧ (e = -1074 ∨ 2 ^ 52 ≤ m)
  | _ => True

private theorem toNat_implicitBit (m : BitVec 52) : (1#1 ++ m).toNat = 2 ^ 52 + m.toNat := by
  rw [BitVec.toNat_append, ← Nat.shiftLeft_add_eq_or_of_lt m.isLt]; rfl

theorem canonical_parts (x : Float) : Canonical (parts x) := by
  have := toNat_implicitBit (unpackMantissa (spec := .binary64) x.toModel.toBits.toBitVec)
  simp only [parts, Float.Model.unpack, UnpackedFloat.unpack]
  repeat' split
  all_goals simp only [Canonical, Format.exponentBias]
  all_goals bv_omega

theorem unpack_packComponents (s : Sign) (e : BitVec 11) (m : BitVec 52) :
    UnpackedFloat.unpack .binary64 (packComponents .binary64 s e m) =
      if e.toNat = 2047 then if m.toNat = 0 then .infinity s else .notANumber
      else if e.toNat = 0 then
        if h : m.toNat = 0 then .zero s else .finite s m.toNat (-1074) (by omega)
      else .finite s (2 ^ 52 + m.toNat) (e.toNat - 1075) (by omega) := by
  have sign : Sign.ofBitVec (unpackSign (packComponents .binary64 s e m)) = s := by
    have : unpackSign (packComponents .binary64 s e m) = s.toBitVec := by
      ext i hi
      obtain rfl : i = 0 := by omega
      simp [unpackSign, packComponents]
      grind
    rw [this]; cases s <;> rfl
  simp only [UnpackedFloat.unpack, sign, unpackMantissa_packComponents,
    unpackExponent_packComponents, toNat_implicitBit, ← BitVec.toNat_inj]
  by_cases h : e.toNat = 0 <;> simp [h, Format.exponentBias]

theorem pack_finite (s : Sign) (m : Nat) (e : Int) (hm : 0 < m) :
    UnpackedFloat.pack .binary64 (.finite s m e hm) =
      if 971 < e then packComponents .binary64 s 2047#11 0#52
      else packComponents .binary64 s
        (.ofNat 11 (if 2 ^ 52 ≤ m ∧ m < 2 ^ 53 then (e + 1075).toNat else 0)) (.ofNat 52 m) := by
  have : m.log2 = 52 ↔ 2 ^ 52 ≤ m ∧ m < 2 ^ 53 := Nat.log2_eq_iff (by omega)
  have : Format.binary64.exponentBias = 1023 := rfl
  have : Format.binary64.mantissaBits = 53 := rfl
  simp only [UnpackedFloat.pack, packedInfinity]
  grind

theorem parts_pack {u : UnpackedFloat} (h : Canonical u) : parts (.ofModel (.pack u)) = u := by
  simp only [parts, Float.Model.pack, Float.Model.unpack]
  cases u with
  | finite s m e hm =>
    simp only [Canonical] at h
    rw [pack_finite, if_neg (by omega), unpack_packComponents]
    simp only [BitVec.toNat_ofNat]
    grind
  | _ => simp [UnpackedFloat.pack, packedNaN, packedInfinity, packedZero, unpack_packComponents]

end Fieldproof.Double
