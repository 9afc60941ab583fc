/-!
# The wire between Rust and Lean

Each value travels as doubles. A count is its value, a flag is 0 or 1, a choice is its index, a
list is its length and then its items, and a structure is its fields in order.
-/
namespace Bridge

/-- Reads from a position in a request. Past the end it reads zeros. -/
abbrev Read := ReaderT FloatArray (StateM Nat)

class Get (β : Type) where
  get : Read β

class Put (β : Type) where
  put : β → FloatArray → FloatArray

export Put (put)

@[inline] def next (β : Type) [Get β] : Read β := Get.get

-- Lean may parse a literal inside a branch on each call, so these are never inlined.
@[noinline] def no : Float := 0.0
@[noinline] def yes : Float := 1.0

@[inline] instance : Get Float := ⟨fun wire position => (wire.get! position, position + 1)⟩
@[inline] instance : Put Float := ⟨fun value wire => wire.push value⟩
@[inline] instance : Get Float.Model := ⟨Float.toModel <$> next Float⟩
@[inline] instance : Put Float.Model := ⟨fun value => put (Float.ofModel value)⟩
@[inline] instance : Get Nat := ⟨(·.toUInt64.toNat) <$> next Float⟩
@[inline] instance : Put Nat := ⟨fun value => put value.toUInt64.toFloat⟩
@[inline] instance : Get Bool := ⟨(· == yes) <$> next Float⟩
@[inline] instance : Put Bool := ⟨fun value => put (if value then yes else no)⟩
@[inline] instance : Put Unit := ⟨fun _ wire => wire⟩

variable {β γ φ : Type}

/-- A length. The cap keeps a misread one from filling the memory. -/
@[inline] def length : Read Nat := do
  return Nat.min (← next Nat) (← read).size

@[specialize] def getItems [Get β] (items : Array β) : Nat → Read (Array β)
  | 0 => return items
  | count + 1 => do getItems (items.push (← next β)) count

@[inline] instance [Get β] : Get (Array β) where
  get := do
    let count ← length
    getItems (.emptyWithCapacity count) count

@[inline] instance [Get β] : Get (List β) := ⟨Array.toList <$> next (Array β)⟩

@[inline] instance [Put β] : Put (List β) :=
  ⟨fun items wire => items.foldl (fun wire item => put item wire) (put items.length wire)⟩

@[inline] instance [Put β] [Put γ] : Put (β × γ) := ⟨fun (a, b) wire => put b (put a wire)⟩

/-- Calls a function, or a constructor, with as many arguments from the wire as it takes. -/
class Call (φ : Type) (β : outParam Type) where
  call : φ → Read β

export Call (call)

@[inline] instance (priority := low) : Call β β := ⟨pure⟩
@[inline] instance [Get γ] [Call φ β] : Call (γ → φ) β := ⟨fun f => do call (f (← next γ))⟩

end Bridge
