import Fieldproof.Guard.Contract
import Fieldproof.Residual

/-!
# One more step, and a stop

Bounds on what a vehicle within the contract does from the time of its scan, if it gets one more
command and after that only stops with the same curvature.
-/
namespace Fieldproof.Guard
open Residual (Command)

/-- The measured speed and steering, and the time since the scan was taken. -/
structure Motion (α : Type) where
  speed : α
  steering : α
  scanAge : α

/-- The most that the vehicle does until it stands. No bound is negative. -/
structure Stop (α : Type) where
  /-- The distance that it drives forwards in all. -/
  forward : α
  /-- The same backwards. -/
  backward : α
  /-- The curvature of its track to the left. -/
  left : α
  /-- The same to the right. -/
  right : α
  /-- How far it slides sideways for each metre. -/
  slip : α
  /-- The time from the first beam of the scan until it is down to the creep. -/
  time : α

variable {α : Type} [Number α]

/-- The speed in one direction until a new command arrives. `measured` counts in that direction. -/
@[inline] def startSpeed (p : Params α) (measured : α) : α :=
  max zero (measured + p.speedError) + p.surge

/-- The speed in one direction from now on. `commanded` counts in that direction too. -/
@[inline] def peakSpeed (p : Params α) (measured commanded : α) : α :=
  if zero < commanded then max (startSpeed p measured) (commanded + p.overspeed)
  else startSpeed p measured

/-- The time until the brakes work against a direction. -/
@[inline] def reactionTime (p : Params α) (commanded : α) : α :=
  if zero < commanded then p.delay + p.commandTimeout else p.delay

/-- The distance from `speed` to rest: at full braking until the lag asks for less, and never with
less than the final braking. -/
@[inline] def brakingDistance (p : Params α) (speed : α) : α :=
  let excess := max zero (speed - p.braking * p.speedLag)
  min (speed * speed / (two * p.finalBraking))
    (p.speedLag * speed + excess * excess / (two * p.braking))

/-- The lag is not counted on below this speed, so that no ratio of speeds is huge. -/
@[noinline] def leastLagSpeed : α := 0.05

/-- A Padé bound from above on the logarithm of `x`, for `x` from 1 on. -/
@[inline] def logBound (x : α) : α :=
  (x - one) * (x + one + two + two) / (two * (two * x + one))

/-- The time from `speed` to the creep: at full braking, then by the lag, then at the final
braking. -/
@[inline] def brakingTime (p : Params α) (speed : α) : α :=
  let low := max (max p.creepSpeed leastLagSpeed) (p.finalBraking * p.speedLag)
  let high := max low (p.braking * p.speedLag)
  max zero (speed - high) / p.braking +
    p.speedLag * logBound (max low (min speed high) / low) +
    max zero (min speed low - p.creepSpeed) / p.finalBraking

/-- The distance in one direction: since the scan, until the brakes work, and under them. -/
@[inline] def travel (p : Params α) (measured commanded scanAge : α) : α :=
  let peak := peakSpeed p measured commanded
  (startSpeed p measured + p.hardestBraking * scanAge) * scanAge +
    peak * reactionTime p commanded + brakingDistance p peak + slack

/-- The curvature of the track to one side. `measured` and `commanded` count towards that side. -/
@[inline] def sharpest (p : Params α) (measured commanded scanAge : α) : α :=
  let steering := measured + p.steeringError + p.steeringRate * (scanAge + p.delay)
  p.steeringGain * max zero (max steering commanded + p.steeringOvershoot) +
    p.steeringOffset + slack

/-- The bounds for one command. -/
@[inline] def stop (p : Params α) (m : Motion α) (c : Command α) : Stop α :=
  let left := sharpest p m.steering c.curvature m.scanAge
  let right := sharpest p (-m.steering) (-c.curvature) m.scanAge
  let peak := peakSpeed p (abs m.speed) (abs c.speed)
  let fastest := peak + p.hardestBraking * m.scanAge
  { forward := travel p m.speed c.speed m.scanAge
    backward := travel p (-m.speed) (-c.speed) m.scanAge
    left, right
    slip := p.sideSlip + p.corneringSlip * (fastest * fastest) * max left right + slack
    time := p.scanDuration + m.scanAge + reactionTime p (abs c.speed) + brakingTime p peak + slack }

end Fieldproof.Guard
