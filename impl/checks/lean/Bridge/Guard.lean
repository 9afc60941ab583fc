import Bridge.Residual
import Fieldproof.Guard

namespace Bridge.Guard
open Fieldproof.Guard

variable {α : Type} [Scalar α]

-- The contract has more fields than the default limit lets an instance take.
set_option synthInstance.maxSize 512

instance : Defaults (Params α) := ⟨defaults⟩
instance : Get (Params α) := ⟨call (Params.mk (α := α))⟩
instance : Put (Params α) where
  put p := put (p.front, p.rear, p.halfWidth, p.scanOrigin, p.delay, p.commandTimeout, p.topSpeed,
    p.surge, p.overspeed, p.speedLag, p.braking, p.finalBraking, p.hardestBraking, p.steeringRate,
    p.steeringOvershoot, p.steeringGain, p.steeringOffset, p.sideSlip, p.corneringSlip,
    p.positionError, p.headingError, p.speedError, p.steeringError, p.rangeError, p.beams,
    p.beamSpread, p.smallestThing, p.sight, p.personSight, p.maxScanAge, p.scanDuration, p.maxSpeed,
    p.maxLateral, p.personSpeed, p.creepSpeed, p.standoff, p.mapTolerance, p.blindWidth)
@[inline] instance : Get (Point α) := ⟨call (Point.mk (α := α))⟩
@[inline] instance : Get (Pose α) := ⟨call (Pose.mk (α := α))⟩
@[inline] instance : Get (Motion α) := ⟨call (Motion.mk (α := α))⟩
@[inline] instance : Get (Beam α) := ⟨call (Beam.mk (α := α))⟩
@[inline] instance : Get (Scan α) := ⟨call (Scan.mk (α := α))⟩
@[inline] instance : Get (Wall α) := ⟨call (Wall.mk (α := α))⟩
@[inline] instance : Get (Surroundings α) := ⟨call (Surroundings.mk (α := α))⟩
@[inline] instance : Get (Input α) := ⟨call (Input.mk (α := α))⟩
@[inline] instance : Get (State α) := ⟨call (State.mk (α := α))⟩
@[inline] instance : Put (Stop α) :=
  ⟨fun s => put (s.forward, s.backward, s.left, s.right, s.slip, s.time)⟩
@[inline] instance : Put (Flank α) := ⟨fun f => put (f.width, f.wedge, f.slope)⟩
@[inline] instance : Put (Region α) := ⟨fun r => put (r.ahead, r.behind, r.left, r.right)⟩
@[inline] instance : Put (State α) := ⟨fun s => put (s.curvature, s.creeping)⟩
@[inline] instance : Put (Output α) :=
  ⟨fun o => put (o.state, o.command, o.broken.elim 0 (·.ctorIdx + 1))⟩

def entries : List Entry := [
  entry "guard_params" fun α _ => checkParams (check (α := α)),
  entry "stop_region" fun α _ => withParams fun p (m : Motion α) c =>
    let bounds := stop p m c
    (bounds, bounded bounds, region p bounds c.speed),
  entry "guard" fun α _ => withParams (step (α := α))]

end Bridge.Guard
