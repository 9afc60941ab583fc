import Bridge.Residual
import Bridge.Shield
import Fieldproof.Action

namespace Bridge.Action
open Fieldproof.Action

variable {α : Type} [Scalar α]

@[inline] instance : Get (Normalised α) := ⟨call (Normalised.mk (α := α))⟩
@[inline] instance : Put (Normalised α) := ⟨fun a => put (a.curvature, a.speed)⟩

def entries : List Entry := [
  entry "to_command" fun α _ => withParams (toCommand (α := α)),
  entry "to_action" fun α _ => withParams (toAction (α := α)),
  entry "actuator_clip" fun α _ => withParams (clip (α := α))]

end Bridge.Action
