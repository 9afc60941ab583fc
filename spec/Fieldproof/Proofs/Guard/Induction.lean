import Fieldproof.Proofs.Guard.Vehicle

/-!
# The induction, over any test

Some steps are `accepted`, by whatever test, and each other one sends a stop along the last. Then at
each tick the vehicle is in the one more step and the stop of an accepted command.
-/
namespace Fieldproof.Guard
open Residual (Command)
variable {α : Type} [Exact α] {p : Params α} {truth : Nat → Truth α}
  {inForce sent : Nat → Command α} {steps : Nat} {timing : Nat → Timing} {accepted : Nat → Prop}

/-- Step `n` is the last accepted one that was read before tick `k`, or else the first of all. -/
structure LastAccepted (accepted : Nat → Prop) (steps : Nat) (timing : Nat → Timing) (k n : Nat) :
    Prop where
  taken : n < steps
  before : n = 0 ∨ (timing n).read < k
  last : ∀ m, n < m → m < steps → (timing m).read < k → ¬accepted m
  accepted : accepted n

theorem exists_lastAccepted (first : accepted 0) (some : 0 < steps) (k : Nat) :
    ∃ n, LastAccepted accepted steps timing k n := by
  induction some with
  | refl => exact ⟨0, Nat.one_pos, .inl rfl, by omega, first⟩
  | @step steps _ ih =>
    by_cases newest : accepted steps ∧ (timing steps).read < k
    · exact ⟨steps, by omega, .inr newest.2, by omega, newest.1⟩
    · obtain ⟨n, taken, before, last, good⟩ := ih
      exact ⟨n, by omega, before, by grind, good⟩

theorem LastAccepted.read_le {k n : Nat} (h : LastAccepted accepted steps timing k n)
    (started : (timing 0).read ≤ k) : (timing n).read ≤ k := by
  rcases h.before with rfl | before <;> omega

/-- Each step after the last accepted one, up to one that was read before tick `k`, is refused. -/
theorem LastAccepted.refused {k n m : Nat} (h : LastAccepted accepted steps timing k n)
    (obeys : Obeys p truth inForce steps timing sent) (taken : m < steps)
    (read : (timing m).read < k) (l : Nat) (after : n < l) (before : l ≤ m) : ¬accepted l :=
  h.last l after (by omega) (Nat.lt_of_le_of_lt (obeys.inOrder l m before taken) read)

theorem LastAccepted.oneStepThenStop {k n : Nat} (h : LastAccepted accepted steps timing k n)
    (obeys : Obeys p truth inForce steps timing sent)
    (holds : ∀ m, n < m → (∀ l, n < l → l ≤ m → ¬accepted l) → sent m = ⟨(sent n).curvature, 0⟩) :
    OneStepThenStop p truth inForce (timing n) (sent n) k := fun j arrived early => by
  obtain ⟨m, taken, read, newest, acts⟩ := obeys.acts j ⟨n, h.taken, arrived⟩
  rcases Nat.eq_or_lt_of_le (newest n h.taken arrived) with rfl | later
  · exact acts
  · rw [holds m later (h.refused obeys taken (by omega))] at acts
    exact ⟨acts.1, .inl (acts.2.elim id And.left)⟩

end Fieldproof.Guard
