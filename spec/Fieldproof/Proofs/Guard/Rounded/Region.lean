import Fieldproof.Proofs.Guard.Rounded.Contract

/-! # The rounded region is at least the exact one, and of moderate size -/
namespace Fieldproof.Guard
open Double (exact ofRat Near InInterval inInterval_iff)
variable {α : Type} [Exact α] {p : Params Float} {s : Stop Float}

/-- The distances, curvatures and slip of a stop are within the limits of `bounded`. -/
structure Stop.Sized (α : Type) [Exact α] (s : Stop Float) : Prop where
  forward : InInterval α s.forward 0 1000
  backward : InInterval α s.backward 0 1000
  left : InInterval α s.left 0 10
  right : InInterval α s.right 0 10
  slip : InInterval α s.slip 0 1

/-- Each length of a flank is from 0 to `size`. -/
structure Flank.Sized (α : Type) [Exact α] (f : Flank Float) (size : Rat) : Prop where
  width : InInterval α f.width 0 size
  wedge : InInterval α f.wedge 0 size
  slope : InInterval α f.slope 0 1

/-- Each length of a region is from 0 to `size`. -/
structure Region.Sized (α : Type) [Exact α] (r : Region Float) (size : Rat) : Prop where
  ahead : InInterval α r.ahead 0 size
  behind : InInterval α r.behind 0 size
  left : r.left.Sized α size
  right : r.right.Sized α size

namespace Stop.Sized

private theorem mirrored (hs : s.Sized α) : (mirrored s).Sized α :=
  ⟨hs.forward, hs.backward, hs.right, hs.left, hs.slip⟩

private theorem exceeds_leftTurn (hs : s.Sized α) : Exceeds (leftTurn s)
    (Double.exact s.left * Double.exact s.forward +
      Double.exact s.right * Double.exact s.backward : α) := by
  cases hs
  unfold leftTurn
  rounding

private theorem turns (hs : s.Sized α) (straight : turn s ≤ maxTurn) :
    InInterval α (leftTurn s) 0 1 ∧ InInterval α (leftTurn (Guard.mirrored s)) 0 1 := by
  have left := hs.exceeds_leftTurn
  have right := hs.mirrored.exceeds_leftTurn
  have : leftTurn s ≤ maxTurn ∧ leftTurn (Guard.mirrored s) ≤ maxTurn := by
    have := left.number
    have := right.number
    clear left right hs
    unfold turn at straight
    open Double.ByRank in grind [max]
  exact ⟨left.atMost this.1 (inInterval_constant 0 1),
    right.atMost this.2 (inInterval_constant 0 1)⟩

end Stop.Sized

private theorem track_le {l r f b : α} (hl : 0 ≤ l) (hr : 0 ≤ r) (hf : 0 ≤ f ∧ f ≤ 1000)
    (hb : 0 ≤ b ∧ b ≤ 1000) (left : l * f + r * b ≤ 1) (right : r * f + l * b ≤ 1) :
    ofRat 0 ≤ l * (f * f + b * b) / 2 + r * f * b ∧
      l * (f * f + b * b) / 2 + r * f * b ≤ ofRat 1000 := by
  have := Exact.mul_le_mul_left left hf.1
  have := Exact.mul_le_mul_left right hb.1
  have := Exact.mul_nonneg hl (Exact.add_nonneg (Exact.square_nonneg f) (Exact.square_nonneg b))
  have := Exact.mul_nonneg (Exact.mul_nonneg hr hf.1) hb.1
  simp only [Double.ofRat_ofNat]
  grind

private theorem leftFlank_sized (h : Intervals α p) (hs : s.Sized α)
    (left : InInterval α (leftTurn s) 0 1) (right : InInterval α (leftTurn (mirrored s)) 0 1) :
    (leftFlank p s).Sized α 6000 := by
  have range := track_le hs.left.ends.1 hs.right.ends.1 hs.forward.ends hs.backward.ends
    (Std.le_trans hs.exceeds_leftTurn.le left.ends.2)
    (Std.le_trans hs.mirrored.exceeds_leftTurn.le right.ends.2)
  cases h
  cases hs
  have track := Near.within (a := ⟨0, 1e8, 1e-6, true⟩)
    (x := s.left * (s.forward * s.forward + s.backward * s.backward) / two +
      s.right * s.forward * s.backward) (by rounding) range
  refine ⟨?_, ?_, left⟩ <;> simp only [leftFlank, drift, turn] <;> bounding

private theorem leftFlank_bounds (h : Intervals α p) (hs : s.Sized α)
    (left : InInterval α (leftTurn s) 0 1) (right : InInterval α (leftTurn (mirrored s)) 0 1) :
    (leftFlank p s).exact.Bounds (p.exact : Params α) s.exact (exact (leftTurn (mirrored s)))
      (max (exact (leftTurn s)) (exact (leftTurn (mirrored s)))) := by
  refine ⟨hs.exceeds_leftTurn.le, Close.le ?_, Close.le ?_⟩ <;> cases h <;> cases hs <;>
    simp only [leftFlank, drift, turn] <;> rounding

private theorem inInterval_standoff (h : Intervals α p) (drives : Prop) [Decidable drives] :
    InInterval α (if drives then p.standoff else zero) 0 5 := by
  split
  · exact h.standoff
  · exact inInterval_constant 0 5

/-- One end of the region. -/
private theorem end_bounds {body distance standoff : Float} (h : Intervals α p) (hs : s.Sized α)
    (straight : turn s ≤ maxTurn) (_ : InInterval α body 0 20) (_ : InInterval α distance 0 1000)
    (spare : InInterval α standoff 0 5) :
    let length := body + distance + ((p.halfWidth + drift s) * turn s + slack) + standoff
    InInterval α length 0 6000 ∧ exact body + exact distance + (exact p.halfWidth + drift s.exact) *
      max (exact (leftTurn s)) (exact (leftTurn (mirrored s))) ≤ (exact length : α) := by
  obtain ⟨_, _⟩ := hs.turns straight
  have enough {base swing : α} {x : Float}
      (close : Close x (base + (swing + slack) + exact standoff)) : base + swing ≤ exact x := by
    have := close.bounds
    have := spare.ends.1
    rw [slack_eq] at *
    grind
  cases h
  cases hs
  refine ⟨?_, enough ?_⟩ <;> simp only [drift, turn]
  · bounding
  · rounding

theorem region_sized (h : Intervals α p) (hs : s.Sized α) (straight : turn s ≤ maxTurn)
    (commanded : Float) : (region p s commanded).Sized α 6000 :=
  have ⟨left, right⟩ := hs.turns straight
  ⟨(end_bounds h hs straight h.front hs.forward (inInterval_standoff h _)).1,
    (end_bounds h hs straight h.rear hs.backward (inInterval_standoff h _)).1,
    leftFlank_sized h hs left right, leftFlank_sized h hs.mirrored right left⟩

theorem region_bounds (h : Intervals α p) (hs : s.Sized α) (straight : turn s ≤ maxTurn)
    (commanded : Float) :
    Region.Bounds (p.exact : Params α) s.exact (region p s commanded).exact := by
  obtain ⟨left, right⟩ := hs.turns straight
  have limit : (exact maxTurn : α) = maxTurn := by
    rw [← Double.ofRat_exact, show (exact maxTurn : Rat) = 0.75 by decide +kernel]
    exact Double.ofRat_ofScientific
  have turned := Double.exact_le (α := α) straight
  rw [limit, turn, Double.exact_max left.number right.number] at turned
  have other := leftFlank_bounds h hs.mirrored right left
  rw [(by grind [max] : ∀ a b : α, max a b = max b a)] at other
  exact ⟨turned, (end_bounds h hs straight h.front hs.forward (inInterval_standoff h _)).2,
    (end_bounds h hs straight h.rear hs.backward (inInterval_standoff h _)).2,
    leftFlank_bounds h hs left right, other⟩

end Fieldproof.Guard
