import Fieldproof.Proofs.Double.Parts

/-!
# The order of doubles

Each comparison of doubles is a comparison of integer ranks between doubles that are not NaN.
`open scoped Fieldproof.Double.ByRank` teaches that to `grind`, which then decides goals about `<`,
`≤`, `==` and `isFinite`; `grind [min, max, clamp]` does the same for the models' three.

The lemmas use the names that the models use: `isNaN x`, `isFinite x` and `zero`.
-/
namespace Fieldproof.Double
open Float.Model Float.Model.UnpackedFloat

/-- The rank of `+∞`. -/
abbrev infiniteRank : Int := 2047 * 2 ^ 52

/-- The rank of the double with these parts. -/
def rankOfParts : UnpackedFloat → Int
  | .finite s m e _ => s.apply ((e + 1074) * 2 ^ 52 + m)
  | .infinity s => s.apply infiniteRank
  | _ => 0

/-- The place of a double among all doubles, counted from zero. A NaN has rank 0. -/
def rank (x : Float) : Int :=
  rankOfParts (parts x)

theorem isNaN_eq_parts (x : Float) : isNaN x = (parts x).isNaN := rfl
theorem isFinite_eq_parts (x : Float) : isFinite x = (parts x).isFinite := rfl

private theorem compare_eq {u v : UnpackedFloat} (hu : Canonical u) (hv : Canonical v) :
    u.compare v =
      if u.isNaN || v.isNaN then none else some (compare (rankOfParts u) (rankOfParts v)) := by
  rcases u with (_ | _) | _ | _ | ⟨_ | _, m, e, _⟩ <;>
    rcases v with (_ | _) | _ | _ | ⟨_ | _, n, f, _⟩ <;> first | rfl | skip
  all_goals
    simp only [Canonical] at hu hv
    simp only [UnpackedFloat.compare, UnpackedFloat.isNaN, rankOfParts, Sign.apply, infiniteRank,
      Bool.or_self, Bool.false_eq_true, if_false, Option.some.injEq, Int.compare_eq_ite_lt,
      Nat.compare_eq_ite_lt]
    repeat' split
    all_goals first | rfl | omega

private theorem compare_parts (a b : Float) :
    (parts a).compare (parts b) =
      if isNaN a || isNaN b then none else some (compare (rank a) (rank b)) :=
  compare_eq (canonical_parts a) (canonical_parts b)

theorem lt_iff_rank {a b : Float} :
    a < b ↔ isNaN a = false ∧ isNaN b = false ∧ rank a < rank b := by
  have : a < b ↔ ((parts a).compare (parts b) == some .lt) = true := decide_eq_true_iff
  rw [this, compare_parts]
  cases isNaN a <;> cases isNaN b <;> simp [Int.compare_eq_lt]

theorem le_iff_rank {a b : Float} :
    a ≤ b ↔ isNaN a = false ∧ isNaN b = false ∧ rank a ≤ rank b := by
  have : a ≤ b ↔ ((parts a).compare (parts b)).any (·.isLE) = true := decide_eq_true_iff
  rw [this, compare_parts]
  cases isNaN a <;> cases isNaN b <;> simp [Int.isLE_compare]

theorem beq_iff_rank {a b : Float} :
    (a == b) = true ↔ isNaN a = false ∧ isNaN b = false ∧ rank a = rank b := by
  have : (a == b) = ((parts a).compare (parts b) == some .eq) := rfl
  rw [this, compare_parts]
  cases isNaN a <;> cases isNaN b <;> simp

private theorem rank_facts (x : Float) :
    (-infiniteRank ≤ rank x ∧ rank x ≤ infiniteRank) ∧
      (isFinite x = true ↔ isNaN x = false ∧ -infiniteRank < rank x ∧ rank x < infiniteRank) := by
  have h := canonical_parts x
  rw [rank, isNaN_eq_parts, isFinite_eq_parts]
  generalize parts x = u at h
  rcases u with (_ | _) | _ | _ | ⟨_ | _, m, e, _⟩ <;>
    simp [Canonical, rankOfParts, Sign.apply, infiniteRank, UnpackedFloat.isNaN,
      UnpackedFloat.isFinite] at h ⊢ <;> omega

theorem rank_bounds (x : Float) : -infiniteRank ≤ rank x ∧ rank x ≤ infiniteRank :=
  (rank_facts x).1

theorem isFinite_iff_rank {x : Float} :
    isFinite x = true ↔ isNaN x = false ∧ -infiniteRank < rank x ∧ rank x < infiniteRank :=
  (rank_facts x).2

theorem rank_zero : isNaN (Number.zero : Float) = false ∧ rank Number.zero = 0 := by decide +kernel

theorem bne_eq_not_beq (a b : Float) : (a != b) = !(a == b) := rfl

namespace ByRank
attribute [scoped grind =] lt_iff_rank le_iff_rank bne_eq_not_beq
attribute [scoped grind] infiniteRank
scoped grind_pattern beq_iff_rank => a == b
scoped grind_pattern isFinite_iff_rank => isFinite x
scoped grind_pattern rank_bounds => isFinite x
scoped grind_pattern rank_zero => (Number.zero : Float)
end ByRank

open scoped ByRank
variable {a b c x lo hi : Float}

theorem not_isNaN_of_isFinite (h : isFinite a = true) : isNaN a = false := by grind
theorem le_refl (h : isNaN a = false) : a ≤ a := by grind
theorem le_of_lt (h : a < b) : a ≤ b := by grind
theorem le_trans (hab : a ≤ b) (hbc : b ≤ c) : a ≤ c := by grind

theorem isFinite_of_between (hlo : isFinite lo = true) (hhi : isFinite hi = true)
    (h : lo ≤ x ∧ x ≤ hi) : isFinite x = true := by grind

theorem clamp_eq_self (h : lo ≤ x ∧ x ≤ hi) : clamp x lo hi = x := by grind [clamp]

end Fieldproof.Double
