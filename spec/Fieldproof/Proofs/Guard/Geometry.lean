import Fieldproof.Proofs.Guard.Motion.Order

/-!
# Distances, regions and frames

Plane geometry in exact numbers. No root is taken: a distance appears only as a bound on it.
-/
namespace Fieldproof.Guard
open Exact
variable {α : Type} [Exact α] {a b c z a' b' : Point α} {d e share : α} {r : Region α}

/-- A beam in exact numbers. -/
def Beam.exact (b : Beam Float) : Beam α :=
  ⟨b.direction.exact, Double.exact b.range⟩

/-- A measured pose is within the contract's errors of the true one. -/
structure Locates (p : Params α) (measured truth : Pose α) : Prop where
  unit : IsUnit truth.heading
  position : Within truth.position measured.position p.positionError
  heading : Within truth.heading measured.heading p.headingError

/-- The square of the distance between two points. -/
def squaredDistance (a b : Point α) : α :=
  (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y)

private theorem squaredDistance_nonneg (a b : Point α) : 0 ≤ squaredDistance a b :=
  add_nonneg (square_nonneg _) (square_nonneg _)

private theorem le_of_square_le {x bound : α} (h : x * x ≤ bound * bound) (nonneg : 0 ≤ bound) :
    x ≤ bound :=
  Std.not_lt.mp fun less => Std.not_lt.mpr h (square_lt_square nonneg less)

namespace Within

theorem congr (h : Within a b d) (same : squaredDistance a' b' = squaredDistance a b) :
    Within a' b' d :=
  ⟨h.1, Std.le_trans (Std.le_of_eq same) h.2⟩

theorem self (a : Point α) (h : 0 ≤ d) : Within a a d :=
  ⟨h, by have := square_nonneg d; grind⟩

theorem symm (h : Within a b d) : Within b a d :=
  h.congr (by simp only [squaredDistance]; grind)

theorem mono (h : Within a b d) (larger : d ≤ e) : Within a b e :=
  ⟨Std.le_trans h.1 larger, Std.le_trans h.2 (square_le_square h.1 larger)⟩

/-- A distance that is the product of two others. -/
theorem product (h : Within a b d) (g : Within c z e)
    (same : squaredDistance a' b' = squaredDistance a b * squaredDistance c z) :
    Within a' b' (d * e) := by
  refine ⟨mul_nonneg h.1 g.1, Std.le_trans (Std.le_of_eq same) (Std.le_trans
    (product_le h.2 g.2 (square_nonneg d) (squaredDistance_nonneg c z)) ?_)⟩
  clear same
  grind

/-- A distance that is a multiple of another. -/
theorem scaled (h : Within a b d) (nonneg : 0 ≤ share)
    (same : squaredDistance a' b' = share * share * squaredDistance a b) :
    Within a' b' (share * d) := by
  refine ⟨mul_nonneg nonneg h.1, Std.le_trans (Std.le_of_eq same) (Std.le_trans
    (mul_le_mul_left h.2 (square_nonneg share)) ?_)⟩
  clear same
  grind

/-- The triangle inequality. -/
theorem trans (h : Within a b d) (g : Within b z e) : Within a z (d + e) := by
  have both := product_le h.2 g.2 (square_nonneg d) (squaredDistance_nonneg b z)
  have cross := square_nonneg ((a.x - b.x) * (b.y - z.y) - (a.y - b.y) * (b.x - z.x))
  have dot : (a.x - b.x) * (b.x - z.x) + (a.y - b.y) * (b.y - z.y) ≤ d * e :=
    le_of_square_le (by grind) (mul_nonneg h.1 g.1)
  clear both cross
  unfold Within at *
  grind

theorem coordinates (h : Within a b d) :
    a.x - b.x ≤ d ∧ b.x - a.x ≤ d ∧ a.y - b.y ≤ d ∧ b.y - a.y ≤ d := by
  have := square_nonneg (a.x - b.x)
  have := square_nonneg (a.y - b.y)
  have := h.2
  refine ⟨?_, ?_, ?_, ?_⟩ <;> exact le_of_square_le (by grind) h.1

theorem of_coordinates (hx : abs (a.x - b.x) ≤ d) (hy : abs (a.y - b.y) ≤ e) : Within a b (d + e) :=
  have across : Within a ⟨b.x, a.y⟩ d :=
    ⟨Std.le_trans (abs_nonneg _) hx, by have := square_le_of_abs_le hx; clear hx hy; grind⟩
  across.trans ⟨Std.le_trans (abs_nonneg _) hy,
    by have := square_le_of_abs_le hy; clear hx hy; grind⟩

/-- Two segments are as near to each other as their ends are. -/
theorem towards (ha : Within a a' d) (hb : Within b b' d) (h0 : 0 ≤ share) (h1 : share ≤ 1) :
    Within (towards a b share) (towards a' b' share) d := by
  have first : Within (Guard.towards a b share) (Guard.towards a' b share) ((1 - share) * d) :=
    ha.scaled (by grind) (by simp only [squaredDistance, Guard.towards]; grind)
  have second : Within (Guard.towards a' b share) (Guard.towards a' b' share) (share * d) :=
    hb.scaled h0 (by simp only [squaredDistance, Guard.towards]; grind)
  exact (first.trans second).mono (by grind)

/-- Shrinking the plane about a point shrinks each distance. -/
theorem shrunk (h : Within a b d) (centre : Point α) (h0 : 0 ≤ share) :
    Within (Guard.towards centre a share) (Guard.towards centre b share) (share * d) :=
  h.scaled h0 (by simp only [squaredDistance, Guard.towards]; grind)

end Within

private theorem mix_le {x y bound : α} (hx : x ≤ bound) (hy : y ≤ bound) (h0 : 0 ≤ share)
    (h1 : share ≤ 1) : x + share * (y - x) ≤ bound := by
  have := mul_le_mul_left hx (show 0 ≤ 1 - share by grind)
  have := mul_le_mul_left hy h0
  grind

/-- A side of a line that holds both ends of a segment holds all of it. -/
theorem OnSegment.past {u v bound : α} (h : OnSegment z a b) (ha : bound < u * a.x + v * a.y)
    (hb : bound < u * b.x + v * b.y) : bound < u * z.x + v * z.y := by
  obtain ⟨share, h0, h1, rfl⟩ := h
  have := mix_le (x := -(u * a.x + v * a.y)) (y := -(u * b.x + v * b.y))
    (le_max (.inl (Std.le_refl _))) (le_max (.inr (Std.le_refl _))) h0 h1
  simp only [towards]
  grind [max]

/-- A region is convex. -/
theorem Region.Holds.towards (ha : r.Holds a) (hb : r.Holds b) (h0 : 0 ≤ share) (h1 : share ≤ 1) :
    r.Holds (towards a b share) := by
  have side (u v bound : α) (ha : u * a.x + v * a.y ≤ bound) (hb : u * b.x + v * b.y ≤ bound) :=
    mix_le ha hb h0 h1
  have := side (-1) 0 r.behind
  have := side 1 0 r.ahead
  have := side 0 1 r.left.width
  have := side 0 (-1) r.right.width
  have := side (-r.left.slope) 1 r.left.wedge
  have := side (-r.right.slope) (-1) r.right.wedge
  clear side
  simp only [Region.Holds, Flank.Holds, Guard.towards] at *
  refine ⟨?_, ?_, ⟨?_, ?_⟩, ?_, ?_⟩ <;> grind

/-- A point is in a region's box, though it may be in a wedge. -/
def Region.InBox (r : Region α) (q : Point α) : Prop :=
  -r.behind ≤ q.x ∧ q.x ≤ r.ahead ∧ q.y ≤ r.left.width ∧ -q.y ≤ r.right.width

theorem Region.Holds.inBox (h : r.Holds a) : r.InBox a :=
  ⟨h.1, h.2.1, h.2.2.1.1, h.2.2.2.1⟩

theorem Region.InBox.extent (h : r.InBox a) :
    Within a ⟨0, 0⟩ (max r.ahead r.behind + max r.left.width r.right.width) := by
  apply Within.of_coordinates <;> grind [Region.InBox, max]

theorem towards_reversed (a b : Point α) (share : α) :
    towards a b share = towards b a (1 - share) := by
  simp only [towards, Point.mk.injEq]
  constructor <;> grind

theorem towards_back {back : α} (inverse : back * share = 1) :
    towards a (towards a b share) back = b := by
  cases b
  simp only [towards, Point.mk.injEq]
  constructor <;> grind

theorem toVehicle_towards (pose : Pose α) (a b : Point α) (share : α) :
    toVehicle pose (towards a b share) = towards (toVehicle pose a) (toVehicle pose b) share := by
  simp only [toVehicle, towards, Point.mk.injEq]
  constructor <;> grind

theorem toMap_towards (pose : Pose α) (a b : Point α) (share : α) :
    toMap pose (towards a b share) = towards (toMap pose a) (toMap pose b) share := by
  simp only [toMap, towards, Point.mk.injEq]
  constructor <;> grind

namespace Locates
variable {p : Params α} {measured truth : Pose α}

private theorem heading_length (h : Locates p measured truth) :
    Within measured.heading ⟨0, 0⟩ (1 + p.headingError) :=
  (h.heading.symm.trans (z := ⟨0, 0⟩) (e := 1) (by grind [Within, IsUnit, h.unit])).mono (by grind)

/-- The measured frame stretches a distance by at most the error of the heading. -/
theorem stretches (h : Locates p measured truth) (near : Within a b d) :
    Within (toVehicle measured a) (toVehicle measured b) (d * (1 + p.headingError)) :=
  near.product h.heading_length (by simp only [squaredDistance, toVehicle]; grind)

/-- A point of the true frame is almost at the same place in the measured frame. -/
theorem displaces (h : Locates p measured truth) (near : Within a ⟨0, 0⟩ d) :
    Within a (toVehicle measured (toMap truth a))
      ((p.positionError + p.headingError * d) * (1 + p.headingError)) := by
  have unit := h.unit
  have turned : Within a (toVehicle ⟨truth.position, measured.heading⟩ (toMap truth a))
      (p.headingError * d) :=
    h.heading.product near
      (by simp only [squaredDistance, toVehicle, toMap, IsUnit] at unit ⊢; grind)
  refine (turned.trans (h.position.product h.heading_length ?_)).mono ?_
  · clear unit
    simp only [squaredDistance, toVehicle, toMap]
    grind
  · have := mul_nonneg turned.1 h.heading.1
    clear unit
    grind

/-- The measured position is within its error of the origin of the true frame. -/
theorem shifts (h : Locates p measured truth) (a : Point α) : ∃ b, Within a b p.positionError ∧
    ∀ d, Within b ⟨0, 0⟩ d → Within (toMap truth a) measured.position d := by
  have unit := h.unit
  refine ⟨toVehicle ⟨measured.position, truth.heading⟩ (toMap truth a), h.position.congr ?_,
    fun d near => near.congr ?_⟩ <;>
    simp only [squaredDistance, toVehicle, toMap, IsUnit] at unit ⊢ <;> grind

end Locates
end Fieldproof.Guard
