import Fieldproof.Proofs.Shaping.Process

/-!
# The Bellman equations of a policy have exactly one solution

An ordered field need not have limits, so the solution is found by eliminating one state at a time.
-/
namespace Fieldproof.Shaping
open Lean.Grind

variable {α S A : Type} [Exact α] {γ : α} {m : Process α S A} {π : Policy α S A} {V W : S → α}

theorem exists_max_on {X : Type} (f : X → α) (default : X) (xs : List X) :
    ∃ best, ∀ x ∈ xs, f x ≤ f best := by
  induction xs with
  | nil => exact ⟨default, nofun⟩
  | cons x xs ih =>
    obtain ⟨best, h⟩ := ih
    rcases Std.le_total (a := f x) (b := f best) with hx | hx
    · exact ⟨best, List.forall_mem_cons.mpr ⟨hx, h⟩⟩
    · exact ⟨x, List.forall_mem_cons.mpr ⟨Std.le_refl _, fun y hy => Std.le_trans (h y hy) hx⟩⟩

/-- The right side of the Bellman equation at `s`. -/
def backup (γ : α) (m : Process α S A) (π : Policy α S A) (V : S → α) (s : S) : α :=
  (π s).mean (lookAhead γ m V s)

/-- One step shrinks a lead by the discount. -/
theorem backup_sub_le (hγ : 0 ≤ γ) {lead : α} (hlead : 0 ≤ lead) (h : ∀ s, V s - W s ≤ lead)
    (s : S) : backup γ m π V s - backup γ m π W s ≤ γ * lead := by
  suffices backup γ m π V s - γ * lead ≤ backup γ m π W s by grind
  rw [backup, ← Distribution.mean_sub]
  refine Distribution.mean_le_mean _ fun a => ?_
  unfold lookAhead
  split
  · have := Exact.mul_nonneg hγ hlead
    grind
  · rw [← Distribution.mean_sub]
    refine Distribution.mean_le_mean _ fun next => ?_
    have := Exact.mul_le_mul_left (h next) hγ
    clear h
    grind

theorem backup_mix (c : α) (s : S) :
    backup γ m π (fun s => (1 - c) * V s + c * W s) s =
      (1 - c) * backup γ m π V s + c * backup γ m π W s := by
  refine (Distribution.mean_eq _ _ _ _ 0 fun a => ?_).trans (Semiring.add_zero _)
  unfold lookAhead
  split
  · grind
  · exact Distribution.mean_eq _ _ _ _ 0 (by grind)

/-- A limit on the lead of `V` over `W` holds everywhere, if it holds in each state where the lead
is more than after one step. Otherwise the largest lead would exceed itself. -/
theorem lead_le (hγ : IsDiscount γ) {limit : α} (hlimit : 0 ≤ limit)
    (h : ∀ s, V s - W s ≤ limit ∨ V s - W s ≤ backup γ m π V s - backup γ m π W s) (s : S) :
    V s - W s ≤ limit := by
  obtain ⟨top, htop⟩ := exists_max_on (fun s => V s - W s) s m.states
  have largest (s : S) : V s - W s ≤ V top - W top := htop s (m.allStates s)
  refine Std.le_trans (largest s) (Std.not_lt.mp fun above => ?_)
  have positive : 0 < V top - W top := Std.lt_of_le_of_lt hlimit above
  have := backup_sub_le (m := m) (π := π) hγ.1 (Std.le_of_lt positive) largest top
  have := OrderedRing.mul_lt_mul_of_pos_right hγ.2 positive
  have := h top
  clear h htop largest
  grind

/-- Values that one step of the policy does not lower are at most values that it does not raise. -/
theorem le_of_backup (hγ : IsDiscount γ) (hV : ∀ s, V s ≤ backup γ m π V s)
    (hW : ∀ s, backup γ m π W s ≤ W s) (s : S) : V s ≤ W s := by
  have := lead_le (m := m) (π := π) (V := V) (W := W) hγ (Std.le_refl 0)
    (fun s => .inr (by have := hV s; have := hW s; clear hV hW; grind)) s
  clear hV hW
  grind

/-- The equations of the states in `solved` can be met with any values `given` elsewhere. -/
theorem exists_solution_on (hγ : IsDiscount γ) (solved : List S) (given : S → α) :
    ∃ V : S → α, (∀ s ∈ solved, V s = backup γ m π V s) ∧ ∀ s ∉ solved, V s = given s := by
  classical
  induction solved generalizing given with
  | nil => exact ⟨given, nofun, fun _ _ => rfl⟩
  | cons x solved ih =>
    by_cases hx : x ∈ solved
    · obtain ⟨V, inside, outside⟩ := ih given
      exact ⟨V, List.forall_mem_cons.mpr ⟨inside x hx, inside⟩,
        fun s hs => outside s (List.not_mem_of_not_mem_cons hs)⟩
    -- Solve the rest with the value of `x` at 0 and at 1, then mix the two to meet its equation.
    obtain ⟨V, insideV, outsideV⟩ := ih fun s => if s = x then 0 else given s
    obtain ⟨W, insideW, outsideW⟩ := ih fun s => if s = x then 1 else given s
    clear ih
    have lead : ∀ s, W s - V s ≤ 1 := by
      refine lead_le (m := m) (π := π) hγ OrderedRing.zero_le_one fun s => ?_
      by_cases hs : s ∈ solved
      · exact .inr (Std.le_of_eq (by rw [← insideV s hs, ← insideW s hs]))
      · rw [outsideV s hs, outsideW s hs]
        clear insideV insideW outsideV outsideW
        exact .inl (by grind)
    obtain ⟨c, hc⟩ : ∃ c, c = (1 - c) * backup γ m π V x + c * backup γ m π W x := by
      have slope := backup_sub_le (m := m) (π := π) hγ.1 OrderedRing.zero_le_one lead x
      clear insideV insideW outsideV outsideW lead
      have : 1 - (backup γ m π W x - backup γ m π V x) ≠ 0 := by grind
      exact ⟨backup γ m π V x / (1 - (backup γ m π W x - backup γ m π V x)), by grind⟩
    refine ⟨fun s => (1 - c) * V s + c * W s, List.forall_mem_cons.mpr ⟨?_, fun s hs => ?_⟩,
      fun s hs => ?_⟩
    · rw [backup_mix, ← hc]
      simp only [outsideV x hx, outsideW x hx, if_true]
      clear insideV insideW outsideV outsideW lead hc
      grind
    · rw [backup_mix, ← insideV s hs, ← insideW s hs]
    · rw [List.mem_cons, _root_.not_or] at hs
      simp only [outsideV s hs.2, outsideW s hs.2, if_neg hs.1]
      clear insideV insideW outsideV outsideW lead hc
      grind

theorem exists_isValue (hγ : IsDiscount γ) : ∃ V, IsValue γ m π V :=
  have ⟨V, h, _⟩ := exists_solution_on (m := m) (π := π) hγ m.states fun _ => 0
  ⟨V, fun s => h s (m.allStates s)⟩

theorem value_eq_backup (hγ : IsDiscount γ) (s : S) :
    value γ m π s = backup γ m π (value γ m π) s :=
  Classical.epsilon_spec (exists_isValue hγ) s

theorem le_value (hγ : IsDiscount γ) (h : ∀ s, V s ≤ backup γ m π V s) (s : S) :
    V s ≤ value γ m π s :=
  le_of_backup hγ h (fun s => Std.le_of_eq (value_eq_backup hγ s).symm) s

theorem value_le (hγ : IsDiscount γ) (h : ∀ s, backup γ m π V s ≤ V s) (s : S) :
    value γ m π s ≤ V s :=
  le_of_backup hγ (fun s => Std.le_of_eq (value_eq_backup hγ s)) h s

theorem IsValue.value_eq (hγ : IsDiscount γ) (h : IsValue γ m π V) : value γ m π = V :=
  funext fun s => Std.le_antisymm (value_le hγ (fun s => Std.le_of_eq (h s).symm) s)
    (le_value hγ (fun s => Std.le_of_eq (h s)) s)

end Fieldproof.Shaping
