import Fieldproof.Guard
import Fieldproof.Proofs.Double.Exact

/-! # The guard's doubles as exact numbers -/
namespace Fieldproof.Guard
open Double (exact)
open Residual (Command)
variable {α : Type} [Exact α]

/-- The contract in exact numbers. -/
def Params.exact (p : Params Float) : Params α where
  front := Double.exact p.front
  rear := Double.exact p.rear
  halfWidth := Double.exact p.halfWidth
  scanOrigin := Double.exact p.scanOrigin
  delay := Double.exact p.delay
  commandTimeout := Double.exact p.commandTimeout
  topSpeed := Double.exact p.topSpeed
  surge := Double.exact p.surge
  overspeed := Double.exact p.overspeed
  speedLag := Double.exact p.speedLag
  braking := Double.exact p.braking
  finalBraking := Double.exact p.finalBraking
  hardestBraking := Double.exact p.hardestBraking
  steeringRate := Double.exact p.steeringRate
  steeringOvershoot := Double.exact p.steeringOvershoot
  steeringGain := Double.exact p.steeringGain
  steeringOffset := Double.exact p.steeringOffset
  sideSlip := Double.exact p.sideSlip
  corneringSlip := Double.exact p.corneringSlip
  positionError := Double.exact p.positionError
  headingError := Double.exact p.headingError
  speedError := Double.exact p.speedError
  steeringError := Double.exact p.steeringError
  rangeError := Double.exact p.rangeError
  beams := p.beams
  beamSpread := Double.exact p.beamSpread
  smallestThing := Double.exact p.smallestThing
  sight := Double.exact p.sight
  personSight := Double.exact p.personSight
  maxScanAge := Double.exact p.maxScanAge
  scanDuration := Double.exact p.scanDuration
  maxSpeed := Double.exact p.maxSpeed
  maxLateral := Double.exact p.maxLateral
  personSpeed := Double.exact p.personSpeed
  creepSpeed := Double.exact p.creepSpeed
  standoff := Double.exact p.standoff
  mapTolerance := Double.exact p.mapTolerance
  blindWidth := Double.exact p.blindWidth

/-- A place in exact numbers. -/
def Point.exact (q : Point Float) : Point α :=
  ⟨Double.exact q.x, Double.exact q.y⟩

/-- A measured pose in exact numbers. -/
def Pose.exact (pose : Pose Float) : Pose α :=
  ⟨pose.position.exact, pose.heading.exact⟩

/-- A measured motion in exact numbers. -/
def Motion.exact (m : Motion Float) : Motion α :=
  ⟨Double.exact m.speed, Double.exact m.steering, Double.exact m.scanAge⟩

/-- The bounds of a stop in exact numbers. -/
def Stop.exact (s : Stop Float) : Stop α :=
  ⟨Double.exact s.forward, Double.exact s.backward, Double.exact s.left, Double.exact s.right,
    Double.exact s.slip, Double.exact s.time⟩

/-- A side of a region in exact numbers. -/
def Flank.exact (f : Flank Float) : Flank α :=
  ⟨Double.exact f.width, Double.exact f.wedge, Double.exact f.slope⟩

/-- A region in exact numbers. -/
def Region.exact (r : Region Float) : Region α :=
  ⟨Double.exact r.ahead, Double.exact r.behind, r.left.exact, r.right.exact⟩

/-- A command in exact numbers. -/
def exactCommand (c : Command Float) : Command α :=
  ⟨exact c.curvature, exact c.speed⟩

/-- A point of the vehicle's frame is within one side of a region. -/
def Flank.Holds (f : Flank α) (x y : α) : Prop :=
  y ≤ f.width ∧ y ≤ f.wedge + f.slope * x

/-- A point of the vehicle's frame is in a region. -/
def Region.Holds (r : Region α) (q : Point α) : Prop :=
  -r.behind ≤ q.x ∧ q.x ≤ r.ahead ∧ r.left.Holds q.x q.y ∧ r.right.Holds q.x (-q.y)

/-- Two points are at most `distance` apart. -/
def Within (a b : Point α) (distance : α) : Prop :=
  0 ≤ distance ∧ (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y) ≤ distance * distance

/-- The point that is `share` of the way from `a` to `b`, or beyond `b` for a share above 1. -/
def towards (a b : Point α) (share : α) : Point α :=
  ⟨a.x + share * (b.x - a.x), a.y + share * (b.y - a.y)⟩

/-- A point is on the line from `a` to `b`. -/
def OnSegment (q a b : Point α) : Prop :=
  ∃ share, 0 ≤ share ∧ share ≤ 1 ∧ q = towards a b share

/-- The ranges of the contract are those that `checkRanges` accepts. -/
def InRanges (p : Params Float) : Prop :=
  checkRanges p = .ok ()

end Fieldproof.Guard
