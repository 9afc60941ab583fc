import Fieldproof.Proofs.Planner.Checker
import Fieldproof.Proofs.Planner.Doubles
import Fieldproof.Proofs.Planner.Regret

/-! # Theorems about the planner -/
namespace Fieldproof.Planner
variable {α : Type}

/-- In exact arithmetic, the plan that the planner returns visits each field once, can be driven,
states its own cost correctly, and costs no more than any other feasible plan. Nothing is assumed
of the tables: costs may even be negative.

Rules: `subsetRows`, `bestEndingAt`, `cheapest`, `tourCost`. -/
theorem solve_optimal [Exact α] {c : Costs α} {plan : Plan α} (solved : solve c = some plan) :
    Optimal c plan :=
  exactLaws.optimal (eachCost_true c) solved

/-- In exact arithmetic, the planner gives up exactly when no tour that visits each field once can
be driven.

Rules: `subsetRows`, `bestEndingAt`, `cheapest`. -/
theorem solve_eq_none_iff [Exact α] (c : Costs α) : solve c = none ↔ ¬∃ tour, IsPlan c tour :=
  exactLaws.solve_eq_none_iff (eachCost_true c)

/-- In doubles, rounding included, the plan that the planner returns is feasible, states the very
double that adding its edges from left to right gives, and no feasible plan adds up to less. Assumes
that no cost is NaN or negative, which holds for each table that `check` accepts. Infinite costs and
sums that overflow are covered.

Rules: `subsetRows`, `bestEndingAt`, `cheapest`, `tourCost`. -/
theorem solve_optimal_float {c : Costs Float} {plan : Plan Float} (nonNegative : NonNegativeCosts c)
    (solved : solve c = some plan) : Optimal c plan :=
  floatLaws.optimal nonNegative solved

/-- The same through the planner's guards, as a caller uses it: for each table of doubles that is
accepted, a plan that comes back is feasible and no feasible plan adds up to less.

Rules: `fits`, `solve`. -/
theorem plan_optimal {c : Costs Float} {best : Plan Float} (accepted : check c = .ok ())
    (planned : plan c = .ok (some best)) : Optimal c best :=
  solve_optimal_float (nonNegativeCosts_of_check accepted)
    (Except.ok.inj (require_bind_eq_ok.mp planned).2)

/-- Planning with estimates that are each off by at most `error` costs little. By the true costs,
the chosen tour of `n` fields is feasible and exceeds no other feasible plan by more than
`2 (2n + 1) error`. Assumes exact arithmetic, and estimates that are right about which edges can be
driven. -/
theorem regret_bound [Exact α] {actual estimate : Costs α} {error : α} {plan : Plan α}
    (nonNegative : 0 ≤ error) (estimated : Estimated (AbsoluteError error) actual estimate)
    (solved : solve estimate = some plan) :
    NearOptimal actual plan.tour fun best =>
      best + 2 * (2 * Number.ofNat actual.fields + 1) * error :=
  estimated.nearOptimal AbsoluteError.band nonNegative solved fun _ _ => by
    generalize (Number.ofNat actual.fields : α) = fields
    grind

/-- If each estimate is off by at most the fraction `error` of its true cost, and that fraction is
below 1, then by the true costs the chosen tour is feasible and costs at most
`(1 + error) / (1 - error)` times as much as any other feasible plan. Assumes exact arithmetic, and
estimates that are right about which edges can be driven. A negative true cost cannot meet the
hypothesis with a positive `error`. -/
theorem regret_bound_relative [Exact α] {actual estimate : Costs α} {error : α} {plan : Plan α}
    (belowOne : error < 1) (estimated : Estimated (RelativeError error) actual estimate)
    (solved : solve estimate = some plan) :
    NearOptimal actual plan.tour fun best => (1 + error) / (1 - error) * best :=
  estimated.nearOptimal RelativeError.band (Std.le_refl 0) solved fun cost best => by
    generalize (Number.ofNat actual.fields : α) = fields
    rw [show (1 + error) / (1 - error) * best = (1 + error) * best / (1 - error) by grind,
      Exact.le_div_iff (by grind)]
    grind

/-- The checker accepts every valid proposal and no other, and the tour that it hands on is the one
that was proposed.

Rules: `optionOf`, `edges`. -/
theorem checkProposal_iff (c : Costs α) (stops : List Stop) (tour : List Nat) :
    checkProposal c stops = .ok tour ↔ ValidProposal c stops ∧ proposedTour c stops = tour := by
  rw [checkProposal_eq_ok]
  constructor
  · exact fun ⟨requested, once, complete, available, drivable, same⟩ =>
      ⟨⟨requested, (nodup_iff_count_requested requested).mpr once, complete, available, drivable⟩,
        same⟩
  · exact fun ⟨⟨requested, distinct, complete, available, drivable⟩, same⟩ =>
      ⟨requested, (nodup_iff_count_requested requested).mp distinct, complete, available, drivable,
        same⟩

/-- A proposal is valid exactly when its stops spell out a feasible plan, in the same sense as in
the theorems about the planner: one option of each requested field, and each edge drivable.

Rules: `optionOf`, `edges`. -/
theorem validProposal_iff_isPlan (c : Costs α) (stops : List Stop) :
    ValidProposal c stops ↔ ∃ tour, Denotes c stops tour ∧ IsPlan c tour :=
  ⟨fun valid => ⟨_, valid.denotes, valid.isPlan⟩,
    fun ⟨_, denotes, feasible⟩ => denotes.validProposal feasible⟩

end Fieldproof.Planner
