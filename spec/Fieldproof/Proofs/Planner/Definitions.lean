import Fieldproof.Planner

/-! # Plans, proposals and cost tables, as the planner's theorems speak of them -/
namespace Fieldproof.Planner
variable {α : Type}

/-- The field that an option belongs to. -/
def fieldOf (c : Costs α) (option : Nat) : Nat :=
  c.optionFields.getD option 0

/-- The vehicle can drive each transit and each loop of the tour, and the way home. -/
def Drivable (c : Costs α) (tour : List Nat) : Prop :=
  ∀ edge ∈ edges c none tour, edge.isSome

/-- The tour takes one existing option of each requested field, in some order, and nothing else. -/
structure VisitsEachField (c : Costs α) (tour : List Nat) : Prop where
  known : ∀ option ∈ tour, option < c.optionFields.size
  once : (tour.map (fieldOf c)).Perm (List.range c.fields)

/-- A feasible plan: the tour visits each requested field once, and the vehicle can drive it. -/
structure IsPlan (c : Costs α) (tour : List Nat) : Prop where
  visits : VisitsEachField c tour
  drivable : Drivable c tour

/-- The plan is feasible, the cost that it states is the cost of its tour, and every feasible plan
costs at least as much. -/
structure Optimal [Number α] (c : Costs α) (plan : Plan α) : Prop where
  feasible : IsPlan c plan.tour
  cost_eq : tourCost c plan.tour = some plan.cost
  least : ∀ tour, IsPlan c tour → ∃ cost, tourCost c tour = some cost ∧ plan.cost ≤ cost

/-- Each cost in the tables has the property. An infeasible edge has no cost. -/
def EachCost (holds : α → Prop) (c : Costs α) : Prop :=
  ∀ row ∈ #[c.fromHome, c.visit, c.toHome] ++ c.between, ∀ cost, some cost ∈ row → holds cost

/-- No cost is NaN or below 0. Both zeros and `+inf` are allowed. -/
def NonNegativeCosts [Number α] (c : Costs α) : Prop :=
  EachCost (zero ≤ ·) c

/-- The options that the stops name, without the stops that name none. -/
def proposedTour (c : Costs α) (stops : List Stop) : List Nat :=
  stops.filterMap (optionOf c)

/-- The stops name each requested field, none of them twice and no other field. Each picks one of
the options that its field has, and the vehicle can drive the result. -/
structure ValidProposal (c : Costs α) (stops : List Stop) : Prop where
  requested : ∀ stop ∈ stops, stop.field < c.fields
  distinct : (stops.map (·.field)).Nodup
  complete : ∀ field < c.fields, ∃ stop ∈ stops, stop.field = field
  available : ∀ stop ∈ stops, stop.choice < c.optionFields.count stop.field
  drivable : Drivable c (proposedTour c stops)

/-- Each stop names an option, and the tour is those options in the same order. -/
def Denotes (c : Costs α) (stops : List Stop) (tour : List Nat) : Prop :=
  stops.map (optionOf c) = tour.map some

end Fieldproof.Planner
