import Bridge.Shield
import Fieldproof.Chunk

namespace Bridge.Chunk
open Fieldproof.Chunk

variable {α : Type} [Scalar α]

@[inline] instance : Get (Station α) := ⟨call (Station.mk (α := α))⟩
@[inline] instance : Get (Ground α) := ⟨call (Ground.mk (α := α))⟩
@[inline] instance : Get (Vehicle α) := ⟨call (Vehicle.mk (α := α))⟩
@[inline] instance : Get (Input α) := ⟨call (Input.mk (α := α))⟩
@[inline] instance : Put (Breach α) :=
  ⟨fun ⟨rule, index, b⟩ => put (rule.ctorIdx, index, b.quantity.ctorIdx, b.value, b.limit)⟩

def entries : List Entry := [
  entry "chunk" fun α _ => withParams fun p (i : Input α) => (firstBreach p i).toList]

end Bridge.Chunk
