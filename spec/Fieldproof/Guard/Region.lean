import Fieldproof.Guard.Stop

/-!
# The stop region

A convex polygon that holds the body for the whole of a `Stop`: a box, less a wedge on each side,
which the nose passes before it has swung out. It counts on no curvature to be reached, so it always
holds the road straight ahead. Angles appear only as bounds on the sine of the heading.
-/
namespace Fieldproof.Guard

/-- A place, or a direction. In the frame of the vehicle `x` is ahead and `y` is to the left. -/
structure Point (α : Type) where
  x : α
  y : α

/-- One side of the region. A point that is `y` to that side has `y ≤ width` and
`y ≤ wedge + slope * x`. -/
structure Flank (α : Type) where
  width : α
  wedge : α
  slope : α

/-- The points from `-behind` to `ahead` that are within both flanks. -/
structure Region (α : Type) where
  ahead : α
  behind : α
  left : Flank α
  right : Flank α

variable {α : Type} [Number α]

/-- No stop is longer than this, and no distance that the guard computes with. -/
@[noinline] def maxDistance : α := 1000.0

/-- The sine of the most that the heading may turn in a stop. -/
@[noinline] def maxTurn : α := 0.75

/-- Up to that turn, the cosine is below 1 by at most this times the square of the sine. -/
@[noinline] def cosineLoss : α := 0.625

/-- The largest curvature that the guard computes with. -/
@[noinline] def maxCurvature : α := 10.0

/-- The same stop in a mirror, with left and right exchanged. -/
@[inline] def mirrored (s : Stop α) : Stop α :=
  { s with left := s.right, right := s.left }

/-- A bound on the sine of the heading's turn to the left. -/
@[inline] def leftTurn (s : Stop α) : α :=
  s.left * s.forward + s.right * s.backward + slack

/-- The same to either side. -/
@[inline] def turn (s : Stop α) : α :=
  max (leftTurn s) (leftTurn (mirrored s))

/-- How far the vehicle slides sideways in all. -/
@[inline] def drift (s : Stop α) : α :=
  s.slip * (s.forward + s.backward)

/-- The stop is short and straight enough for its region to hold it. -/
@[inline] def bounded (s : Stop α) : Bool :=
  s.forward ≤ maxDistance && s.backward ≤ maxDistance && s.left ≤ maxCurvature &&
    s.right ≤ maxCurvature && s.slip ≤ one && s.time ≤ maxDistance && turn s ≤ maxTurn

/-- The left side of the region: the axle's track, its drift, and the swing of nose or tail. -/
@[inline] def leftFlank (p : Params α) (s : Stop α) : Flank α :=
  let left := leftTurn s
  let right := leftTurn (mirrored s)
  let bend := cosineLoss * (turn s * turn s)
  let track := s.left * (s.forward * s.forward + s.backward * s.backward) / two +
    s.right * s.forward * s.backward
  { width := p.halfWidth + drift s + track + max (p.front * left) (p.rear * right) + slack
    wedge := (p.halfWidth + drift s) * (one + bend) + (p.front + s.forward) * left * bend +
      (p.rear + s.backward) * (left + right) + slack
    slope := left }

/-- The region of a stop. The end that the command drives towards has the standoff, so that a
vehicle which the guard has stopped has room to back away. -/
@[inline] def region (p : Params α) (s : Stop α) (commanded : α) : Region α :=
  let swing := (p.halfWidth + drift s) * turn s + slack
  { ahead := p.front + s.forward + swing + if zero < commanded then p.standoff else zero
    behind := p.rear + s.backward + swing + if commanded < zero then p.standoff else zero
    left := leftFlank p s
    right := leftFlank p (mirrored s) }

/-- The region with each side moved out by at least `pad`. -/
@[inline] def padded (r : Region α) (pad : α) : Region α :=
  let flank (f : Flank α) : Flank α :=
    ⟨f.width + pad + slack, f.wedge + pad * (one + f.slope) + slack, f.slope⟩
  ⟨r.ahead + pad + slack, r.behind + pad + slack, flank r.left, flank r.right⟩

/-- Two points are both beyond the same side of the region, and so is the line between them. -/
@[inline] def beyond (r : Region α) (a b : Point α) : Bool :=
  let both (holds : Point α → Bool) := holds a && holds b
  both (r.ahead < ·.x) || both (r.behind < -·.x) ||
    both (r.left.width < ·.y) || both (r.right.width < -·.y) ||
    both (fun q => r.left.wedge < q.y - r.left.slope * q.x) ||
    both (fun q => r.right.wedge < -q.y - r.right.slope * q.x)

/-- All of the region's box is to the right of the line from `a` through `b`. -/
@[inline] def rightOf (r : Region α) (a b : Point α) : Bool :=
  let x := a.y - b.y
  let y := b.x - a.x
  max (x * r.ahead) (-x * r.behind) + max (y * r.left.width) (-y * r.right.width) + slack <
    x * a.x + y * a.y

/-- A point is further than `distance` from the region's box. -/
@[inline] def farFrom (r : Region α) (q : Point α) (distance : α) : Bool :=
  let x := max zero (max (q.x - r.ahead) (-q.x - r.behind))
  let y := max zero (max (q.y - r.left.width) (-q.y - r.right.width))
  distance * distance + slack < x * x + y * y

/-- All of the region's box is nearer than `distance` to the point `origin` ahead of the axle. -/
@[inline] def inRange (r : Region α) (origin distance : α) : Bool :=
  let x := max (r.ahead - origin) (r.behind + origin)
  let y := max r.left.width r.right.width
  zero < distance && x * x + y * y + slack < distance * distance

end Fieldproof.Guard
