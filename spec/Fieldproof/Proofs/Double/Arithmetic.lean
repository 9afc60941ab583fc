import Fieldproof.Proofs.Double.Rounding
import Fieldproof.Proofs.Double.Sign

/-!
# Sums and products are correctly rounded

Unless it is NaN, the value of a sum or a product is `round` of the exact sum or product of the
values. That holds for infinities too.
-/
namespace Fieldproof.Double
open Float.Model (UnpackedFloat)
open Float.Model.UnpackedFloat (Sign)

private theorem apply_mul_right (s : Sign) (a b : Int) : s.apply a * b = s.apply (a * b) := by
  cases s <;> simp [Sign.apply, Int.neg_mul]

private theorem apply_mul_apply (s t : Sign) (m n : Nat) :
    s.apply m * t.apply n = (s * t).apply ↑(m * n) := by
  cases s <;> cases t <;> simp [Sign.apply, Int.neg_mul, Int.mul_neg] <;> rfl

private theorem round_valueOfParts (scale : Nat) {u : UnpackedFloat} (h : Canonical u) :
    round scale (valueOfParts u * (2 ^ scale : Nat)) = valueOfParts u := by
  have := overflow_bounds
  cases u with
  | finite s m e hm =>
    rw [valueOfParts, apply_mul_right, ← Int.natCast_mul, round_apply,
      roundMagnitude_magnitude scale h.normalized, saturate, if_pos h.magnitude_bounds.2]
  | infinity s =>
    rw [valueOfParts, apply_mul_right, ← Int.natCast_mul,
      round_of_overflow s (Nat.mul_le_mul_right _ (by omega))]
  | _ => simp [valueOfParts]

/-- A double rounds to itself. -/
theorem round_value_mul (scale : Nat) (x : Float) :
    round scale (value x * (2 ^ scale : Nat)) = value x :=
  round_valueOfParts scale (canonical_parts x)

theorem round_value (x : Float) : round 0 (value x) = value x := by
  simpa using round_value_mul 0 x

theorem value_neg (x : Float) : value (-x) = -value x := by
  simp only [value, parts_neg]
  rcases parts x with (_ | _) | _ | _ | ⟨_ | _, m, e, _⟩ <;>
    first | exact (Int.neg_neg _).symm | rfl

theorem value_abs (x : Float) : value (abs x) = (value x).natAbs := by
  simp only [value, parts_abs]
  rcases parts x with (_ | _) | _ | _ | ⟨_ | _, m, e, _⟩ <;>
    simp [UnpackedFloat.abs, valueOfParts, Sign.apply]

private theorem packsTo_infinity (s : Sign) {scale : Nat} {n : Int}
    (h : (overflow * 2 ^ scale : Nat) ≤ s.apply n) : PacksTo (.infinity s) (round scale n) := by
  obtain ⟨k, hk⟩ := Int.eq_ofNat_of_zero_le (Int.le_trans (Int.natCast_nonneg _) h)
  have : n = s.apply k := by cases s <;> simp only [Sign.apply] at hk ⊢ <;> omega
  rw [this, round_of_overflow s (by omega)]
  exact Canonical.packsTo (u := .infinity s) trivial rfl

private theorem packsTo_add_finite {s t : Sign} {m n : Nat} {e f : Int} (hm : Normalized m e)
    (hn : Normalized n f) :
    PacksTo (.add .binary64 (.finite s m e hm.1) (.finite t n f hn.1))
      (round 0 (s.apply (magnitude m e) + t.apply (magnitude n f))) := by
  have align (s : Sign) (m : Nat) {e low : Int} (h : low ≤ e) (_ : -1074 ≤ low) :
      s.apply (magnitude m e) = s.apply ↑(m <<< (e - low).toNat) * 2 ^ (low + 1074).toNat := by
    rw [magnitude, show (e + 1074).toNat = (e - low).toNat + (low + 1074).toNat by omega,
      apply_mul_right, Nat.shiftLeft_eq, Nat.pow_add, ← Nat.mul_assoc]
    simp
  have low : -1074 ≤ Min.min e f := by omega
  rw [align s m (Int.min_le_left e f) low, align t n (Int.min_le_right e f) low, ← Int.add_mul]
  exact packsTo_normalize _ low

private theorem add_parts {u v : UnpackedFloat} (hu : Canonical u) (hv : Canonical v) :
    if u.isNaN ∨ v.isNaN ∨ u.isFinite = false ∧ valueOfParts u = -valueOfParts v then
      u.add .binary64 v = .notANumber
    else PacksTo (u.add .binary64 v) (round 0 (valueOfParts u + valueOfParts v)) := by
  have := overflow_bounds
  have unrounded {w : UnpackedFloat} {n : Int} (h : Canonical w) (number : w.isNaN = false)
      (hn : n = valueOfParts w) : PacksTo w (round 0 n) := by
    have := round_valueOfParts 0 h
    simp only [Nat.pow_zero, Int.natCast_one, Int.mul_one] at this
    rw [hn, this]
    exact h.packsTo number
  rcases u with s | _ | s | ⟨s, m, e, _⟩ <;> (try have := hu.magnitude_bounds) <;>
    rcases v with t | _ | t | ⟨t, n, f, _⟩ <;> (try have := hv.magnitude_bounds) <;>
    simp only [UnpackedFloat.isNaN, UnpackedFloat.isFinite, valueOfParts, Bool.false_eq_true,
      Bool.true_eq_false, false_or, true_or, or_true, false_and, true_and, ↓reduceIte]
  case finite.finite => exact packsTo_add_finite hu.normalized hv.normalized
  case finite.zero => exact unrounded hu rfl (Int.add_zero _)
  case zero.finite => exact unrounded hv rfl (Int.zero_add _)
  case zero.zero => cases s <;> cases t <;> exact unrounded trivial rfl rfl
  case infinity.infinity | infinity.finite | infinity.zero =>
    split <;> rename_i h <;> cases s <;> cases t <;> simp only [Sign.apply] at h ⊢ <;>
      first
      | omega
      | exact absurd trivial h
      | rfl
      | exact packsTo_infinity _ (by simp only [Sign.apply]; omega)
  case finite.infinity | zero.infinity =>
    cases s <;> cases t <;> exact packsTo_infinity _ (by simp only [Sign.apply]; omega)
  all_goals rfl

private theorem isNaN_pack_notANumber : isNaN (Float.ofModel (.pack .notANumber)) = true := by
  decide +kernel

private theorem add_eq (a b : Float) :
    a + b = .ofModel (.pack ((parts a).add .binary64 (parts b))) := rfl

private theorem mul_eq (a b : Float) :
    a * b = .ofModel (.pack ((parts a).mul .binary64 (parts b))) := rfl

private theorem add_facts (a b : Float) :
    if isNaN a ∨ isNaN b ∨ isFinite a = false ∧ value a = -value b then isNaN (a + b) = true
    else isNaN (a + b) = false ∧ value (a + b) = round 0 (value a + value b) := by
  have h := add_parts (canonical_parts a) (canonical_parts b)
  rw [add_eq]
  split <;> rename_i undefined
  · rw [(if_pos undefined).mp h, isNaN_pack_notANumber]
  · have packs := (if_neg undefined).mp h
    exact ⟨packs.not_isNaN, packs.value_eq⟩

variable {a b : Float}

/-- A sum is NaN only for a NaN or for opposite infinities. -/
theorem isNaN_add : isNaN (a + b) ↔ isNaN a ∨ isNaN b ∨ isFinite a = false ∧ a == -b := by
  have := add_facts a b
  simp only [beq_iff_value, value_neg, rank_neg]
  grind

theorem value_add (h : isNaN (a + b) = false) : value (a + b) = round 0 (value a + value b) := by
  have := add_facts a b
  grind

theorem sub_eq_add_neg (a b : Float) : a - b = a + -b := by
  have : (parts a).sub .binary64 (parts b) = (parts a).add .binary64 (parts b).neg := by
    rcases parts a with _ | _ | _ | _ <;> rcases parts b with _ | _ | _ | ⟨_ | _, n, f, _⟩ <;>
      first | rfl | skip
    simp only [UnpackedFloat.sub, UnpackedFloat.add, UnpackedFloat.neg, Sign.apply, Int.sub_neg]
  rw [add_eq, parts_neg, ← this]
  rfl

private theorem packsTo_mul_finite {s t : Sign} {m n : Nat} {e f : Int} (hm : Normalized m e)
    (hn : Normalized n f) :
    PacksTo (.mul .binary64 (.finite s m e hm.1) (.finite t n f hn.1))
      (round 1074 ((s * t).apply ↑(magnitude m e * magnitude n f))) := by
  have := hm.log2
  have := hn.log2
  have := log2_mono (Nat.le_mul_of_pos_right m hn.1)
  have := log2_mono (Nat.le_mul_of_pos_left n hm.1)
  rw [magnitude, magnitude, Nat.mul_mul_mul_comm, ← Nat.pow_add]
  exact packsTo_roundWithAccuracy _ (Nat.ne_of_gt (Nat.mul_pos hm.1 hn.1)) (by omega) (by omega)

private theorem packsTo_mul {u v : UnpackedFloat} (hu : Canonical u) (hv : Canonical v)
    (h : u.mul .binary64 v ≠ .notANumber) :
    PacksTo (u.mul .binary64 v) (round 1074 (valueOfParts u * valueOfParts v)) := by
  have overflows (s : Sign) {n : Nat} (h : infinite ≤ n) :
      PacksTo (.infinity s) (round 1074 (s.apply n)) := by
    rw [round_of_overflow s (Nat.le_trans (by decide +kernel) h)]
    exact Canonical.packsTo (u := .infinity s) trivial rfl
  cases u <;> cases v <;> first | exact absurd rfl h | skip
  all_goals simp only [valueOfParts, apply_mul_apply, Int.mul_zero, Int.zero_mul, round_zero]
  case finite.finite => exact packsTo_mul_finite hu.normalized hv.normalized
  case infinity.infinity => exact overflows _ (Nat.le_mul_self _)
  case infinity.finite => exact overflows _ (Nat.le_mul_of_pos_right _ hv.magnitude_bounds.1)
  case finite.infinity => exact overflows _ (Nat.le_mul_of_pos_left _ hu.magnitude_bounds.1)
  all_goals exact Canonical.packsTo (u := .zero _) trivial rfl

/-- The product of two values is in units of `2 ^ -2148`, hence the scale. -/
theorem value_mul (h : isNaN (a * b) = false) :
    value (a * b) = round 1074 (value a * value b) := by
  rw [mul_eq] at h ⊢
  refine (packsTo_mul (canonical_parts a) (canonical_parts b) fun undefined => ?_).value_eq
  rw [undefined, isNaN_pack_notANumber] at h
  contradiction

end Fieldproof.Double
