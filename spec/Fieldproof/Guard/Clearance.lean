import Fieldproof.Guard.Region

/-!
# Is the region free?

The region against the returns of a scan, and against the walls and corners of the map. It is convex
and holds the scanner, so whatever a return outside it hides is outside it too.
-/
namespace Fieldproof.Guard

/-- A beam that gave a return, or no usable range. Its direction is a unit vector. -/
structure Beam (α : Type) where
  direction : Point α
  range : α

/-- A scan. Of its `beams`, those that are not in `returns` met nothing within `reach`. -/
structure Scan (α : Type) where
  beams : Nat
  reach : α
  returns : List (Beam α)

/-- The rear axle on the map, and the unit vector towards the nose. -/
structure Pose (α : Type) where
  position : Point α
  heading : Point α

/-- A piece of the outline of forbidden ground. A scan shows it if it is `solid`, unlike water. -/
structure Wall (α : Type) where
  start : Point α
  finish : Point α
  solid : Bool

/-- Each wall within `reach` of the measured position, and each corner that may hide a person. -/
structure Surroundings (α : Type) where
  reach : α
  walls : List (Wall α)
  corners : List (Point α)

variable {α : Type} [Number α]

/-- No map reaches further than this from its origin. -/
@[noinline] def maxCoordinate : α := 1e7

/-- Neither coordinate is larger in size than `bound`, or NaN. -/
@[inline] def inSquare (q : Point α) (bound : α) : Bool :=
  abs q.x ≤ bound && abs q.y ≤ bound

/-- A place of the map in the frame of the vehicle. -/
@[inline] def toVehicle (pose : Pose α) (q : Point α) : Point α :=
  let x := q.x - pose.position.x
  let y := q.y - pose.position.y
  ⟨pose.heading.x * x + pose.heading.y * y, pose.heading.x * y - pose.heading.y * x⟩

/-- A place in the frame of the vehicle, on the map. -/
@[inline] def toMap (pose : Pose α) (q : Point α) : Point α :=
  ⟨pose.position.x + (pose.heading.x * q.x - pose.heading.y * q.y),
    pose.position.y + (pose.heading.y * q.x + pose.heading.x * q.y)⟩

/-- How far the errors of the pose can move a point of the region against the map. -/
@[inline] def mapError (p : Params α) (r : Region α) : α :=
  let extent := max r.ahead r.behind + max r.left.width r.right.width
  (p.positionError + p.headingError * extent) * (one + p.headingError) + slack

/-- A wall keeps out of a region that is already padded for the errors of the pose. -/
@[inline] def wallClear (r : Region α) (pose : Pose α) (w : Wall α) : Bool :=
  let a := toVehicle pose w.start
  let b := toVehicle pose w.finish
  inSquare w.start maxCoordinate && inSquare w.finish maxCoordinate &&
    inSquare a maxDistance && inSquare b maxDistance &&
    (beyond r a b || rightOf r a b || rightOf r b a)

/-- A corner is further than `distance` from a region that is padded in the same way. -/
@[inline] def cornerClear (r : Region α) (pose : Pose α) (distance : α) (corner : Point α) : Bool :=
  let q := toVehicle pose corner
  inSquare corner maxCoordinate && inSquare q maxDistance && farFrom r q distance

/-- A place of the map is within the tolerance of a solid wall. -/
@[inline] def onWall (p : Params α) (q : Point α) (w : Wall α) : Bool :=
  let x := q.x - w.start.x
  let y := q.y - w.start.y
  let alongX := w.finish.x - w.start.x
  let alongY := w.finish.y - w.start.y
  let length := alongX * alongX + alongY * alongY
  let share := if zero < length then clamp ((x * alongX + y * alongY) / length) zero one else zero
  let offX := x - share * alongX
  let offY := y - share * alongY
  w.solid && offX * offX + offY * offY ≤ p.mapTolerance * p.mapTolerance

/-- The place at `range` along a beam, in the frame of the vehicle. -/
@[inline] def alongBeam (p : Params α) (b : Beam α) (range : α) : Point α :=
  ⟨p.scanOrigin + range * b.direction.x, range * b.direction.y⟩

/-- The map explains a return. -/
@[inline] def explained (p : Params α) (pose : Pose α) (walls : List (Wall α)) (b : Beam α) : Bool :=
  walls.any (onWall p (toMap pose (alongBeam p b b.range)))

/-- A beam has a direction, and a range above 0. -/
@[inline] def usable (b : Beam α) : Bool :=
  zero < b.range && inSquare b.direction one

/-- A beam leaves through the end of the body that trails, where a scanner may be blind. -/
@[inline] def trails (p : Params α) (backwards : Bool) (b : Beam α) : Bool :=
  if backwards then abs b.direction.y * (p.front - p.scanOrigin) < p.blindWidth * b.direction.x
  else abs b.direction.y * (p.rear + p.scanOrigin) < p.blindWidth * -b.direction.x

/-- The least range that a usable beam may truly have. -/
@[inline] def leastRange (p : Params α) (b : Beam α) : α :=
  max zero (min b.range maxDistance - p.rangeError - slack)

/-- How far from its beam the thing of a return may reach, between this beam and the next. -/
@[inline] def beamPad (p : Params α) (b : Beam α) : α :=
  p.beamSpread * leastRange p b + slack

/-- The thing of a usable return is outside the region. -/
@[inline] def returnClear (p : Params α) (r : Region α) (b : Beam α) : Bool :=
  let q := alongBeam p b (leastRange p b)
  beyond (padded r (beamPad p b)) q q

/-- The thing of a usable return is further than `distance` from the region. -/
@[inline] def returnFar (p : Params α) (r : Region α) (distance : α) (b : Beam α) : Bool :=
  farFrom r (alongBeam p b (leastRange p b)) (distance + beamPad p b)

/-- How far from the scanner a scan is sure to show a thing that is seen up to `sight`. -/
@[inline] def sightOf (p : Params α) (scan : Scan α) (sight : α) : α :=
  min sight (min scan.reach maxDistance - p.rangeError) - slack

/-- How far from the axle the map's lists are sure to be whole. -/
@[inline] def reachOf (map : Surroundings α) : α :=
  min map.reach maxDistance - slack

end Fieldproof.Guard
