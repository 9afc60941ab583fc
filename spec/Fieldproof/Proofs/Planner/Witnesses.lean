import Fieldproof.Proofs.Planner

/-! # The hypotheses of the planner's theorems, met in a mission of two fields -/
namespace Fieldproof.Planner

/-- Field 0 has two entries and field 1 has one. Transits cost more one way than the other. -/
def twoFields (α : Type) [OfScientific α] : Costs α where
  fields := 2
  optionFields := #[0, 0, 1]
  fromHome := #[some 120.5, some 150.2, some 230.1]
  between := #[#[none, none, some 90.3], #[none, none, some 62.7], #[some 85.4, none, none]]
  visit := #[some 310.6, some 305.9, some 420.8]
  toHome := #[some 118.2, none, some 190.4]

/-- An estimate that is off by just enough to favour the wrong entry of field 0. -/
def misjudged : Costs Rat :=
  { twoFields Rat with fromHome := #[some 119.0, some 151.7, some 230.1] }

local instance {α : Type} [DecidableEq α] : DecidableEq (Plan α) :=
  fun ⟨tour, cost⟩ ⟨other, price⟩ => decidable_of_iff (tour = other ∧ cost = price) (by simp)

local instance {close : Rat → Rat → Prop} [DecidableRel close] :
    DecidableRel (EdgeEstimated close) := fun actual estimate => by
  cases actual <;> cases estimate <;> unfold EdgeEstimated <;> infer_instance

local instance {error : Rat} : DecidableRel (AbsoluteError error) := fun _ _ => Number.decLe _ _

local instance {error : Rat} : DecidableRel (RelativeError error) := fun _ _ => Number.decLe _ _

theorem solve_optimal.witness : Witness :=
  .of (solve_optimal (c := twoFields Rat) (plan := ⟨[1, 2], 1130⟩) (by decide +kernel))

theorem solve_optimal_float.witness : Witness :=
  .of (solve_optimal_float (c := twoFields Float) (plan := ⟨[1, 2], 1130⟩)
    (nonNegativeCosts_of_check (by decide +kernel)) (by decide +kernel))

theorem plan_optimal.witness : Witness :=
  .of (plan_optimal (c := twoFields Float) (best := ⟨[1, 2], 1130⟩) (by decide +kernel)
    (by decide +kernel))

theorem regret_bound.witness : Witness :=
  .of (regret_bound (actual := twoFields Rat) (estimate := misjudged) (error := 1.5)
    (plan := ⟨[0, 2], 1131.1⟩) (by decide +kernel) (by constructor <;> decide +kernel)
    (by decide +kernel))

theorem regret_bound_relative.witness : Witness :=
  .of (regret_bound_relative (actual := twoFields Rat) (estimate := misjudged) (error := 0.02)
    (plan := ⟨[0, 2], 1131.1⟩) (by decide +kernel) (by constructor <;> decide +kernel)
    (by decide +kernel))

end Fieldproof.Planner
