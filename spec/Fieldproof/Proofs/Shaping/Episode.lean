import Fieldproof.Proofs.Shaping.Returns

/-! # Episodes, and their returns with and without shaping -/
namespace Fieldproof.Shaping

/-- An episode of `length` steps. Step `i` earns `reward i` before shaping and takes the furthest
progress from `progress i` to `progress (i + 1)`. -/
structure Episode (α : Type) where
  length : Nat
  reward : Nat → α
  progress : Nat → α
  terminates : Nat → Bool

variable {α : Type}

/-- No step terminates the episode: it was cut off, and the vehicle could have gone on. -/
abbrev Episode.Truncated (e : Episode α) : Prop :=
  ∀ i < e.length, e.terminates i = false

/-- The episode has a last step, which terminates it, and no earlier step does. -/
abbrev Episode.Terminated (e : Episode α) : Prop :=
  0 < e.length ∧ ∀ i < e.length, (e.terminates i = true ↔ i + 1 = e.length)

/-- The same episode with its last step handled as a termination, so that the potential after it
counts as 0. This is the wrong way to handle a truncation. -/
def Episode.asTerminated (e : Episode α) : Episode α :=
  { e with terminates := fun i => i + 1 == e.length }

variable [Exact α]

/-- The discounted return without shaping, where the last state is worth `final`. -/
def plainReturn (p : Params α) (e : Episode α) (final : α) : α :=
  discountedReturn p.discount e.reward e.length final

/-- The discounted return with the model's shaping term added to each step, where the last state is
worth `final`. -/
def shapedReturn (p : Params α) (t : Table α) (e : Episode α) (final : α) : α :=
  discountedReturn p.discount
    (fun i => e.reward i + shapingStep p t (e.progress i) (e.progress (i + 1)) (e.terminates i))
    e.length final

/-- What an exact critic of the shaped task gives for the last state, if that state is worth `value`
without shaping. -/
def shapedBootstrap (p : Params α) (t : Table α) (e : Episode α) (value : α) : α :=
  value - potential p t (e.progress e.length)

theorem shapedReturn_of_truncated (p : Params α) (t : Table α) {e : Episode α} (h : e.Truncated)
    (final : α) :
    shapedReturn p t e final =
      plainReturn p e (final + potential p t (e.progress e.length)) -
        potential p t (e.progress 0) :=
  discountedReturn_telescope (Φ := fun i => potential p t (e.progress i)) fun i hi => by
    simp [shapingStep, h i hi]

theorem shapedReturn_of_terminated (p : Params α) (t : Table α) {e : Episode α} (h : e.Terminated) :
    shapedReturn p t e 0 = plainReturn p e 0 - potential p t (e.progress 0) := by
  rw [shapedReturn, plainReturn, discountedReturn_telescope (reward := e.reward)
    (Φ := fun i => if i = e.length then 0 else potential p t (e.progress i))]
  · rw [if_pos rfl, if_neg (Nat.ne_of_lt h.1), Lean.Grind.Semiring.add_zero]
  · intro i hi
    simp [shapingStep, h.2 i hi, Nat.ne_of_lt hi]

end Fieldproof.Shaping
