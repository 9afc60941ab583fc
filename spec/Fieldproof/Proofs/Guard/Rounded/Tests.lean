import Fieldproof.Proofs.Guard.Geometry
import Fieldproof.Proofs.Guard.Rounded.Region

/-!
# The tests of a region, in its own frame

What `padded`, `beyond`, `rightOf`, `farFrom` and `inRange` on doubles show of the exact region.
`beyond` adds no slack of its own, so it counts on the margin that `padded` leaves.
-/
namespace Fieldproof.Guard
open Double (exact ofRat Near InInterval inInterval_iff)
variable {α : Type} [Exact α] {r : Region Float} {a b : Point Float} {q z : Point α}
  {pad distance : Float}

/-- Neither coordinate is larger in size than `size`. -/
structure Point.Sized (α : Type) [Exact α] (q : Point Float) (size : Rat) : Prop where
  x : InInterval α q.x (-size) size
  y : InInterval α q.y (-size) size

theorem sized_of_inSquare {bound : Float} {size : Rat} (h : inSquare a bound = true)
    (hb : InInterval α bound 0 size) : a.Sized α size := by
  simp only [inSquare, Bool.and_eq_true, decide_eq_true_eq] at h
  exact ⟨inInterval_of_abs_le h.1 hb, inInterval_of_abs_le h.2 hb⟩

theorem within_of_close (hx : Close a.x q.x) (hy : Close a.y q.y) :
    Within q a.exact (2 * tolerance) := by
  have := hx.bounds
  have := hy.bounds
  refine (Within.of_coordinates (d := tolerance) (e := tolerance) ?_ ?_).mono (by grind) <;>
    simp only [Point.exact] <;> grind

/-- A point is in a region, and the tolerance away from both wedges. -/
structure Region.Deep (r : Region α) (q : Point α) : Prop where
  box : r.InBox q
  left : q.y - r.left.slope * q.x + tolerance ≤ r.left.wedge
  right : -q.y - r.right.slope * q.x + tolerance ≤ r.right.wedge

theorem Region.Sized.padded (h : r.Sized α 6000) (_ : InInterval α pad 0 4000) :
    (padded r pad).Sized α 15000 := by
  obtain ⟨_, _, ⟨_, _, left⟩, ⟨_, _, right⟩⟩ := h
  refine ⟨?_, ?_, ⟨?_, ?_, left⟩, ⟨?_, ?_, right⟩⟩ <;> simp only [Guard.padded] <;> bounding

/-- A padded region holds each point that is within the pad of the region. -/
theorem padded_deep (h : r.Sized α 6000) (hpad : InInterval α pad 0 4000) (inside : r.exact.Holds q)
    (near : Within q z (exact pad)) : (padded r pad).exact.Deep z := by
  have side {length : Float} {u v : α} (_ : InInterval α length 0 6000) (hu : u ≤ exact length)
      (hv : v - u ≤ exact pad) : v ≤ exact (length + pad + slack) :=
    Std.le_trans (by grind) (Close.le (q := exact length + exact pad) (by rounding))
  have wedge {f : Flank Float} {u v : α} (hf : f.Sized α 6000)
      (hu : u ≤ exact f.wedge + exact f.slope * q.x) (hv : v - u ≤ exact pad) :
      v - exact f.slope * z.x + tolerance ≤ exact (f.wedge + pad * (one + f.slope) + slack) := by
    have := Close.room (x := f.wedge + pad * (one + f.slope) + slack)
      (q := (exact f.wedge + exact pad * (1 + exact f.slope) : α)) (by cases hf; rounding)
    have := Exact.mul_le_mul_left near.coordinates.1 hf.slope.ends.1
    have := tolerance_pos (α := α)
    clear side
    grind
  have flip {u v bound : α} (h : u - v ≤ bound) : -v - -u ≤ bound := by clear side wedge; grind
  obtain ⟨back, forth, rightwards, leftwards⟩ := near.coordinates
  exact ⟨⟨Lean.Grind.OrderedAdd.neg_le_iff.mp
      (side h.behind (Lean.Grind.OrderedAdd.neg_le_iff.mp inside.1) (flip back)),
    side h.ahead inside.2.1 forth, side h.left.width inside.2.2.1.1 leftwards,
    side h.right.width inside.2.2.2.1 (flip rightwards)⟩,
    wedge h.left inside.2.2.1.2 leftwards, wedge h.right inside.2.2.2.2 (flip rightwards)⟩

private theorem past_wedge {f : Flank Float} {x y : Float} {v : α} (hf : f.Sized α 15000)
    (_ : InInterval α x (-1100) 1100) (_ : Near y v ⟨-1100, 1100, 0, true⟩)
    (past : f.wedge < y - f.slope * x) :
    exact f.wedge - tolerance < v - exact f.slope * exact x := by
  have := Close.bounds (x := y - f.slope * x) (q := v - exact f.slope * exact x)
    (by cases hf; rounding)
  have := Double.exact_lt (α := α) past
  grind

theorem beyond_sound (h : r.Sized α 15000) (ha : a.Sized α 1100) (hb : b.Sized α 1100)
    (clear : beyond r a b = true) (deep : r.exact.Deep z) : ¬OnSegment z a.exact b.exact := by
  intro on
  obtain ⟨⟨behind, ahead, leftWidth, rightWidth⟩, leftWedge, rightWedge⟩ := deep
  simp only [Region.exact, Flank.exact] at behind ahead leftWidth rightWidth leftWedge rightWedge
  have past (u v bound : α) (ha : bound < u * exact a.x + v * exact a.y)
    (hb : bound < u * exact b.x + v * exact b.y) : bound < u * z.x + v * z.y := on.past ha hb
  simp only [beyond, Bool.or_eq_true, Bool.and_eq_true, decide_eq_true_eq, or_assoc] at clear
  rcases clear with ⟨first, second⟩ | ⟨first, second⟩ | ⟨first, second⟩ | ⟨first, second⟩ |
    ⟨first, second⟩ | ⟨first, second⟩
  rotate_right 2
  · replace first := past_wedge h.left ha.x ha.y first
    replace second := past_wedge h.left hb.x hb.y second
    replace past := past (-exact r.left.slope) 1 (exact r.left.wedge - tolerance)
    grind
  · replace first := past_wedge h.right ha.x (ha.y.neg.weaken rfl (by decide +kernel)) first
    replace second := past_wedge h.right hb.x (hb.y.neg.weaken rfl (by decide +kernel)) second
    replace past := past (-exact r.right.slope) (-1) (exact r.right.wedge - tolerance)
    grind
  all_goals
    replace first := Double.exact_lt (α := α) first
    replace second := Double.exact_lt (α := α) second
    try rw [Double.exact_neg] at first second
  · replace past := past 1 0 (exact r.ahead); grind
  · replace past := past (-1) 0 (exact r.behind); grind
  · replace past := past 0 1 (exact r.left.width); grind
  · replace past := past 0 (-1) (exact r.right.width); grind

private theorem product_le_ends {x factor lo hi : α} (above : -lo ≤ x) (below : x ≤ hi) :
    factor * x ≤ max (factor * hi) (-factor * lo) := by
  by_cases h : 0 ≤ factor
  · exact Exact.le_max (.inl (Exact.mul_le_mul_left below h))
  · exact Exact.le_max (.inr (by have := Exact.mul_le_mul_left above (c := -factor); grind))

theorem rightOf_sound (h : r.Sized α 15000) (ha : a.Sized α 1100) (hb : b.Sized α 1100)
    (clear : rightOf r a b = true) (inside : r.exact.InBox z) (share : α) :
    z ≠ towards a.exact b.exact share := by
  let x : α := exact a.y - exact b.y
  let y : α := exact b.x - exact a.x
  have less : max (x * exact r.ahead) (-x * exact r.behind) +
      max (y * exact r.left.width) (-y * exact r.right.width) < x * exact a.x + y * exact a.y := by
    obtain ⟨_, _, ⟨_, _, _⟩, ⟨_, _, _⟩⟩ := h
    cases ha
    cases hb
    exact Close.lt (by rounding) (by rounding) (of_decide_eq_true clear)
  have along := product_le_ends (factor := x) inside.1 inside.2.1
  have across := product_le_ends (factor := y) (Lean.Grind.OrderedAdd.neg_le_iff.mp inside.2.2.2)
    inside.2.2.1
  rintro rfl
  simp only [Region.exact, Flank.exact, towards, Point.exact] at along across
  generalize max (x * exact r.ahead) _ = u, max (y * exact r.left.width) _ = v at *
  unfold x y at *
  grind

private theorem gap_square_le {x y lo hi : α} (above : -lo ≤ x) (below : x ≤ hi) :
    max 0 (max (y - hi) (-y - lo)) * max 0 (max (y - hi) (-y - lo)) ≤ (x - y) * (x - y) :=
  Exact.abs_square (x - y) ▸ Exact.square_le_square (by grind [max]) (by grind [max])

theorem farFrom_sound (h : r.Sized α 15000) (ha : a.Sized α 1100)
    (_ : InInterval α distance 0 26000) (far : farFrom r a distance = true)
    (inside : r.exact.InBox z) : ¬Within z a.exact (exact distance) := by
  have along := gap_square_le (y := exact a.x) inside.1 inside.2.1
  have across := gap_square_le (y := exact a.y) (Lean.Grind.OrderedAdd.neg_le_iff.mp inside.2.2.2)
    inside.2.2.1
  have add_le {s t u v : α} (h : s ≤ t) (g : u ≤ v) : s + u ≤ t + v := by clear along across; grind
  refine fun near => Std.not_lt.mpr (Std.le_trans (add_le along across) near.2) ?_
  obtain ⟨_, _, ⟨_, _, _⟩, ⟨_, _, _⟩⟩ := h
  cases ha
  exact Close.lt (by rounding) (by rounding) (of_decide_eq_true far)

theorem inRange_sound {origin : Float} (h : r.Sized α 15000) (_ : InInterval α origin (-20) 20)
    (_ : InInterval α distance (-21000) 1000) (near : inRange r origin distance = true)
    (inside : r.exact.InBox z) : Within z ⟨exact origin, 0⟩ (exact distance) := by
  simp only [inRange, Bool.and_eq_true, decide_eq_true_eq] at near
  have along := Exact.square_le_of_abs_le (a := z.x - exact origin)
    (b := max (r.exact.ahead - exact origin) (r.exact.behind + exact origin))
    (by clear near; grind [Region.InBox, max])
  have across := Exact.square_le_of_abs_le (a := z.y - 0)
    (b := max r.exact.left.width r.exact.right.width)
    (by clear near along; grind [Region.InBox, max])
  have add_le {s t u v : α} (h : s ≤ t) (g : u ≤ v) : s + u ≤ t + v := by
    clear near along across
    grind
  refine ⟨Std.le_of_lt (Double.exact_zero (α := α) ▸ Double.exact_lt near.1),
    Std.le_trans (add_le along across) (Std.le_of_lt ?_)⟩
  obtain ⟨_, _, ⟨_, _, _⟩, ⟨_, _, _⟩⟩ := h
  exact Close.lt (by rounding) (by rounding) near.2

end Fieldproof.Guard
