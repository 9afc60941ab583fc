import Fieldproof.Proofs.Shaping.Params

/-! # Chances over finitely many outcomes -/
namespace Fieldproof.Shaping

/-- Finitely many outcomes, each with a chance. No chance is negative, and they add up to 1. -/
structure Distribution (α : Type) [Exact α] (X : Type) where
  outcomes : List (X × α)
  nonNegative : ∀ outcome ∈ outcomes, 0 ≤ outcome.2
  total : (outcomes.map (·.2)).sum = 1

namespace Distribution

variable {α X Y : Type} [Exact α]

/-- The expected value of `f`. -/
def mean (d : Distribution α X) (f : X → α) : α :=
  (d.outcomes.map fun outcome => outcome.2 * f outcome.1).sum

/-- The outcome `x` for certain. -/
def certain (x : X) : Distribution α X where
  outcomes := [(x, 1)]
  nonNegative := by simpa using Lean.Grind.OrderedRing.zero_le_one
  total := Lean.Grind.Semiring.add_zero 1

/-- The same chances, with `f` applied to each outcome. -/
def map (d : Distribution α X) (f : X → Y) : Distribution α Y where
  outcomes := d.outcomes.map fun outcome => (f outcome.1, outcome.2)
  nonNegative := List.forall_mem_map.mpr d.nonNegative
  total := by rw [List.map_map]; exact d.total

theorem mean_certain (x : X) (f : X → α) : (certain x).mean f = f x := by
  simp only [mean, certain, List.map_singleton, List.sum_cons, List.sum_nil]
  grind

/-- The mean is linear. -/
theorem mean_eq {d : Distribution α X} {f : X → α} (g h : X → α) (a b c : α)
    (hf : ∀ x, f x = a * g x + b * h x + c) : d.mean f = a * d.mean g + b * d.mean h + c := by
  suffices d.mean f = a * d.mean g + b * d.mean h + c * (d.outcomes.map (·.2)).sum by
    rw [this, d.total, Lean.Grind.Semiring.mul_one]
  simp only [mean, hf]
  clear hf
  induction d.outcomes <;> simp only [List.map_cons, List.map_nil, List.sum_cons, List.sum_nil] <;>
    grind

theorem mean_const (d : Distribution α X) (c : α) : d.mean (fun _ => c) = c := by
  rw [mean_eq (fun _ => 0) (fun _ => 0) 0 0 c (by grind)]
  grind

theorem mean_sub (d : Distribution α X) (f : X → α) (c : α) :
    d.mean (fun x => f x - c) = d.mean f - c := by
  rw [mean_eq f f 1 0 (-c) (by grind)]
  grind

theorem mean_le_mean (d : Distribution α X) {f g : X → α} (h : ∀ x, f x ≤ g x) :
    d.mean f ≤ d.mean g := by
  have nonNegative := d.nonNegative
  unfold mean
  generalize d.outcomes = outcomes at nonNegative
  induction outcomes with
  | nil => exact Std.le_refl _
  | cons outcome outcomes ih =>
    rw [List.forall_mem_cons] at nonNegative
    exact Lean.Grind.OrderedAdd.add_le_add (Exact.mul_le_mul_left (h _) nonNegative.1)
      (ih nonNegative.2)

theorem mean_le (d : Distribution α X) {f : X → α} {limit : α} (h : ∀ x, f x ≤ limit) :
    d.mean f ≤ limit :=
  d.mean_const limit ▸ d.mean_le_mean h

end Distribution
end Fieldproof.Shaping
