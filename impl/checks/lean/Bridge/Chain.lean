import Bridge.Action
import Bridge.Gear
import Bridge.Guard
import Bridge.LaunchHold
import Fieldproof.Chain

namespace Bridge.Chain
open Fieldproof Fieldproof.Chain
open Monitor (Breach Reading Span)

variable {α : Type} [Scalar α]

/-- A choice whose first word is "none". -/
@[inline] def optional {β : Type} (ofNat : Nat → β) : Read (Option β) := do
  let index ← next Nat
  return if index = 0 then none else some (ofNat (index - 1))

instance : Get (Option Breach) := ⟨optional Breach.ofNat⟩
instance : Get (Option Gear.Direction) := ⟨optional Gear.Direction.ofNat⟩
@[inline] instance : Get (Reading α) := ⟨call (Reading.mk (α := α))⟩
@[inline] instance : Get (Span α) := ⟨call (Span.mk (α := α))⟩
@[inline] instance : Get (Monitor.State α) := ⟨call (Monitor.State.mk (α := α))⟩
@[inline] instance : Put (Guard.Point α) := ⟨fun q => put (q.x, q.y)⟩
@[inline] instance : Put (Reading α) :=
  ⟨fun r => put (r.time, r.pose.position, r.pose.heading, r.speed, r.steering)⟩
@[inline] instance : Put (Span α) := ⟨fun s => put (s.speed, s.low, s.high)⟩
@[inline] instance : Put (Monitor.State α) :=
  ⟨fun s => put (s.truth, s.older, s.newer, s.age, s.breach.elim 0 (·.ctorIdx + 1))⟩

instance : Defaults (Params α) := ⟨defaults⟩
instance : Get (Params α) := ⟨call (Params.mk (α := α))⟩
instance : Put (Params α) := ⟨fun p => put (p.residual, p.launchHold, p.shield, p.gear, p.guard)⟩

/-- Each kind of proposal has all three numbers on the wire, and ignores those that it lacks. -/
def proposal (kind : Nat) (curvature speed gain : α) : Proposal α :=
  match kind with
  | 0 => .residual ⟨curvature, speed⟩ gain
  | 1 => .command ⟨curvature, speed⟩
  | _ => .stop

@[inline] instance : Get (Proposal α) := ⟨call (proposal (α := α))⟩
@[inline] instance : Get (Path α) := ⟨call (Path.mk (α := α))⟩
@[inline] instance : Get (Request α) := ⟨call (Request.mk (α := α))⟩
@[inline] instance : Get (Input α) := ⟨call (Input.mk (α := α))⟩
@[inline] instance : Get (State α) := ⟨call (State.mk (α := α))⟩
@[inline] instance : Put (State α) where
  put s := put (s.heldSteps, s.gear.gear.ctorIdx, s.gear.hold, s.guard, s.monitor, s.last, s.running)
@[inline] instance : Put (Output α) where
  put o := put (o.state, o.command, o.fault.elim 0 (·.ctorIdx + 1), o.broken.elim 0 (·.ctorIdx + 1),
    o.shielded.geared.command.elim 0 (·.ctorIdx + 1), o.shielded.safe, o.shielded.capped)

def entries : List Entry := [
  entry "monitor" fun α _ => withParams fun p (s : Monitor.State α) before now trusted stands c =>
    Monitor.record p (Monitor.observe p s before now trusted stands) c,
  entry "chain_params" fun α _ => checkParams (check (α := α)),
  entry "chain_start" fun α _ => withParams (start (α := α)),
  entry "chain" fun α _ => withParams fun p s (i : Input α) =>
    let output := step p s i
    (output, (aim p i.request.path output.shielded.proposed).2)]

end Bridge.Chain
