import Fieldproof.Proofs.Double.Near
import Fieldproof.Proofs.Guard.Values

/-!
# The slack outweighs the rounding

Each formula of the guard is off by at most a quarter of the slack. The rules here bring the guard's
constants and comparisons into the error analysis.
-/
namespace Fieldproof.Guard
open Double (exact ofRat Near InInterval inInterval_iff)
variable {α : Type} [Exact α] {x y bound : Float} {q t : α} {lo hi m n : Rat}

/-- A quarter of the slack. -/
@[irreducible] def tolerance : α := ofRat 2.5e-6

theorem tolerance_pos : (0 : α) < tolerance := by
  rw [tolerance, ← Double.ofRat_ofNat (n := 0), Double.ofRat_lt]
  decide +kernel

theorem slack_eq : (slack : α) = 4 * tolerance := by
  rw [tolerance, ← Double.ofRat_ofNat (n := 4), ← Double.ofRat_mul]
  exact Double.ofRat_ofScientific.symm.trans (congrArg _ (by decide +kernel))

/-- `x` is within the tolerance of `q`. -/
abbrev Close (x : Float) (q : α) : Prop :=
  Near x q ⟨-1e12, 1e12, 2.5e-6, true⟩

theorem Close.bounds (h : Close x q) :
    0 < (tolerance : α) ∧ q - tolerance ≤ exact x ∧ exact x ≤ q + tolerance :=
  ⟨tolerance_pos, by rw [tolerance]; exact (h.holds rfl).2.2.2⟩

/-- A bound that adds the slack is above its exact formula, with room to spare. -/
theorem Close.room (h : Close x (q + slack)) : q + 2 * tolerance ≤ exact x := by
  have := h.bounds
  rw [slack_eq] at this
  grind

theorem Close.le (h : Close x (q + slack)) : q ≤ exact x := by
  have := h.room
  have := tolerance_pos (α := α)
  grind

/-- A comparison that adds the slack holds in exact numbers. -/
theorem Close.lt (hx : Close x (q + slack)) (hy : Close y t) (less : x < y) : q < t := by
  have := hx.room
  have := hy.bounds
  have := Double.exact_lt (α := α) less
  grind

theorem near_slack : Near (slack : Float) (slack : α) ⟨1e-5, 1e-5, 1e-15, true⟩ :=
  (Near.constant _ 1e-5 Double.ofRat_ofScientific).weaken rfl (by decide +kernel)

theorem near_leastLagSpeed :
    Near (leastLagSpeed : Float) (leastLagSpeed : α) ⟨0.05, 0.05, 1e-15, true⟩ :=
  (Near.constant _ 0.05 Double.ofRat_ofScientific).weaken rfl (by decide +kernel)

theorem near_cosineLoss : Near (cosineLoss : Float) (cosineLoss : α) ⟨0.625, 0.625, 0, true⟩ :=
  (Near.constant _ 0.625 Double.ofRat_ofScientific).weaken rfl (by decide +kernel)

macro_rules | `(tactic| rounding_rule) => `(tactic| with_reducible first
  | exact near_slack | exact near_leastLagSpeed | exact near_cosineLoss)

/-- For a constant. -/
theorem inInterval_constant (lo hi : Rat)
    (h : (isFinite x && lo ≤ exact x && exact x ≤ hi) = true := by decide +kernel) :
    InInterval α x lo hi := by
  simp only [Bool.and_eq_true, decide_eq_true_eq, ← Double.ofRat_le (α := α),
    Double.ofRat_exact] at h
  exact inInterval_iff.mpr (and_assoc.mp h)

theorem inInterval_between (h : y ≤ x ∧ x ≤ bound) (hy : InInterval α y lo m)
    (hb : InInterval α bound n hi) : InInterval α x lo hi := by
  rw [inInterval_iff] at *
  exact ⟨Double.isFinite_of_between hy.1 hb.1 h, Std.le_trans hy.2.1 (Double.exact_le h.1),
    Std.le_trans (Double.exact_le h.2) hb.2.2⟩

theorem inInterval_of_abs_le (h : abs x ≤ bound) (hb : InInterval α bound m hi) :
    InInterval α x (-hi) hi := by
  have negated : InInterval α (-bound) (-hi) (-m) := by
    rw [InInterval, Double.exact_neg]
    exact hb.neg
  exact inInterval_between (by open Double.ByRank in grind) negated hb

/-- A comparison that came out true narrows an interval. -/
theorem inInterval_of_le (h : x ≤ bound) (hx : InInterval α x lo m) (hb : InInterval α bound n hi) :
    InInterval α x lo hi :=
  inInterval_between ⟨Double.le_refl (Double.le_iff_value.mp h).1, h⟩ hx hb

/-- The ends of an interval, where they are whole numbers. -/
theorem _root_.Fieldproof.Double.Near.ends {lo hi : Nat} {error : Rat}
    (h : Near x q ⟨OfNat.ofNat lo, OfNat.ofNat hi, error, true⟩) :
    OfNat.ofNat lo ≤ q ∧ q ≤ OfNat.ofNat hi := by
  have := (h.holds rfl).2
  simp only [Double.Budget.Holds, Double.ofRat_ofNat] at this
  exact ⟨this.1, this.2.1⟩

theorem _root_.Fieldproof.Double.Near.number {error : Rat} (h : Near x q ⟨lo, hi, error, true⟩) :
    isNaN x = false :=
  Double.not_isNaN_of_isFinite (h.holds rfl).1

/-- `x` is a formula that is not negative, plus the slack. -/
abbrev Exceeds (x : Float) (q : α) : Prop :=
  Near x (q + slack) ⟨1e-5, 1e11, 2.5e-6, true⟩

theorem Exceeds.le (h : Exceeds x q) : q ≤ exact x :=
  Close.le (h.weaken rfl (by decide +kernel))

theorem Exceeds.atMost (h : Exceeds x q) (below : x ≤ bound) (hb : InInterval α bound n hi) :
    InInterval α x 0 hi :=
  inInterval_of_le below (m := 1e12) (Near.inInterval h (by decide +kernel)) hb

/-- A positive distance, which may be infinite, cut to the largest that the guard computes with. -/
theorem cut_distance (h : zero < x) :
    InInterval α (min x maxDistance) 0 1000 ∧ (exact (min x maxDistance) : α) ≤ exact x := by
  have limit : (zero : Float) < maxDistance := by decide +kernel
  have : zero ≤ min x maxDistance ∧ min x maxDistance ≤ maxDistance ∧ min x maxDistance ≤ x := by
    open Double.ByRank in grind [min]
  exact ⟨inInterval_between ⟨this.1, this.2.1⟩ (inInterval_constant 0 0)
    (inInterval_constant 0 1000), Double.exact_le this.2.2⟩

end Fieldproof.Guard
