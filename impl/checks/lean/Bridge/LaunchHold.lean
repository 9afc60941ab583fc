import Bridge.Scalar
import Fieldproof.LaunchHold

namespace Bridge.LaunchHold
open Fieldproof.LaunchHold

variable {α : Type} [Scalar α]

instance : Defaults (Params α) := ⟨defaults⟩
instance : Get (Params α) := ⟨call (Params.mk (α := α))⟩
instance : Put (Params α) :=
  ⟨fun p => put (p.curvatureTolerance, p.standstillSpeed, p.rearmSpeed, p.maxSteps)⟩
@[inline] instance : Get (Input α) := ⟨call (Input.mk (α := α))⟩
@[inline] instance : Put (Output α) := ⟨fun o => put (o.heldSteps, o.speed, o.holding)⟩

def entries : List Entry := [
  entry "launch_hold_params" fun α _ => checkParams (check (α := α)),
  entry "launch_hold" fun α _ => withParams (step (α := α))]

end Bridge.LaunchHold
