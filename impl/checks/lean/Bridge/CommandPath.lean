import Bridge.Residual
import Fieldproof.CommandPath

namespace Bridge.CommandPath
open Fieldproof.CommandPath

variable {α : Type} [Scalar α]

@[inline] instance : Get (Stamped α) := ⟨call (Stamped.mk (α := α))⟩
@[inline] instance : Put (Stamped α) := ⟨fun s => put (s.due, s.command)⟩
@[inline] instance : Put (Applied α) := ⟨fun a => put (a.command, a.engaged)⟩

/-- A case may list any commands as its queue. They join an empty one, in their order. -/
@[inline] instance : Get (State α) :=
  ⟨call fun (queue : List (Stamped α)) => State.mk (queue.foldl enqueue [])⟩

@[inline] instance : Put (Output α) where
  put o := put (o.state.queue, o.state.command, o.state.ticksLeft, o.applied)

def entries : List Entry := [
  entry "resend" fun α _ => plain (resend (α := α)),
  entry "command_path" fun α _ => plain (controlStep (α := α))]

end Bridge.CommandPath
