import Bridge.Scalar
import Fieldproof.Residual

namespace Bridge.Residual
open Fieldproof.Residual

variable {α : Type} [Scalar α]

instance : Defaults (Params α) := ⟨defaults⟩
instance : Get (Params α) := ⟨call (Params.mk (α := α))⟩
instance : Put (Params α) :=
  ⟨fun p => put (p.curvatureRange, p.speedRange, p.speedShare, p.standstillSpeed)⟩
@[inline] instance : Get (Input α) := ⟨call (Input.mk (α := α))⟩
@[inline] instance : Get (Command α) := ⟨call (Command.mk (α := α))⟩
@[inline] instance : Put (Command α) := ⟨fun c => put (c.curvature, c.speed)⟩

def entries : List Entry := [
  entry "residual_params" fun α _ => checkParams (check (α := α)),
  entry "residual" fun α _ => withParams (residualCommand (α := α))]

end Bridge.Residual
