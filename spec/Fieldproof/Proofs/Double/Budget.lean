import Fieldproof.Proofs.Exact

/-!
# Error budgets

Interval arithmetic on rationals, with a bound on the rounding error next to each interval. The
kernel evaluates it for a whole formula; `Near.lean` shows that it is sound.
-/
namespace Fieldproof.Double
open Lean.Grind

/-- An exact result is from `lo` to `hi`, and the double for it is off by at most `error`. It claims
nothing unless it is `safe`: no step comes near an overflow or a division by 0. -/
structure Budget where
  lo : Rat
  hi : Rat
  error : Rat
  safe : Bool := true

namespace Budget

/-- The largest size of the exact result. -/
def size (a : Budget) : Rat :=
  max (-a.lo) a.hi

/-- One more rounding. -/
def rounded (a : Budget) : Budget :=
  ⟨a.lo, a.hi, a.error + (a.size + a.error + 1) / 1_000_000_000_000_000,
    a.safe && a.size + a.error ≤ 1_000_000_000_000⟩

def neg (a : Budget) : Budget :=
  ⟨-a.hi, -a.lo, a.error, a.safe⟩

def abs (a : Budget) : Budget :=
  ⟨0, a.size, a.error, a.safe⟩

def add (a b : Budget) : Budget :=
  rounded ⟨a.lo + b.lo, a.hi + b.hi, a.error + b.error, a.safe && b.safe⟩

def mul (a b : Budget) : Budget :=
  rounded ⟨min (min (a.lo * b.lo) (a.lo * b.hi)) (min (a.hi * b.lo) (a.hi * b.hi)),
    max (max (a.lo * b.lo) (a.lo * b.hi)) (max (a.hi * b.lo) (a.hi * b.hi)),
    a.size * b.error + a.error * b.size + a.error * b.error, a.safe && b.safe⟩

/-- A quotient by a positive number, which is known to be from `lo` to `hi`. -/
def div (a b : Budget) (lo hi : Rat) : Budget :=
  rounded ⟨lo, hi, (a.error + max (-lo) hi * b.error) / (b.lo - b.error),
    a.safe && b.safe && b.error < b.lo⟩

def min (a b : Budget) : Budget :=
  ⟨Fieldproof.min a.lo b.lo, Fieldproof.min a.hi b.hi, max a.error b.error, a.safe && b.safe⟩

def max (a b : Budget) : Budget :=
  ⟨Fieldproof.max a.lo b.lo, Fieldproof.max a.hi b.hi, Fieldproof.max a.error b.error,
    a.safe && b.safe⟩

/-- One of two results, chosen by the sign of a number that has no error. -/
def choice (sign a b : Budget) : Budget :=
  ⟨Fieldproof.min a.lo b.lo, Fieldproof.max a.hi b.hi, Fieldproof.max a.error b.error,
    sign.safe && sign.error ≤ 0 && a.safe && b.safe⟩

/-- `a` claims at least what `b` does. -/
def implies (a b : Budget) : Bool :=
  a.safe && b.lo ≤ a.lo && a.hi ≤ b.hi && a.error ≤ b.error

end Budget

variable {α : Type} [Exact α] {a b : Rat}

/-- A rational in any exact numbers. -/
@[irreducible] def ofRat (a : Rat) : α :=
  Field.NormNum.ofRat a

theorem ofRat_add : (ofRat (a + b) : α) = ofRat a + ofRat b := by
  simp only [ofRat, Field.NormNum.ofRat_add]

theorem ofRat_sub : (ofRat (a - b) : α) = ofRat a - ofRat b := by
  simp only [ofRat, Field.NormNum.ofRat_sub]

theorem ofRat_mul : (ofRat (a * b) : α) = ofRat a * ofRat b := by
  simp only [ofRat, Field.NormNum.ofRat_mul]

theorem ofRat_div : (ofRat (a / b) : α) = ofRat a / ofRat b := by
  simp only [ofRat, Field.NormNum.ofRat_div]

theorem ofRat_neg : (ofRat (-a) : α) = -ofRat a := by
  simp only [ofRat, Field.NormNum.ofRat_neg]

theorem ofRat_pow {n : Nat} : (ofRat (a ^ n) : α) = ofRat a ^ n := by
  simp only [ofRat, Field.NormNum.ofRat_npow]

theorem ofRat_ofNat {n : Nat} : (ofRat (no_index (OfNat.ofNat n)) : α) = OfNat.ofNat n := by
  rw [ofRat, Field.NormNum.ofNat_eq (α := α) n]
  rfl

attribute [local instance] Ring.intCast Semiring.natCast

theorem ofRat_intCast {n : Int} : (ofRat n : α) = n := by
  rw [ofRat, ← Field.NormNum.intCast_eq]

theorem ofRat_ofScientific {m e : Nat} {s : Bool} :
    (ofRat (OfScientific.ofScientific m s e) : α) = OfScientific.ofScientific m s e := by
  have : (ofRat m : α) = m := by rw [ofRat, ← Field.NormNum.natCast_eq]
  rw [LawfulOfScientific.ofScientific_def, LawfulOfScientific.ofScientific_def]
  split
  · rw [ofRat_div, ofRat_pow]
    congr 2
    exact ofRat_ofNat
  · rw [ofRat_mul, ofRat_pow]
    congr 2
    exact ofRat_ofNat

private theorem ofRat_pos (h : 0 < a) : (0 : α) < ofRat a := by
  have : 0 < a.num := by
    have := @Rat.num_nonneg a
    have := @Rat.num_eq_zero a
    grind
  rw [ofRat, Field.NormNum.ofRat, Field.div_eq_mul_inv]
  exact OrderedRing.mul_pos (OrderedRing.pos_intCast_of_pos _ this)
    (Field.IsOrdered.inv_pos_iff.mpr (OrderedRing.pos_natCast_of_pos _ a.den_pos))

theorem ofRat_lt : (ofRat a : α) < ofRat b ↔ a < b := by
  have above := ofRat_pos (α := α) (a := b - a)
  have below := ofRat_pos (α := α) (a := a - b)
  rw [ofRat_sub] at above below
  by_cases a = b <;> grind

theorem ofRat_le : (ofRat a : α) ≤ ofRat b ↔ a ≤ b := by
  have := ofRat_lt (α := α) (a := b) (b := a)
  grind

theorem ofRat_min : (ofRat (min a b) : α) = min (ofRat a) (ofRat b) := by
  simp only [min, ofRat_lt, apply_ite (ofRat (α := α))]

theorem ofRat_max : (ofRat (max a b) : α) = max (ofRat a) (ofRat b) := by
  simp only [max, ofRat_lt, apply_ite (ofRat (α := α))]

end Fieldproof.Double
