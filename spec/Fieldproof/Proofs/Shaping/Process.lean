import Fieldproof.Proofs.Shaping.Distribution

/-!
# Finite decision processes

Values are defined by the equations that they solve. `Bellman.lean` and `Optimal.lean` show that for
a discount below 1 each has exactly one solution.
-/
namespace Fieldproof.Shaping

/-- Finitely many states and actions, the states that end an episode, and the chances of the next
state after each action. -/
structure World (α : Type) [Exact α] (S A : Type) where
  states : List S
  actions : List A
  allStates : ∀ s, s ∈ states
  allActions : ∀ a, a ∈ actions
  terminal : S → Bool
  next : S → A → Distribution α S

/-- A world with a reward for each move, and the furthest progress of each state. -/
structure Process (α : Type) [Exact α] (S A : Type) extends World α S A where
  reward : S → A → S → α
  progress : S → α

/-- A stationary policy: the chances of the actions in each state. -/
abbrev Policy (α : Type) [Exact α] (S A : Type) :=
  S → Distribution α A

variable {α S A : Type} [Exact α]

/-- The expected reward of an action and the discounted value of the state that it leads to.
Nothing is earned in a terminal state. -/
def lookAhead (γ : α) (m : Process α S A) (V : S → α) (s : S) (a : A) : α :=
  if m.terminal s then 0 else (m.next s a).mean fun next => m.reward s a next + γ * V next

/-- `V` solves the Bellman equations of the policy. -/
def IsValue (γ : α) (m : Process α S A) (π : Policy α S A) (V : S → α) : Prop :=
  ∀ s, V s = (π s).mean (lookAhead γ m V s)

/-- The expected discounted return of a policy from each state: the solution of its Bellman
equations. There is exactly one, by `exists_isValue` and `IsValue.value_eq`. -/
noncomputable def value (γ : α) (m : Process α S A) (π : Policy α S A) : S → α :=
  @Classical.epsilon _ ⟨fun _ => 0⟩ (IsValue γ m π)

/-- How much more an action is worth than the policy's own choice, if the policy drives on. -/
noncomputable def advantage (γ : α) (m : Process α S A) (π : Policy α S A) (s : S) (a : A) : α :=
  lookAhead γ m (value γ m π) s a - value γ m π s

/-- What training maximises: the expected value of the state in which an episode starts. -/
noncomputable def objective (γ : α) (m : Process α S A) (start : Distribution α S)
    (π : Policy α S A) : α :=
  start.mean (value γ m π)

/-- No stationary policy has a higher value than `π` in any state. -/
def IsOptimal (γ : α) (m : Process α S A) (π : Policy α S A) : Prop :=
  ∀ other s, value γ m other s ≤ value γ m π s

/-- The value of an action if an optimal policy drives on. There is such a policy, by
`exists_isOptimal`, and which one does not matter, by `IsOptimal.optQ_eq`. -/
noncomputable def optQ (γ : α) (m : Process α S A) (s : S) (a : A) : α :=
  lookAhead γ m (value γ m (@Classical.epsilon _ ⟨fun _ => .certain a⟩ (IsOptimal γ m))) s a

/-- The process with the model's shaping term added to each reward. -/
def shape (p : Params α) (t : Table α) (m : Process α S A) : Process α S A :=
  { m with
    reward := fun s a next =>
      m.reward s a next + shapingStep p t (m.progress s) (m.progress next) (m.terminal next) }

/-- The model's potential at the progress of a state, and 0 in a terminal state. -/
def statePotential (p : Params α) (t : Table α) (m : Process α S A) (s : S) : α :=
  if m.terminal s then 0 else potential p t (m.progress s)

/-- A state together with the state of the episode that lay furthest along the path. Keeping that
state, and not its arc length, keeps the process finite. -/
structure Augmented (S : Type) where
  now : S
  furthest : S

/-- The augmented state after a move to `next`. -/
def Augmented.moveTo (position : S → α) (s : Augmented S) (next : S) : Augmented S :=
  ⟨next, if position s.furthest < position next then next else s.furthest⟩

/-- The process that also remembers the furthest `position` of the episode, which is its progress.
Its rewards may read that too. -/
def augment (w : World α S A) (position : S → α) (reward : Augmented S → A → Augmented S → α) :
    Process α (Augmented S) A where
  states := w.states.flatMap fun now => w.states.map (⟨now, ·⟩)
  actions := w.actions
  allStates s :=
    List.mem_flatMap.mpr ⟨s.now, w.allStates _, List.mem_map.mpr ⟨s.furthest, w.allStates _, rfl⟩⟩
  allActions := w.allActions
  terminal s := w.terminal s.now
  next s a := (w.next s.now a).map (s.moveTo position)
  reward := reward
  progress s := position s.furthest

end Fieldproof.Shaping
