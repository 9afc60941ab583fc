import Fieldproof.Proofs.Planner.Table

/-!
# Optimality

The programme adds a tour's edges in the order of `tourCost`, so addition need not be associative,
commutative or exact. It only has to keep the order of two sums, which rounded addition does.
-/
namespace Fieldproof.Planner
variable {α : Type} [Number α]

/-- The admissible numbers are totally ordered, and adding one of them keeps that order. -/
structure CostLaws (admissible : α → Prop) : Prop where
  zero : admissible zero
  add {a b : α} : admissible a → admissible b → admissible (a + b)
  le_of_lt {a b : α} : a < b → a ≤ b
  le_of_not_lt {a b : α} : admissible a → admissible b → ¬a < b → b ≤ a
  le_trans {a b c : α} : a ≤ b → b ≤ c → a ≤ c
  add_le_add {a b c : α} : admissible a → admissible c → a ≤ b → a + c ≤ b + c

variable {admissible : α → Prop} {c : Costs α}

theorem CostLaws.le_refl (laws : CostLaws admissible) {a : α} (ok : admissible a) : a ≤ a :=
  Classical.byCases laws.le_of_lt (laws.le_of_not_lt ok ok)

namespace EachCost
omit [Number α]
variable {cost : α} {option : Nat}

theorem row (each : EachCost admissible c) {row : Array (Option α)}
    (mem : row ∈ #[c.fromHome, c.visit, c.toHome] ++ c.between)
    (found : row.getD option none = some cost) : admissible cost := by
  rw [Array.getD_eq_getD_getElem?, Option.getD_eq_iff] at found
  exact each row mem cost (Array.mem_of_getElem? (by simpa using found))

theorem transit (each : EachCost admissible c) {last : Option Nat}
    (found : transit c last option = some cost) : admissible cost := by
  cases last with
  | none => exact each.row (by simp) found
  | some last =>
    by_cases known : last < c.between.size
    · exact each.row (by simp [known]) found
    · simp [Planner.transit, known] at found

end EachCost

theorem Route.cost_admissible (laws : CostLaws admissible) (each : EachCost admissible c)
    {visited : Nat} {last : Option Nat} {plan : Plan α} (route : Route c visited last plan) :
    admissible plan.cost := by
  induction route with
  | home => exact laws.zero
  | extend _ _ _ way loop ih =>
    exact laws.add (laws.add ih (each.transit way)) (each.row (by simp) loop)

/-- There is a plan, and its cost is admissible and at most `bound`. -/
def Within (admissible : α → Prop) (found : Option (Plan α)) (bound : α) : Prop :=
  ∃ plan, found = some plan ∧ admissible plan.cost ∧ plan.cost ≤ bound

theorem Within.pay (laws : CostLaws admissible) {found : Option (Plan α)} {bound cost : α}
    (within : Within admissible found bound) (ok : admissible cost) :
    Within admissible (pay found (some cost)) (bound + cost) := by
  obtain ⟨plan, rfl, planOk, le⟩ := within
  exact ⟨_, rfl, laws.add planOk ok, laws.add_le_add planOk ok le⟩

/-- Every candidate has to be admissible: a NaN that came first would never be replaced. -/
theorem Within.cheapest (laws : CostLaws admissible) {candidate : Nat → Option (Plan α)}
    {index count : Nat} {bound : α} (within : Within admissible (candidate index) bound)
    (below : index < count)
    (allOk : ∀ index < count, ∀ plan, candidate index = some plan → admissible plan.cost) :
    Within admissible (cheapest candidate count) bound := by
  induction count with
  | zero => omega
  | succ count ih =>
    have either : Within admissible (Planner.cheapest candidate count) bound ∨
        Within admissible (candidate count) bound := by
      by_cases newest : index = count
      · exact .inr (newest ▸ within)
      · exact .inl (ih (by omega) fun index _ => allOk index (by omega))
    rw [Planner.cheapest]
    cases earlier : Planner.cheapest candidate count <;> cases newest : candidate count <;>
      simp only [earlier, newest] at either ⊢
    case some.some best next =>
      obtain ⟨_, _, chosen⟩ := cheapest_eq_some earlier
      have bestOk := allOk _ (by omega) _ chosen
      have nextOk := allOk _ (by omega) _ newest
      split <;> obtain ⟨_, ⟨⟩, _, le⟩ | ⟨_, ⟨⟩, _, le⟩ := either
      · exact ⟨_, rfl, nextOk, laws.le_trans (laws.le_of_lt ‹_›) le⟩
      · exact ⟨_, rfl, nextOk, le⟩
      · exact ⟨_, rfl, bestOk, le⟩
      · exact ⟨_, rfl, bestOk, laws.le_trans (laws.le_of_not_lt nextOk bestOk ‹_›) le⟩
    all_goals simp_all [Within]

theorem Within.cheapest_entry (laws : CostLaws admissible) (each : EachCost admissible c)
    {visited last : Nat} {bound cost : α} {edge : Nat → Option α}
    (within : Within admissible (entry c visited last) bound) (known : last < c.optionFields.size)
    (edgeOk : ∀ {last cost}, edge last = some cost → admissible cost)
    (next : edge last = some cost) :
    Within admissible
      (Planner.cheapest (fun last => Planner.pay (entry c visited last) (edge last))
        c.optionFields.size) (bound + cost) := by
  refine Within.cheapest laws (next ▸ within.pay laws (edgeOk next)) known fun _ known _ paid => ?_
  obtain ⟨_, _, found, next, rfl⟩ := pay_eq_some paid
  exact laws.add ((route_of_entry known found).cost_admissible laws each) (edgeOk next)

/-- No route is cheaper than the table's entry for its fields and its last option. -/
theorem Route.entry_within (laws : CostLaws admissible) (each : EachCost admissible c)
    {visited : Nat} {last : Option Nat} {plan : Plan α} (route : Route c visited last plan) :
    ∀ option, last = some option → Within admissible (entry c visited option) plan.cost := by
  induction route with
  | home => nofun
  | @extend visited last plan option wayCost _ route _ fresh way loop ih =>
    rintro _ ⟨⟩
    have arrival :
        Within admissible (leave c visited (transit c · option)) (plan.cost + wayCost) := by
      cases last with
      | none =>
        cases route
        rw [leave, if_pos rfl, way]
        exact Within.pay laws ⟨_, rfl, laws.zero, laws.le_refl laws.zero⟩ (each.transit way)
      | some last =>
        rw [leave, if_neg (by simp [route.eq_home_iff])]
        exact (ih last rfl).cheapest_entry laws each route.last_lt each.transit way
    obtain ⟨_, paid, bounded⟩ := arrival.pay laws (each.row (by simp) loop)
    rw [entry_eq, if_pos (by rw [testBit_flip]; simp [fresh]), flip_flip, loop, paid]
    exact ⟨_, rfl, bounded⟩

theorem IsPlan.solve_within (laws : CostLaws admissible) (each : EachCost admissible c)
    {tour : List Nat} (feasible : IsPlan c tour) :
    ∃ cost, tourCost c tour = some cost ∧ Within admissible (solve c) cost := by
  obtain ⟨last, plan, route, rfl⟩ := feasible.route
  have empty := allFields_eq_zero.symm.trans route.eq_home_iff
  cases last with
  | none =>
    have noOptions : plan.tour = [] := by simpa [empty.mpr] using feasible.visits.once
    rw [noOptions, solve, if_pos (empty.mpr rfl)]
    exact ⟨_, rfl, _, rfl, laws.zero, laws.le_refl laws.zero⟩
  | some last =>
    obtain ⟨cost, costs⟩ := drivable_iff.mp feasible.drivable
    obtain ⟨_, home, rfl⟩ := Option.map_eq_some_iff.mp (route.tourCost_eq ▸ costs)
    rw [solve_eq (by simp [empty])]
    exact ⟨_, costs, (route.entry_within laws each last rfl).cheapest_entry laws each route.last_lt
      (edge := (c.toHome.getD · none)) (each.row (by simp)) home⟩

theorem CostLaws.optimal (laws : CostLaws admissible) (each : EachCost admissible c) {plan : Plan α}
    (solved : solve c = some plan) : Optimal c plan := by
  refine ⟨(solve_feasible solved).1, (solve_feasible solved).2, fun tour feasible => ?_⟩
  obtain ⟨cost, costs, _, found, _, le⟩ := feasible.solve_within laws each
  cases solved.symm.trans found
  exact ⟨cost, costs, le⟩

theorem CostLaws.solve_eq_none_iff (laws : CostLaws admissible) (each : EachCost admissible c) :
    solve c = none ↔ ¬∃ tour, IsPlan c tour := by
  constructor
  · intro unsolved ⟨tour, feasible⟩
    obtain ⟨_, _, _, found, _⟩ := feasible.solve_within laws each
    cases unsolved.symm.trans found
  · exact fun infeasible => Option.eq_none_iff_forall_ne_some.mpr fun _ solved =>
      infeasible ⟨_, (solve_feasible solved).1⟩

end Fieldproof.Planner
