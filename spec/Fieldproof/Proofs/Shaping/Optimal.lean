import Fieldproof.Proofs.Shaping.Bellman

/-!
# Each finite process has an optimal policy

Among the policies that fix one action for each state, the one with the largest sum of values cannot
be improved in any state. So it solves Bellman's optimality equations, and no policy beats it.
-/
namespace Fieldproof.Shaping
open Lean.Grind

variable {α S A : Type} [Exact α] {γ : α} {m : Process α S A} {π : Policy α S A}

/-- The policy that always takes the action `choice s` in state `s`. -/
def Policy.fixed (choice : S → A) : Policy α S A :=
  fun s => .certain (choice s)

/-- Finitely many choices cover all that can be chosen in finitely many states. -/
theorem exists_choices (w : World α S A) (default : A) (states : List S) :
    ∃ choices : List (S → A), ∀ choice : S → A, ∃ c ∈ choices, ∀ s ∈ states, c s = choice s := by
  classical
  induction states with
  | nil => exact ⟨[fun _ => default], fun _ => ⟨_, List.mem_cons_self, nofun⟩⟩
  | cons x states ih =>
    obtain ⟨choices, h⟩ := ih
    refine ⟨choices.flatMap fun c => w.actions.map fun a s => if s = x then a else c s,
      fun choice => ?_⟩
    obtain ⟨c, hc, agrees⟩ := h choice
    refine ⟨_, List.mem_flatMap.mpr ⟨c, hc, List.mem_map_of_mem (w.allActions (choice x))⟩, ?_⟩
    clear h
    grind

theorem sum_le_sum_sub {f g : S → α} (h : ∀ s, f s ≤ g s) (states : List S) :
    (states.map f).sum ≤ (states.map g).sum ∧
      ∀ s ∈ states, g s - f s ≤ (states.map g).sum - (states.map f).sum := by
  induction states with
  | nil => exact ⟨Std.le_refl _, nofun⟩
  | cons x states ih =>
    have := h x
    simp only [List.map_cons, List.sum_cons, List.forall_mem_cons]
    clear h
    grind

/-- Taking a best action in each state gives at least the value of that action. -/
theorem lookAhead_le_value_greedy (hγ : IsDiscount γ) {greedy : S → A}
    (h : ∀ s a, lookAhead γ m (value γ m π) s a ≤ lookAhead γ m (value γ m π) s (greedy s))
    (s : S) :
    value γ m π s ≤ value γ m (.fixed greedy) s ∧
      ∀ a, lookAhead γ m (value γ m π) s a ≤ value γ m (.fixed greedy) s := by
  have improves : ∀ s, value γ m π s ≤ value γ m (.fixed greedy) s := le_value hγ fun s => by
    rw [value_eq_backup hγ s, backup, backup, Policy.fixed, Distribution.mean_certain]
    exact Distribution.mean_le _ (h s)
  refine ⟨improves s, fun a => Std.le_trans (h s a) ?_⟩
  have step := backup_sub_le (m := m) (π := .fixed greedy) (V := value γ m π)
    (W := value γ m (.fixed greedy)) hγ.1 (Std.le_refl 0)
    (fun s => by have := improves s; clear h improves; grind) s
  rw [← value_eq_backup hγ s, backup, Policy.fixed, Distribution.mean_certain] at step
  clear h improves
  grind

theorem exists_isOptimal (hγ : IsDiscount γ) (m : Process α S A) (default : A) :
    ∃ π, IsOptimal γ m π := by
  obtain ⟨choices, covers⟩ := exists_choices m.toWorld default m.states
  obtain ⟨best, hbest⟩ := exists_max_on
    (fun choice => (m.states.map (value γ m (.fixed choice))).sum) (fun _ => default) choices
  obtain ⟨greedy, hgreedy⟩ := Classical.axiomOfChoice fun s =>
    exists_max_on (lookAhead γ m (value γ m (.fixed best)) s) default m.actions
  have improves := lookAhead_le_value_greedy hγ fun s a => hgreedy s a (m.allActions a)
  obtain ⟨c, listed, agrees⟩ := covers greedy
  obtain rfl : c = greedy := funext fun s => agrees s (m.allStates s)
  refine ⟨.fixed best, fun other => value_le hγ fun s => Distribution.mean_le _ fun a => ?_⟩
  have := (improves s).2 a
  have := (sum_le_sum_sub (fun s => (improves s).1) m.states).2 s (m.allStates s)
  have := hbest c listed
  clear covers hbest hgreedy improves agrees
  grind

theorem IsOptimal.optQ_eq (h : IsOptimal γ m π) (s : S) (a : A) :
    optQ γ m s a = lookAhead γ m (value γ m π) s a :=
  have chosen := Classical.epsilon_spec (p := IsOptimal γ m) ⟨π, h⟩
  congrArg (lookAhead γ m · s a) (funext fun s => Std.le_antisymm (h _ s) (chosen π s))

end Fieldproof.Shaping
