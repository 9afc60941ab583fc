import Bridge.Scalar
import Fieldproof.Shield

namespace Bridge.Shield
open Fieldproof Fieldproof.Shield

variable {α : Type} [Scalar α]

instance : Defaults (Params α) := ⟨defaults⟩
instance : Get (Params α) := ⟨call (Params.mk (α := α))⟩
instance : Put (Params α) where
  put p := put (p.maxCurvature, p.minSpeed, p.maxSpeed, p.vehicleMargin, p.fenceMargin,
    p.lateralAcceleration, p.obstacleMargin, p.latency, p.brakeDeceleration, p.envelopeDeceleration)
@[inline] instance : Get (Input α) := ⟨call (Input.mk (α := α))⟩
@[inline] instance : Put (Output α) := ⟨fun o => put (o.curvature, o.speed, o.intervened, o.violated)⟩

def entries : List Entry := [
  entry "shield_params" fun α _ => checkParams (check (α := α)),
  entry "fence" fun α _ => withParams (fence (α := α)),
  entry "corner_cap" fun α _ => withParams fun p (curvature baseSpeed speedCap : α) =>
    cornerCap p ⟨zero, zero, zero, baseSpeed, zero, zero, zero, zero, speedCap, zero⟩ curvature,
  entry "stop_distance" fun α _ => withParams (stopDistance (α := α)),
  entry "stop_cap" fun α _ => withParams (stopCap (α := α)),
  entry "shield_curvature" fun α _ => withParams
    fun p (curvature baseCurvature baseSpeed crossTrack left right direction : α) =>
      shieldCurvature p
        ⟨curvature, zero, baseCurvature, baseSpeed, crossTrack, left, right, direction, zero, zero⟩,
  entry "shield" fun α _ => withParams (shield (α := α)),
  entry "envelope" fun α _ => withParams (envelope (α := α))]

end Bridge.Shield
