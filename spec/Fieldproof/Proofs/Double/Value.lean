import Fieldproof.Proofs.Double.Nearest
import Fieldproof.Proofs.Double.Order

/-!
# The value of a double

Each finite double is a whole number of units of `2 ^ -1074`, and doubles compare as these numbers
do. An infinity gets a value too, one so large that each sum and product with it overflows. The laws
of arithmetic then need no case for it.
-/
namespace Fieldproof.Double
open Float.Model (UnpackedFloat)
open Float.Model.UnpackedFloat (Sign)

/-- The units in `2 ^ 1024`, the first magnitude that no double holds. -/
@[irreducible] def overflow : Nat := 2 ^ 2098

/-- The units that an infinity counts as. -/
@[irreducible] def infinite : Nat := 2 ^ 3172

theorem overflow_bounds : 0 < overflow ∧ 2 * overflow ≤ infinite := by decide +kernel

/-- The units in `m * 2 ^ e`. -/
def magnitude (m : Nat) (e : Int) : Nat :=
  m * 2 ^ (e + 1074).toNat

/-- The mantissa has 53 bits, or has fewer and the smallest exponent. -/
abbrev Normalized (m : Nat) (e : Int) : Prop :=
  0 < m ∧ m < 2 ^ 53 ∧ -1074 ≤ e ∧ (e = -1074 ∨ 2 ^ 52 ≤ m)

theorem Normalized.log2 {m : Nat} {e : Int} (h : Normalized m e) :
    m.log2 < 53 ∧ (e = -1074 ∨ 52 ≤ m.log2) := by
  rw [Nat.log2_lt (by omega), Nat.le_log2 (by omega)]
  omega

theorem magnitude_lt_overflow {m : Nat} {e : Int} (h : Normalized m e) :
    magnitude m e < overflow ↔ e ≤ 971 := by
  have := h.log2
  have top : overflow.log2 = 2098 ∧ overflow = 2 ^ overflow.log2 := by decide +kernel
  rw [top.2, magnitude, ← Nat.log2_lt (Nat.ne_of_gt (Nat.mul_pos h.1 (Nat.two_pow_pos _))), top.1,
    log2_mul_two_pow (by omega)]
  omega

theorem Canonical.normalized {s : Sign} {m : Nat} {e : Int} {hm : 0 < m}
    (h : Canonical (.finite s m e hm)) : Normalized m e := by
  simp only [Canonical] at h
  omega

theorem Canonical.magnitude_bounds {s : Sign} {m : Nat} {e : Int} {hm : 0 < m}
    (h : Canonical (.finite s m e hm)) : 0 < magnitude m e ∧ magnitude m e < overflow :=
  ⟨Nat.mul_pos hm (Nat.two_pow_pos _), (magnitude_lt_overflow h.normalized).mpr h.2.2.1⟩

private theorem magnitude_lt_of_exponent_lt {m n : Nat} {e f : Int} (hm : Normalized m e)
    (hn : Normalized n f) (h : e < f) : magnitude m e < magnitude n f :=
  Nat.lt_of_lt_of_le (Nat.mul_lt_mul_of_pos_right hm.2.1 (Nat.two_pow_pos _)) <|
    Nat.le_trans (binade_boundary (by omega)) (Nat.mul_le_mul_right _ (by omega))

private theorem magnitude_lt_iff {m n : Nat} {e f : Int} (hm : Normalized m e)
    (hn : Normalized n f) : magnitude m e < magnitude n f ↔ e < f ∨ e = f ∧ m < n := by
  rcases Int.lt_trichotomy e f with h | rfl | h
  · have := magnitude_lt_of_exponent_lt hm hn h
    omega
  · simp [magnitude, Nat.mul_lt_mul_right (Nat.two_pow_pos _)]
  · have := magnitude_lt_of_exponent_lt hn hm h
    omega

/-- The value of the double with these parts. -/
def valueOfParts : UnpackedFloat → Int
  | .finite s m e _ => s.apply (magnitude m e)
  | .infinity s => s.apply infinite
  | _ => 0

/-- The exact value of a double, in units of `2 ^ -1074`. A NaN has value 0. -/
def value (x : Float) : Int :=
  valueOfParts (parts x)

theorem rank_lt_iff_value (a b : Float) : rank a < rank b ↔ value a < value b := by
  have := overflow_bounds
  have hu := canonical_parts a
  have hv := canonical_parts b
  simp only [rank, value]
  generalize parts a = u, parts b = v at hu hv
  rcases u with (_ | _) | _ | _ | ⟨_ | _, m, e, _⟩ <;> (try have := hu.magnitude_bounds) <;>
    rcases v with (_ | _) | _ | _ | ⟨_ | _, n, f, _⟩ <;> (try have := hv.magnitude_bounds)
  all_goals
    try
      have := magnitude_lt_iff hu.normalized hv.normalized
      have := magnitude_lt_iff hv.normalized hu.normalized
    simp only [Canonical] at hu hv
    simp only [rankOfParts, valueOfParts, Sign.apply, infiniteRank] <;> omega

theorem lt_iff_value {a b : Float} :
    a < b ↔ isNaN a = false ∧ isNaN b = false ∧ value a < value b := by
  rw [lt_iff_rank, rank_lt_iff_value]

theorem le_iff_value {a b : Float} :
    a ≤ b ↔ isNaN a = false ∧ isNaN b = false ∧ value a ≤ value b := by
  rw [le_iff_rank, ← Int.not_lt, rank_lt_iff_value, Int.not_lt]

theorem beq_iff_value {a b : Float} :
    (a == b) = true ↔ isNaN a = false ∧ isNaN b = false ∧ value a = value b := by
  have := rank_lt_iff_value a b
  have := rank_lt_iff_value b a
  rw [beq_iff_rank, show rank a = rank b ↔ value a = value b by omega]

theorem isFinite_iff_value {x : Float} :
    isFinite x = true ↔ isNaN x = false ∧ (value x).natAbs < overflow := by
  have := overflow_bounds
  have h := canonical_parts x
  rw [isFinite_eq_parts, isNaN_eq_parts, value]
  generalize parts x = u at h
  rcases u with (_ | _) | _ | _ | ⟨_ | _, m, e, _⟩ <;> (try have := h.magnitude_bounds) <;>
    simp [UnpackedFloat.isFinite, UnpackedFloat.isNaN, valueOfParts, Sign.apply] <;> omega

@[simp] theorem value_zero : value zero = 0 := by decide +kernel

end Fieldproof.Double
