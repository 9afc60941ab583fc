import Bridge.Scalar
import Fieldproof.Shaping

namespace Bridge.Shaping
open Fieldproof.Shaping

variable {α : Type} [Scalar α]

instance : Defaults (Params α) := ⟨defaults⟩
instance : Get (Params α) := ⟨call (Params.mk (α := α))⟩
instance : Put (Params α) := ⟨fun p => put (p.costPerStep, p.discount, p.controlStep, p.minSpeed)⟩

def entries : List Entry := [
  entry "shaping_params" fun α _ => checkParams (check (α := α)),
  entry "cost_to_go" fun α _ => withParams (costToGo (α := α)),
  entry "potential" fun α _ => withParams fun p arcs steps (progress : α) =>
    (table arcs steps).map fun t => (remaining t progress, potential p t progress),
  entry "shaping" fun α _ => withParams fun p arcs steps (before after : α) terminated =>
    table arcs steps >>= (shaping p · before after terminated)]

end Bridge.Shaping
