import Fieldproof.Proofs.Double.Monotone
import Fieldproof.Proofs.Guard.Motion.Order
import Fieldproof.Proofs.Guard.Rounded.Slack

/-! # The test `inRange` decides the exact question, up to a few millimetres -/
namespace Fieldproof.Guard
open Double (exact ofRat Near InInterval inInterval_iff)

theorem ofRat_self (a : Rat) : (ofRat a : Rat) = a := by
  rw [ofRat, Lean.Grind.Field.NormNum.ofRat]
  exact (Rat.mkRat_eq_div a.num a.den).symm.trans a.mkRat_self

theorem _root_.Fieldproof.Double.Near.inRat {x : Float} {q lo hi error : Rat}
    (h : Near x q ⟨lo, hi, error, true⟩) :
    lo ≤ q ∧ q ≤ hi ∧ q - error ≤ exact x ∧ exact x ≤ q + error := by
  simpa only [Double.Budget.Holds, ofRat_self] using (h.holds rfl).2

theorem _root_.Fieldproof.Double.Near.narrow {x : Float} {q lo hi error : Rat}
    (h : Near x q ⟨lo, hi, error, true⟩) (low high : Rat) (range : low ≤ q ∧ q ≤ high) :
    Near x q ⟨low, high, error, true⟩ :=
  h.within (by simpa only [ofRat_self] using range)

theorem _root_.Fieldproof.Double.Near.between {x : Float} {q lo hi error : Rat}
    (h : Near x q ⟨lo, hi, error, true⟩) (low high : Rat)
    (range : low ≤ exact x ∧ exact x ≤ high) : InInterval Rat x low high :=
  inInterval_iff.mpr ⟨(h.holds rfl).1, by simpa only [ofRat_self] using range⟩

/-- The vector of `x` and `y` is no longer than `length`. -/
def NoLonger (x y length : Rat) : Prop :=
  0 ≤ length ∧ x * x + y * y ≤ length * length

namespace NoLonger
variable {x y u v length : Rat}

theorem parts (h : NoLonger x y length) : abs x ≤ length ∧ abs y ≤ length := by
  have part (x y : Rat) (sum : x * x + y * y ≤ length * length) : abs x ≤ length :=
    Std.not_lt.mp fun longer => by
      have := Exact.square_lt_square h.1 longer
      have := Exact.square_nonneg y
      have := Exact.abs_square x
      grind
  exact ⟨part x y h.2, part y x (by have := h.2; grind)⟩

theorem grown (h : NoLonger x y length) (pad : Rat) (nonneg : 0 ≤ pad) (hu : abs u ≤ abs x + pad)
    (hv : abs v ≤ abs y + pad) : NoLonger u v (length + 2 * pad) := by
  have := Exact.square_le_of_abs_le hu
  have := Exact.square_le_of_abs_le hv
  have := Exact.mul_le_mul_left h.parts.1 nonneg
  have := Exact.mul_le_mul_left h.parts.2 nonneg
  have := Exact.square_nonneg pad
  obtain ⟨_, sum⟩ := h
  rw [← Exact.abs_square x, ← Exact.abs_square y] at sum
  generalize abs x = a, abs y = b at *
  constructor <;> grind

theorem of_parts (hx : abs x ≤ length) (hy : abs y ≤ length) : NoLonger x y (1.5 * length) := by
  have := Exact.square_le_of_abs_le hx
  have := Exact.square_le_of_abs_le hy
  have := Exact.square_nonneg length
  have := Exact.abs_nonneg x
  constructor <;> grind

end NoLonger

/-- `x` is within 0.2 mm of `q`. -/
abbrev Rough (x : Float) (q : Rat) : Prop :=
  Near x q ⟨-2e8, 2e8, 2e-4, true⟩

private theorem Rough.sizes {x : Float} {q : Rat} (h : Rough x q) :
    abs (exact x) ≤ abs q + 2e-4 ∧ abs q ≤ abs (exact x) + 2e-4 := by
  have := Near.inRat h
  simp only [Exact.abs_eq]
  grind

/-- How far the box of a region reaches along the vehicle, from the point `origin`. -/
abbrev Region.along {α : Type} [Number α] (r : Region α) (origin : α) : α :=
  max (r.ahead - origin) (r.behind + origin)

/-- How far it reaches to a side. -/
abbrev Region.across {α : Type} [Number α] (r : Region α) : α :=
  max r.left.width r.right.width

variable {r : Region Float} {origin distance : Float} {x y d : Rat}

private theorem inRange_iff : inRange r origin distance = true ↔ zero < distance ∧
    r.along origin * r.along origin + r.across * r.across + slack < distance * distance := by
  simp only [inRange, Bool.and_eq_true, decide_eq_true_eq]

private theorem close_squares {a b c : Float} (ha : InInterval Rat a (-2000) 2000)
    (hb : InInterval Rat b (-2000) 2000) (hc : InInterval Rat c (-2000) 2000) :
    Close (a * a + b * b + slack) (exact a * exact a + exact b * exact b + slack : Rat) ∧
      Close (c * c) (exact c * exact c : Rat) := by
  constructor <;> rounding

private theorem le_add {a b : Float} (ha : zero ≤ a) (hb : zero ≤ b) : a ≤ a + b ∧ b ≤ a + b := by
  have value := Double.value_add (Double.le_iff_value.mp (Double.add_nonneg ha hb)).2.1
  have number := Double.add_nonneg ha hb
  simp only [Double.le_iff_value, Double.value_zero] at ha hb number ⊢
  rw [value, ← Double.round_value a, ← Double.round_value b]
  refine ⟨⟨ha.2.1, number.2.1, Double.round_mono 0 ?_⟩,
      hb.2.1, number.2.1, Double.round_mono 0 ?_⟩ <;>
    simp only [Double.round_value] <;> omega

open scoped Double.ByRank in
/-- Squares whose sum is small, in doubles, are those of small numbers. -/
private theorem moderate {a b c : Float} (fa : isFinite a = true) (fb : isFinite b = true)
    (hc : InInterval Rat c (-1) 1e5) (less : a * a + b * b + slack < c) :
    InInterval Rat a (-2000) 2000 ∧ InInterval Rat b (-2000) 2000 := by
  have square {x : Float} (finite : isFinite x = true) : zero ≤ x * x := by
    have := Double.signRule_mul (Double.not_isNaN_mul finite finite)
    clear less hc
    grind [Double.SignRule]
  have top : c < abs (2000 * 2000) := (Double.lt_iff_exact (α := Rat)).mpr
    ⟨hc.number, by decide +kernel, Std.lt_of_le_of_lt hc.inRat.2.1 (by decide +kernel)⟩
  have sum :=
    (le_add (b := slack) (Double.add_nonneg (square fa) (square fb)) (by decide +kernel)).1
  have small {x : Float} (finite : isFinite x = true) (part : x * x ≤ a * a + b * b) :
      InInterval Rat x (-2000) 2000 := by
    refine inInterval_of_abs_le (bound := abs 2000) ?_ (inInterval_constant 0 2000)
    have limit : isFinite (2000 : Float) = true := by decide +kernel
    have first := (Double.abs_mul_le_abs_mul (a := 2000) · finite limit)
    have second := (Double.abs_mul_le_abs_mul (a := 2000) · finite finite)
    have := square finite
    rw [Double.mul_comm x] at first
    clear square hc
    generalize (2000 : Float) = bound at *
    grind
  exact (le_add (square fa) (square fb)).imp (small fa) (small fb)

theorem slack_between : (0 : Rat) ≤ slack ∧ (slack : Rat) ≤ 1e-5 := by decide +kernel

theorem noLonger_of_inRange (hx : Rough (r.along origin) x) (hy : Rough r.across y)
    (hd : Rough distance d) (short : d ≤ 300) (h : inRange r origin distance = true) :
    NoLonger x y (d + 6e-4) := by
  obtain ⟨positive, less⟩ := inRange_iff.mp h
  generalize r.along origin = a, r.across = b at *
  replace positive := Double.exact_lt (α := Rat) positive
  rw [Double.exact_zero] at positive
  have near := Near.inRat hd
  have hc := Near.between hd (-2000) 2000 (by grind)
  have small := Near.between hd 0 301 (by grind only)
  have ⟨ha, hb⟩ := moderate (hx.holds rfl).1 (hy.holds rfl).1 (by bounding) less
  have ⟨left, right⟩ := close_squares ha hb hc
  have fine : NoLonger (exact a) (exact b) (exact distance) :=
    ⟨Std.le_of_lt positive, Std.le_of_lt (left.lt right less)⟩
  have ⟨nonneg, sum⟩ := fine.grown 2e-4 (by decide +kernel) hx.sizes.2 hy.sizes.2
  have longer : exact distance + 2 * 2e-4 ≤ d + 6e-4 := by clear sum; grind only
  exact ⟨Std.le_trans nonneg longer, Std.le_trans sum (Exact.square_le_square nonneg longer)⟩

private theorem square_gap {length : Rat} (h : 0 ≤ length) :
    (length + 2 * 2e-4) * (length + 2 * 2e-4) + 2e-5 ≤ (length + 58e-4) * (length + 58e-4) := by
  grind

theorem inRange_of_noLonger {length : Rat} (hx : Rough (r.along origin) x) (hy : Rough r.across y)
    (hd : Rough distance d) (h : NoLonger x y length) (room : length + 6e-3 ≤ d ∧ d ≤ 1000) :
    inRange r origin distance = true := by
  rw [inRange_iff]
  generalize r.along origin = a, r.across = b at *
  have grown := h.grown 2e-4 (by decide +kernel) hx.sizes.1 hy.sizes.1
  have near := Near.inRat hd
  have nonneg := h.1
  have parts := grown.parts
  simp only [Exact.abs_le] at parts
  have ⟨left, right⟩ := close_squares (Near.between hx _ _ (by grind only))
    (Near.between hy _ _ (by grind only)) (Near.between hd _ _ (by grind only))
  refine ⟨(Double.zero_lt_iff_exact (α := Rat) hd.number).mpr (by grind only),
    (Double.lt_iff_exact (α := Rat)).mpr ⟨left.number, right.number, ?_⟩⟩
  have := (Near.inRat left).2.2.2
  have := (Near.inRat right).2.2.1
  have := Exact.square_le_square (a := length + 58e-4) (b := exact distance) (by grind only)
    (by grind only)
  have := grown.2
  have := slack_between
  have := square_gap nonneg
  generalize (exact a * exact a + exact b * exact b : Rat) = sum,
    (exact distance * exact distance : Rat) = square, (length + 58e-4) * (length + 58e-4) = outer,
    (length + 2 * 2e-4) * (length + 2 * 2e-4) = inner at *
  grind only

end Fieldproof.Guard
