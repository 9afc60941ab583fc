import Fieldproof.Proofs.Guard.Values

/-!
# What the guard's numbers must bound

The guard computes in doubles and adds a slack, so that each result is at least its formula in exact
numbers without the slack. These predicates say just that. The proofs about rounding end in them,
and the proofs about the motion start from them.
-/
namespace Fieldproof.Guard
open Residual (Command)
variable {α : Type} [Exact α]

/-- The signs and the order of a contract's bounds on the motion, which `checkRanges` ensures. -/
structure Sane (p : Params α) : Prop where
  front : 0 ≤ p.front
  rear : 0 ≤ p.rear
  halfWidth : 0 ≤ p.halfWidth
  delay : 0 ≤ p.delay
  commandTimeout : 0 ≤ p.commandTimeout
  surge : 0 ≤ p.surge
  overspeed : 0 ≤ p.overspeed
  speedLag : 0 < p.speedLag
  finalBraking : 0 < p.finalBraking
  braking : p.finalBraking ≤ p.braking
  hardestBraking : 0 ≤ p.hardestBraking
  steeringRate : 0 ≤ p.steeringRate
  steeringOvershoot : 0 ≤ p.steeringOvershoot
  steeringGain : 0 ≤ p.steeringGain
  steeringOffset : 0 ≤ p.steeringOffset
  sideSlip : 0 ≤ p.sideSlip
  corneringSlip : 0 ≤ p.corneringSlip
  creepSpeed : 0 ≤ p.creepSpeed

/-- `travel` without its slack. -/
def exactTravel (p : Params α) (measured commanded scanAge : α) : α :=
  (startSpeed p measured + p.hardestBraking * scanAge) * scanAge +
    peakSpeed p measured commanded * reactionTime p commanded +
    brakingDistance p (peakSpeed p measured commanded)

/-- `sharpest` without its slack. -/
def exactSharpest (p : Params α) (measured commanded scanAge : α) : α :=
  p.steeringGain * max 0 (max (measured + p.steeringError + p.steeringRate * (scanAge + p.delay))
    commanded + p.steeringOvershoot) + p.steeringOffset

/-- The speed in either direction, from the scan on. -/
def fastest (p : Params α) (m : Motion α) (c : Command α) : α :=
  peakSpeed p (abs m.speed) (abs c.speed) + p.hardestBraking * m.scanAge

/-- Each bound of `s` is at least that of `stop p m c` without the slack. -/
structure Stop.Bounds (p : Params α) (m : Motion α) (c : Command α) (s : Stop α) : Prop where
  forward : exactTravel p m.speed c.speed m.scanAge ≤ s.forward
  backward : exactTravel p (-m.speed) (-c.speed) m.scanAge ≤ s.backward
  left : exactSharpest p m.steering c.curvature m.scanAge ≤ s.left
  right : exactSharpest p (-m.steering) (-c.curvature) m.scanAge ≤ s.right
  slip : p.sideSlip + p.corneringSlip * (fastest p m c * fastest p m c) *
    max (exactSharpest p m.steering c.curvature m.scanAge)
      (exactSharpest p (-m.steering) (-c.curvature) m.scanAge) ≤ s.slip
  time : p.scanDuration + m.scanAge + reactionTime p (abs c.speed) +
    brakingTime p (peakSpeed p (abs m.speed) (abs c.speed)) ≤ s.time

/-- `f` is at least `leftFlank p s` without the slack, where `away` is the slope of the other flank
and `turn` is the larger slope. -/
structure Flank.Bounds (p : Params α) (s : Stop α) (away turn : α) (f : Flank α) : Prop where
  slope : s.left * s.forward + s.right * s.backward ≤ f.slope
  width : p.halfWidth + drift s +
    (s.left * (s.forward * s.forward + s.backward * s.backward) / 2 +
      s.right * s.forward * s.backward) + max (p.front * f.slope) (p.rear * away) ≤ f.width
  wedge : (p.halfWidth + drift s) * (1 + cosineLoss * (turn * turn)) +
    (p.front + s.forward) * f.slope * (cosineLoss * (turn * turn)) +
    (p.rear + s.backward) * (f.slope + away) ≤ f.wedge

/-- The larger slope of a region's flanks. -/
def Region.turn (r : Region α) : α :=
  max r.left.slope r.right.slope

/-- Each side of `r` is at least that of the region of `s` without the slack and the standoff. -/
structure Region.Bounds (p : Params α) (s : Stop α) (r : Region α) : Prop where
  turn : r.turn ≤ maxTurn
  ahead : p.front + s.forward + (p.halfWidth + drift s) * r.turn ≤ r.ahead
  behind : p.rear + s.backward + (p.halfWidth + drift s) * r.turn ≤ r.behind
  left : r.left.Bounds p s r.right.slope r.turn
  right : r.right.Bounds p (mirrored s) r.left.slope r.turn

end Fieldproof.Guard
