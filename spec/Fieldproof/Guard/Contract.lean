import Fieldproof.Number

/-!
# The contract

What the guard assumes of a vehicle, as bounds on its rates and errors, and the limits that it
holds. `Proofs/Guard/Vehicle.lean` says what each bound means for the motion. Units are metres,
seconds and radians; lengths count from the rear axle, and left is positive.
-/
namespace Fieldproof.Guard

/-- The contract of a vehicle, and from `maxSpeed` on the limits of its guard. -/
structure Params (α : Type) where
  front : α
  rear : α
  halfWidth : α
  scanOrigin : α
  delay : α
  commandTimeout : α
  topSpeed : α
  surge : α
  overspeed : α
  speedLag : α
  braking : α
  finalBraking : α
  hardestBraking : α
  steeringRate : α
  steeringOvershoot : α
  steeringGain : α
  steeringOffset : α
  sideSlip : α
  corneringSlip : α
  positionError : α
  headingError : α
  speedError : α
  steeringError : α
  rangeError : α
  beams : Nat
  beamSpread : α
  smallestThing : α
  sight : α
  personSight : α
  maxScanAge : α
  scanDuration : α
  maxSpeed : α
  maxLateral : α
  personSpeed : α
  creepSpeed : α
  standoff : α
  mapTolerance : α
  blindWidth : α

variable {α : Type} [Number α]

/-- The contract that follows from the default vehicle, on wet soil and with its full spread. -/
def defaults : Params α where
  front := 3.42
  rear := 0.5
  halfWidth := 0.8
  scanOrigin := 2.5
  delay := 0.029
  commandTimeout := 0.2
  topSpeed := 18.0
  surge := 0.051
  overspeed := 0.02
  speedLag := 0.48
  braking := 2.55
  finalBraking := 0.5
  hardestBraking := 10.0
  steeringRate := 0.106
  steeringOvershoot := 0.01
  steeringGain := 1.04
  steeringOffset := 0.002
  sideSlip := 0.03
  corneringSlip := 0.025
  positionError := 0.099
  headingError := 0.013
  speedError := 0.07
  steeringError := 0.001
  rangeError := 0.07
  beams := 360
  beamSpread := 0.027
  smallestThing := 0.1
  sight := 11.388
  personSight := 29.814
  maxScanAge := 0.3
  scanDuration := 0.0
  maxSpeed := 6.0
  maxLateral := 3.0
  personSpeed := 2.5
  creepSpeed := 0.3
  standoff := 0.1
  mapTolerance := 0.243
  blindWidth := 1.1

/-- `x` is from `lo` to `hi`, which a NaN is not. -/
@[inline] def between (x lo hi : α) : Bool :=
  lo ≤ x && x ≤ hi

/-- Accepts the bounds for which the guard's rounding errors are proved to stay below its slack. -/
@[inline] def checkRanges (p : Params α) : Except String Unit := do
  require (between p.front zero 20.0) "front must be from 0 to 20"
  require (between p.rear zero 20.0) "rear must be from 0 to 20"
  require (between p.halfWidth zero 10.0) "half_width must be from 0 to 10"
  require (between p.scanOrigin (-p.rear) p.front) "scan_origin must be within the body"
  require (between p.delay zero one) "delay must be from 0 to 1"
  require (between p.commandTimeout zero two) "command_timeout must be from 0 to 2"
  require (between p.topSpeed zero 50.0) "top_speed must be from 0 to 50"
  require (between p.surge zero 5.0) "surge must be from 0 to 5"
  require (between p.overspeed zero one) "overspeed must be from 0 to 1"
  require (between p.speedLag 0.01 10.0) "speed_lag must be from 0.01 to 10"
  require (between p.braking 0.1 20.0) "braking must be from 0.1 to 20"
  require (between p.finalBraking 0.1 p.braking) "final_braking must be from 0.1 to the braking"
  require (between p.hardestBraking zero 20.0) "hardest_braking must be from 0 to 20"
  require (between p.steeringRate zero 100.0) "steering_rate must be from 0 to 100"
  require (between p.steeringOvershoot zero 4.0) "steering_overshoot must be from 0 to 4"
  require (between p.steeringGain zero two) "steering_gain must be from 0 to 2"
  require (between p.steeringOffset zero one) "steering_offset must be from 0 to 1"
  require (between p.sideSlip zero 0.4) "side_slip must be from 0 to 0.4"
  require (between p.corneringSlip zero one) "cornering_slip must be from 0 to 1"
  require (between p.positionError zero 5.0) "position_error must be from 0 to 5"
  require (between p.headingError zero 0.25) "heading_error must be from 0 to 0.25"
  require (between p.speedError zero one) "speed_error must be from 0 to 1"
  require (between p.steeringError zero one) "steering_error must be from 0 to 1"
  require (between p.rangeError zero two) "range_error must be from 0 to 2"
  require (0 < p.beams) "beams must be above 0"
  require (between p.beamSpread zero 0.5) "beam_spread must be from 0 to 0.5"
  require (between p.smallestThing zero 5.0) "smallest_thing must be from 0 to 5"
  require (between p.sight zero 300.0) "sight must be from 0 to 300"
  require (between p.personSight zero 300.0) "person_sight must be from 0 to 300"
  require (between p.maxScanAge zero 5.0) "max_scan_age must be from 0 to 5"
  require (between p.scanDuration zero one) "scan_duration must be from 0 to 1"
  require (between p.maxSpeed 0.1 50.0) "max_speed must be from 0.1 to 50"
  require (between p.maxLateral 0.1 20.0) "max_lateral must be from 0.1 to 20"
  require (between p.personSpeed zero 20.0) "person_speed must be from 0 to 20"
  require (between p.creepSpeed zero two) "creep_speed must be from 0 to 2"
  require (between p.standoff zero 5.0) "standoff must be from 0 to 5"
  require (between p.mapTolerance zero 5.0) "map_tolerance must be from 0 to 5"
  require (between p.blindWidth zero 20.0) "blind_width must be from 0 to 20"
  require (p.braking ≤ p.hardestBraking) "hardest_braking must not be below the braking"

/-- What each computed bound adds, so that it holds in spite of rounding. -/
@[noinline] def slack : α := 1e-5

end Fieldproof.Guard
