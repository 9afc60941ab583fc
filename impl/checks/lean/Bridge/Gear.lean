import Bridge.Scalar
import Fieldproof.Gear

namespace Bridge.Gear
open Fieldproof.Gear

variable {α : Type} [Scalar α]

instance : Defaults (Params α) := ⟨defaults⟩
instance : Get (Params α) := ⟨call (Params.mk (α := α))⟩
instance : Put (Params α) := ⟨fun p => put (p.band, p.standstillSpeed, p.holdSteps)⟩
@[inline] instance : Get Direction := ⟨Direction.ofNat <$> next Nat⟩
@[inline] instance : Get State := ⟨call State.mk⟩
@[inline] instance : Put (Output α) where
  put o := put (o.state.gear.ctorIdx, o.state.hold, o.speed, o.command.elim 0 (·.ctorIdx + 1))

def entries : List Entry := [
  entry "gear_params" fun α _ => checkParams (check (α := α)),
  entry "gear" fun α _ => withParams (step (α := α))]

end Bridge.Gear
