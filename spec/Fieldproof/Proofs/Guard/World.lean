import Fieldproof.Proofs.Guard.Free

/-!
# The world, and what the sensors say of it

What is assumed of one scan, one pose and one excerpt of the map. No assumption knows of the guard's
region. A set of places is a predicate on the points of the map.
-/
namespace Fieldproof.Guard
open Double (exact)
variable {α : Type} [Exact α]

/-! ## The scan -/

/-- A point of the vehicle's frame is no nearer to the scanner than `sight`, or than the reach of
the scan less the error of a range. -/
def OutOfSight (p : Params Float) (scan : Scan Float) (sight : α) (q : Point α) : Prop :=
  ∀ distance, Within q ⟨exact p.scanOrigin, 0⟩ distance →
    min sight (exact scan.reach - exact p.rangeError) ≤ distance

/-- A point of the vehicle's frame is at a usable return or behind it, up to the error of a range
and the spread of a beam. -/
def ShownBy (p : Params Float) (b : Beam Float) (q : Point α) : Prop :=
  usable b = true ∧ ∃ range : α, max 0 (exact b.range - exact p.rangeError) ≤ range ∧
    Within q (alongBeam p.exact b.exact range) (exact p.beamSpread * range)

/-- A place is in a disc of the diameter `size` that lies wholly within `things`. -/
def InThingOfSize (size : α) (things : Point α → Prop) (place : Point α) : Prop :=
  ∃ centre, Within place centre (size / 2) ∧ ∀ q, Within q centre (size / 2) → things q

/-- The scan, taken at the true pose `pose`, misses no standing thing of the stated size: each of
its points is out of sight, or at or behind a usable return. So none is in sight in a blind
sector. -/
def ShowsThings (p : Params Float) (scan : Scan Float) (pose : Pose α) (things : Point α → Prop) :
    Prop :=
  ∀ place, InThingOfSize (exact p.smallestThing) things place →
    OutOfSight p scan (exact p.sight) (toVehicle pose place) ∨
      ∃ b ∈ scan.returns, ShownBy p b (toVehicle pose place)

/-! ## The map -/

/-- A place is on a wall. -/
def OnWall (w : Wall Float) (place : Point α) : Prop :=
  OnSegment place w.start.exact w.finish.exact

/-- A place is within the reach of the map's lists from the measured position. -/
def InMapReach (i : Input Float) (place : Point α) : Prop :=
  Within place i.pose.position.exact (exact i.map.reach)

/-- Each straight line from allowed to forbidden ground has a point on one of the walls. -/
def Outlines (walls : Wall Float → Prop) (forbidden : Point α → Prop) : Prop :=
  ∀ a b, ¬forbidden a → forbidden b → ∃ w place, walls w ∧ OnWall w place ∧ OnSegment place a b

/-- Each of the walls that has a point within the reach of the map's lists is listed. -/
def ListsWalls (α : Type) [Exact α] (i : Input Float) (walls : Wall Float → Prop) : Prop :=
  ∀ w (place : Point α), walls w → OnWall w place → InMapReach i place → w ∈ i.map.walls

/-! ## People -/

/-- A point, given by its place at each time, moves no faster than `speed`. -/
def NoFasterThan (speed : α) (person : α → Point α) : Prop :=
  ∀ s t, s ≤ t → Within (person s) (person t) (speed * (t - s))

/-- No listed wall is between two places. -/
def InView (i : Input Float) (eye place : Point α) : Prop :=
  ∀ w ∈ i.map.walls, ∀ q, OnWall w q → ¬OnSegment q eye place

/-- A place is on the line of sight from `eye` past a listed corner, or is beyond the reach of the
map's lists, where corners are not known. -/
def PastCorner (i : Input Float) (eye place : Point α) : Prop :=
  InMapReach i place →
    ∃ corner ∈ i.map.corners, ∃ share, 1 ≤ share ∧ place = towards eye corner.exact share

/-- From the time `since` on, a person comes into view from some point of the body at `pose` only by
crossing the line of sight past a corner. -/
def BehindCover (p : Params Float) (i : Input Float) (pose : Pose α) (person : α → Point α)
    (since : α) : Prop :=
  ∃ eye, Covers p.exact pose eye ∧ ∀ t, since ≤ t → InView i eye (person t) →
    ∃ crossing, since ≤ crossing ∧ crossing ≤ t ∧ PastCorner i eye (person crossing)

/-- At some time during the scan a person is out of sight, or at or behind a return that the map
does not explain, or behind mapped cover while the pose is within its errors. `scanned` and `read`
are the truth at the end of the scan and at the reading of the pose. -/
def AccountsFor (p : Params Float) (i : Input Float) (scanned read : Truth α)
    (person : α → Point α) : Prop :=
  ∃ time, scanned.time - exact p.scanDuration ≤ time ∧ time ≤ scanned.time ∧
    let q := toVehicle scanned.pose (person time)
    OutOfSight p i.scan (exact p.personSight) q ∨
      (∃ b ∈ i.scan.returns, ShownBy p b q ∧ explained p i.pose i.map.walls b = false) ∨
      Locates p.exact i.pose.exact read.pose ∧ BehindCover p i read.pose person time

end Fieldproof.Guard
