import Fieldproof.Proofs.Double.Budget
import Fieldproof.Proofs.Double.Error

/-!
# Forward error analysis

`Near x q budget` relates a double to the exact result of the same formula. Each operation has one
rule, and the tactic `rounding` follows a formula with them and lets the kernel add up the budget.
-/
namespace Fieldproof.Double
open Lean.Grind
variable {α : Type} [Exact α] {x y c : Float} {p q k : α} {a b sign : Budget} {lo hi : Rat}

/-- `q` is in the interval of a budget, and `approximate` is within the budget's error of it. -/
def Budget.Holds (a : Budget) (approximate q : α) : Prop :=
  ofRat a.lo ≤ q ∧ q ≤ ofRat a.hi ∧ q - ofRat a.error ≤ approximate ∧
    approximate ≤ q + ofRat a.error

/-- If the budget is safe, `x` is finite and keeps it against the exact result `q`. -/
structure Near (x : Float) (q : α) (a : Budget) : Prop where
  holds : a.safe = true → isFinite x = true ∧ a.Holds (exact x) q

/-- `x` is finite, and from `lo` to `hi`. -/
abbrev InInterval (α : Type) [Exact α] (x : Float) (lo hi : Rat) : Prop :=
  Near x (exact x : α) ⟨lo, hi, 0, true⟩

/-- Takes `ofRat` down to the variables. -/
macro "push_ofRat" location:(Lean.Parser.Tactic.location)? : tactic =>
  `(tactic| simp only [Budget.Holds, Budget.size, ofRat_add, ofRat_sub, ofRat_mul, ofRat_div,
    ofRat_neg, ofRat_pow, ofRat_ofNat, ofRat_min, ofRat_max] $[$location]?)

theorem inInterval_iff : InInterval α x lo hi ↔
    isFinite x = true ∧ (ofRat lo : α) ≤ exact x ∧ exact x ≤ (ofRat hi : α) := by
  refine ⟨fun h => ?_, fun h => ⟨fun _ => ?_⟩⟩
  · exact ⟨(h.holds rfl).1, (h.holds rfl).2.1, (h.holds rfl).2.2.1⟩
  · push_ofRat
    grind

theorem ofRat_exact (x : Float) : (ofRat (exact x) : α) = exact x := by
  rw [exact, exact, ofRat_div, ofRat_pow]
  congr 1
  · exact ofRat_intCast
  · exact congrArg (· ^ _) ofRat_ofNat

private theorem abs_mul_le {p q s t : α} (hp : abs p ≤ s) (hq : abs q ≤ t) :
    -(s * t) ≤ p * q ∧ p * q ≤ s * t := by
  rw [← Exact.abs_le, Exact.abs_mul]
  exact Std.le_trans (Exact.mul_le_mul_left hq (Exact.abs_nonneg p))
    (OrderedRing.mul_le_mul_of_nonneg_right hp (Std.le_trans (Exact.abs_nonneg q) hq))

private theorem abs_le_max {lo hi : α} (above : lo ≤ q) (below : q ≤ hi) :
    abs q ≤ max (-lo) hi := by
  grind [max]

private theorem Budget.Holds.sizes (h : a.Holds p q) :
    Number.abs q ≤ ofRat a.size ∧ Number.abs (p - q) ≤ ofRat a.error := by
  refine ⟨?_, by grind [Budget.Holds]⟩
  push_ofRat
  exact abs_le_max h.1 h.2.1

private theorem near_rounded (h : a.safe = true → Rounds x p ∧ a.Holds p q) :
    Near x q a.rounded := by
  refine ⟨fun safe => ?_⟩
  simp only [Budget.rounded, Bool.and_eq_true, decide_eq_true_eq, ← ofRat_le (α := α)] at safe ⊢
  obtain ⟨rounds, holds⟩ := h safe.1
  have size := holds.sizes.1
  have moderate := safe.2
  simp only [Budget.Holds, ofRat_add, ofRat_div, ofRat_ofNat] at holds moderate ⊢
  have : abs p ≤ ofRat a.size + ofRat a.error := by
    rw [Exact.abs_le] at size ⊢
    clear h safe rounds
    grind
  obtain ⟨finite, error⟩ := rounds (Std.le_trans this moderate)
  clear h safe rounds moderate size
  rw [Exact.abs_eq (_ - _)] at error
  grind

private theorem mul_between {lo hi : α} (k : α) (above : lo ≤ q) (below : q ≤ hi) :
    min (k * lo) (k * hi) ≤ k * q ∧ k * q ≤ max (k * lo) (k * hi) := by
  have := @OrderedRing.mul_le_mul_of_nonneg_left α _ _ _ _ _ _ (c := k)
  have := @OrderedRing.mul_le_mul_of_nonpos_left α _ _ _ _ _ _ (c := k)
  rcases Std.le_total (a := 0) (b := k) with h | h
  · have := OrderedRing.mul_le_mul_of_nonneg_left above h
    have := OrderedRing.mul_le_mul_of_nonneg_left below h
    grind [min, max]
  · have := OrderedRing.mul_le_mul_of_nonpos_left above h
    have := OrderedRing.mul_le_mul_of_nonpos_left below h
    grind [min, max]

private theorem div_le_max {hi least : α} (h : p ≤ hi) (positive : 0 < least) (above : least ≤ q) :
    p / q ≤ max 0 hi / least := by
  have := Exact.mul_le_mul_left above
    (Exact.div_nonneg (Exact.le_max (c := hi) (.inl (Std.le_refl 0))) positive)
  rw [show max 0 hi / least * least = max 0 hi by grind] at this
  rw [Exact.div_le_iff (Std.lt_of_lt_of_le positive above)]
  exact Std.le_trans (Exact.le_max (.inr h)) this

namespace Near

/-- A double that stands for the rational `value`. -/
theorem constant (x : Float) (value : Rat) (h : ofRat value = q) :
    Near x q ⟨value, value, abs (exact x - value), isFinite x⟩ := by
  refine ⟨fun finite => ⟨finite, ?_⟩⟩
  have := (Exact.abs_le (a := exact x - value)).mp (Std.le_refl _)
  simp only [← ofRat_le (α := α), ofRat_neg, ofRat_sub, ofRat_exact] at this
  generalize abs (exact x - value) = error at *
  grind [Budget.Holds]

theorem neg (h : Near x p a) : Near (-x) (-p) a.neg := by
  refine ⟨fun safe => ?_⟩
  obtain ⟨finite, holds⟩ := h.holds safe
  refine ⟨by open ByRank in grind, ?_⟩
  simp only [Budget.neg, Budget.Holds, ofRat_neg, exact_neg] at holds ⊢
  grind

theorem abs (h : Near x p a) : Near (abs x) (abs p) a.abs := by
  refine ⟨fun safe => ?_⟩
  obtain ⟨finite, holds⟩ := h.holds safe
  have := holds.sizes.1
  refine ⟨by open ByRank in grind, ?_⟩
  simp only [Budget.abs, Budget.Holds, ofRat_ofNat, exact_abs, Exact.abs_eq] at *
  grind

theorem add (hx : Near x p a) (hy : Near y q b) : Near (x + y) (p + q) (a.add b) := by
  refine near_rounded (p := exact x + exact y) fun safe => ?_
  rw [Bool.and_eq_true] at safe
  obtain ⟨fx, hx⟩ := hx.holds safe.1
  obtain ⟨fy, hy⟩ := hy.holds safe.2
  refine ⟨rounds_add fx fy, ?_⟩
  push_ofRat at hx hy ⊢
  grind

theorem sub (hx : Near x p a) (hy : Near y q b) : Near (x - y) (p - q) (a.add b.neg) := by
  rw [sub_eq_add_neg, Ring.sub_eq_add_neg]
  exact hx.add hy.neg

theorem mul (hx : Near x p a) (hy : Near y q b) : Near (x * y) (p * q) (a.mul b) := by
  refine near_rounded (p := exact x * exact y) fun safe => ?_
  rw [Bool.and_eq_true] at safe
  obtain ⟨fx, hx⟩ := hx.holds safe.1
  obtain ⟨fy, hy⟩ := hy.holds safe.2
  refine ⟨rounds_mul fx fy, and_assoc.mp ⟨?_, ?_⟩⟩
  · have ends := mul_between q hx.1 hx.2.1
    have low := mul_between (ofRat a.lo) hy.1 hy.2.1
    have high := mul_between (ofRat a.hi) hy.1 hy.2.1
    simp only [CommSemiring.mul_comm q] at ends
    push_ofRat
    generalize min ((ofRat a.lo : α) * ofRat b.lo) _ = l, min ((ofRat a.hi : α) * ofRat b.lo) _ = m,
      max ((ofRat a.lo : α) * ofRat b.lo) _ = u, max ((ofRat a.hi : α) * ofRat b.lo) _ = v at *
    grind [min, max]
  · have := abs_mul_le hx.sizes.1 hy.sizes.2
    have := abs_mul_le hx.sizes.2 hy.sizes.1
    have := abs_mul_le hx.sizes.2 hy.sizes.2
    simp only [ofRat_add, ofRat_mul]
    grind

private theorem div_of (hx : Near x p a) (hy : Near y q b)
    (range : a.Holds (exact x) p → 0 < (ofRat b.lo : α) → ofRat b.lo ≤ q →
      ofRat lo ≤ p / q ∧ p / q ≤ ofRat hi) : Near (x / y) (p / q) (a.div b lo hi) := by
  refine near_rounded (p := exact x / exact y) fun safe => ?_
  simp only [Bool.and_eq_true, decide_eq_true_eq, ← ofRat_lt (α := α)] at safe
  obtain ⟨fx, hx⟩ := hx.holds safe.1.1
  obtain ⟨fy, hy⟩ := hy.holds safe.1.2
  obtain ⟨least, below, _⟩ : (0 : α) < ofRat b.lo - ofRat b.error ∧
    (ofRat b.lo - ofRat b.error : α) ≤ exact y ∧ (0 : α) < ofRat b.lo := by grind [Budget.Holds]
  have positive := Std.lt_of_lt_of_le least below
  replace range := range hx ‹_› hy.1
  refine ⟨rounds_div fx fy positive, range.1, range.2, ?_⟩
  have spread := abs_mul_le (abs_le_max range.1 range.2) hy.sizes.2
  have left : exact x / exact y * exact y = (exact x : α) := by grind
  have right : p / q * q = p := by have := hy.1; grind
  have errors := hx.2.2
  push_ofRat
  clear range safe hx hy
  generalize (exact x / exact y : α) = s, p / q = t at *
  have : Number.abs (s - t) ≤ (ofRat a.error + max (-ofRat lo) (ofRat hi) * ofRat b.error) /
      (ofRat b.lo - ofRat b.error) := by
    rw [Exact.le_div_iff least]
    refine Std.le_trans (Exact.mul_le_mul_left below (Exact.abs_nonneg _)) ?_
    rw [Exact.abs_eq]
    split <;> grind
  rw [Exact.abs_le] at this
  generalize _ / (ofRat b.lo - ofRat b.error : α) = error at *
  grind

/-- For a quotient that is known to be smaller than the two intervals show. -/
theorem div_within (hx : Near x p a) (hy : Near y q b)
    (range : ofRat lo ≤ p / q ∧ p / q ≤ ofRat hi) : Near (x / y) (p / q) (a.div b lo hi) :=
  div_of hx hy fun _ _ _ => range

theorem div (hx : Near x p a) (hy : Near y q b) :
    Near (x / y) (p / q) (a.div b (-(max 0 (-a.lo) / b.lo)) (max 0 a.hi / b.lo)) := by
  refine div_of hx hy fun holds positive least => ?_
  have above := div_le_max holds.2.1 positive least
  have below := div_le_max (show -p ≤ -ofRat a.lo by grind [holds.1]) positive least
  rw [Field.div_eq_mul_inv (-p), Ring.neg_mul, ← Field.div_eq_mul_inv] at below
  push_ofRat
  exact ⟨OrderedAdd.neg_le_iff.mp below, above⟩

theorem min (hx : Near x p a) (hy : Near y q b) : Near (min x y) (min p q) (a.min b) := by
  refine ⟨fun safe => ?_⟩
  rw [Budget.min, Bool.and_eq_true] at safe
  obtain ⟨fx, hx⟩ := hx.holds safe.1
  obtain ⟨fy, hy⟩ := hy.holds safe.2
  refine ⟨by unfold Fieldproof.min; split <;> assumption, ?_⟩
  rw [exact_min (not_isNaN_of_isFinite fx) (not_isNaN_of_isFinite fy), Budget.min]
  push_ofRat at hx hy ⊢
  refine ⟨?_, ?_, ?_, ?_⟩ <;> grind [Fieldproof.min, max]

theorem max (hx : Near x p a) (hy : Near y q b) : Near (max x y) (max p q) (a.max b) := by
  refine ⟨fun safe => ?_⟩
  rw [Budget.max, Bool.and_eq_true] at safe
  obtain ⟨fx, hx⟩ := hx.holds safe.1
  obtain ⟨fy, hy⟩ := hy.holds safe.2
  refine ⟨by unfold Fieldproof.max; split <;> assumption, ?_⟩
  rw [exact_max (not_isNaN_of_isFinite fx) (not_isNaN_of_isFinite fy), Budget.max]
  push_ofRat at hx hy ⊢
  refine ⟨?_, ?_, ?_, ?_⟩ <;> grind [Fieldproof.max]

theorem ifPositive (hc : Near c k sign) (hx : Near x p a) (hy : Near y q b) :
    Near (if zero < c then x else y) (if 0 < k then p else q) (sign.choice a b) := by
  refine ⟨fun safe => ?_⟩
  simp only [Budget.choice, Bool.and_eq_true, decide_eq_true_eq, ← ofRat_le (α := α)] at safe ⊢
  obtain ⟨fc, hc⟩ := hc.holds safe.1.1.1
  obtain ⟨fx, hx⟩ := hx.holds safe.1.2
  obtain ⟨fy, hy⟩ := hy.holds safe.2
  push_ofRat at safe hc hx hy ⊢
  obtain rfl : exact c = k := by grind
  simp only [zero_lt_iff_exact (α := α) (not_isNaN_of_isFinite fc)]
  split <;> refine ⟨‹_›, ?_, ?_, ?_, ?_⟩ <;> grind [Fieldproof.min, Fieldproof.max]

/-- What is known of the exact result in some other way replaces its interval. -/
theorem within (h : Near x q a) (range : ofRat lo ≤ q ∧ q ≤ ofRat hi) :
    Near x q { a with lo, hi } :=
  ⟨fun safe => ⟨(h.holds safe).1, range.1, range.2, (h.holds safe).2.2.2⟩⟩

theorem weaken (h : Near x p a) (same : p = q) (implies : a.implies b = true) : Near x q b := by
  simp only [Budget.implies, Bool.and_eq_true, decide_eq_true_eq, ← ofRat_le (α := α)] at implies
  obtain ⟨finite, holds⟩ := h.holds implies.1.1.1
  exact ⟨fun _ => ⟨finite, by grind [Budget.Holds]⟩⟩

theorem inInterval (h : Near x p a)
    (fits : (a.safe && lo ≤ a.lo - a.error && a.hi + a.error ≤ hi) = true) :
    InInterval α x lo hi := by
  simp only [Bool.and_eq_true, decide_eq_true_eq, ← ofRat_le (α := α), ofRat_add, ofRat_sub] at fits
  obtain ⟨finite, holds⟩ := h.holds fits.1.1
  exact inInterval_iff.mpr ⟨finite, by grind [Budget.Holds]⟩

end Near

/-- Applies the rule for the outermost operation. A module with named constants extends it. -/
syntax "rounding_rule" : tactic

macro_rules | `(tactic| rounding_rule) => `(tactic| with_reducible first
  | assumption
  | apply Near.add | apply Near.mul | apply Near.sub | apply Near.neg | apply Near.div
  | apply Near.max | apply Near.min | apply Near.abs | apply Near.ifPositive
  | exact Near.constant zero 0 ofRat_ofNat
  | exact Near.constant one 1 ofRat_ofNat
  | exact Near.constant two 2 ofRat_ofNat)

/-- Proves `Near` for a formula whose leaves have such a fact among the hypotheses. -/
macro "rounding" : tactic =>
  `(tactic| (apply Near.weaken; (repeat rounding_rule); (exact rfl); decide +kernel))

/-- Proves `InInterval` in the same way. -/
macro "bounding" : tactic =>
  `(tactic| (apply Near.inInterval; (repeat rounding_rule); decide +kernel))

end Fieldproof.Double
