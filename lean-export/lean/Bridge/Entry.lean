import Bridge.Wire

/-!
# Entry points

A request is a run of groups. A group is the parameters that differ from the model's own defaults,
as a list of index and value, then a count of cases, then those cases. The reply has 1 and the
output for each answer, and 0 for each refusal, followed by its reason if the caller asked for it.
-/
namespace Bridge

/-- Answers a request. An empty reply means that the request did not have the expected fields. -/
abbrev Handler := (explain : Bool) → (request : FloatArray) → FloatArray

/-- A checked function, on the processor's doubles and on those in software. -/
structure Entry where
  name : String
  hardware : Handler
  software : Handler

/-- A result, which may be a refusal. -/
class Reply (β : Type) where
  reply : (explain : Bool) → β → FloatArray → FloatArray

variable {π φ β : Type}

@[inline] instance (priority := low) [Put β] : Reply β := ⟨fun _ value => put (true, value)⟩

def putReason (reason : String) : FloatArray → FloatArray :=
  put (reason.toList.map Char.toNat)

@[inline] instance [Put β] : Reply (Except String β) where
  reply explain result wire := match result with
    | .ok value => put (true, value) wire
    | .error reason => if explain then putReason reason (put false wire) else put false wire

/-- Parameters that have defaults in the model. -/
class Defaults (π : Type) where
  defaults : π

/-- Parameters as the defaults with some fields replaced. -/
structure Overridden (π : Type) where
  params : π

@[specialize] def override [Get π] [Put π] (defaults : π) (count : Nat) : Read π := do
  let mut fields := put defaults .empty
  for _ in [:count] do
    fields := fields.set! (← next Nat) (← next Float)
  return (next π fields 0).1

@[inline] instance [Defaults π] [Get π] [Put π] : Get (Overridden π) where
  get := do
    let count ← length
    if count = 0 then return ⟨Defaults.defaults⟩ else return ⟨← override Defaults.defaults count⟩

@[specialize] def answerCases (answer : FloatArray → Read FloatArray) (wire : FloatArray) :
    (count : Nat) → Read FloatArray
  | 0 => return wire
  | count + 1 => do answerCases answer (← answer wire) count

@[specialize] def answerGroups (group : FloatArray → Read FloatArray) (request wire : FloatArray)
    (position : Nat) : (fuel : Nat) → FloatArray
  | 0 => .empty
  | fuel + 1 =>
    if position = request.size then wire
    else
      let (wire, position) := group wire request position
      answerGroups group request wire position fuel

@[inline] def serve [Call φ β] [Reply β] (params : Read π) (function : π → φ) : Handler :=
  fun explain request =>
    let group (wire : FloatArray) : Read FloatArray := do
      let params ← params
      let answer (wire : FloatArray) : Read FloatArray := do
        return Reply.reply explain (← call (function params)) wire
      answerCases answer wire (← length)
    answerGroups group request (.emptyWithCapacity request.size) 0 request.size

/-- Serves a function whose first argument is the parameters of its model. -/
@[inline] def withParams [Get (Overridden π)] [Call φ β] [Reply β] (function : π → φ) : Handler :=
  serve (Overridden.params <$> next (Overridden π)) function

/-- Serves a function without parameters. -/
@[inline] def plain [Call φ β] [Reply β] (function : φ) : Handler :=
  serve length fun _ => function

/-- Serves the check of a model's parameters. It answers with all of them, defaults included. -/
@[inline] def checkParams [Get (Overridden π)] [Put π] (check : π → Except String Unit) : Handler :=
  plain fun (given : Overridden π) => (fun _ => given.params) <$> check given.params

end Bridge
