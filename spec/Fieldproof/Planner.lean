import Fieldproof.Number

/-!
# Planner

A mission leaves home, takes one option (an entry and a direction) of each field, and returns. The
Held-Karp algorithm finds the cheapest such tour, and the checker judges a plan from any other source.
-/
namespace Fieldproof.Planner

/-- The costs of a mission, by option. `none` marks what the vehicle cannot drive. -/
structure Costs (α : Type) where
  fields : Nat
  /-- The field that each option belongs to. -/
  optionFields : Array Nat
  fromHome : Array (Option α)
  /-- `between[a][b]` is the transit from option `a` to option `b`. -/
  between : Array (Array (Option α))
  /-- The loop round the field. -/
  visit : Array (Option α)
  toHome : Array (Option α)

/-- Options in the order of their visit, and the cost of driving them. -/
structure Plan (α : Type) where
  tour : List Nat
  cost : α

/-- One stop of an untrusted plan: a field, and which of that field's options to take. -/
structure Stop where
  field : Nat
  choice : Nat

section Edges
variable {α : Type}

/-- The transit to `option` from the option before it, or from home. -/
@[inline] def transit (c : Costs α) (previous : Option Nat) (option : Nat) : Option α :=
  match previous with
  | none => c.fromHome.getD option none
  | some previous => (c.between.getD previous #[]).getD option none

/-- The costs that a tour pays after `previous`, in order. A tour without fields pays none. -/
def edges (c : Costs α) (previous : Option Nat) : (tour : List Nat) → List (Option α)
  | [] => previous.toList.map (c.toHome.getD · none)
  | option :: tour =>
    transit c previous option :: c.visit.getD option none :: edges c (some option) tour

/-- The option that a stop names, if its field has that many. -/
def optionOf (c : Costs α) (stop : Stop) : Option Nat :=
  ((List.range c.optionFields.size).filter (c.optionFields.getD · 0 == stop.field))[stop.choice]?

/-- The tour of an untrusted plan, if it visits each field once and the vehicle can drive it. -/
def checkProposal (c : Costs α) (stops : List Stop) : Except String (List Nat) := do
  let named := stops.map (·.field)
  require (named.all (· < c.fields)) "the plan names a field that was not requested"
  require ((List.range c.fields).all (named.count · ≤ 1)) "the plan visits a field twice"
  require ((List.range c.fields).all named.contains) "the plan leaves out a field"
  let tour := stops.filterMap (optionOf c)
  require (tour.length == stops.length) "the plan names an option that its field does not have"
  require ((edges c none tour).all Option.isSome) "the plan takes an infeasible edge"
  return tour

end Edges

variable {α : Type} [Number α]

/-- The largest cost of one edge. No sum of a tour's edges can then overflow. -/
@[noinline] def maxCost : α := 1e300

/-- Accepts a square table of costs from 0 to `maxCost`, for options of the requested fields. -/
@[inline] def check (c : Costs α) : Except String Unit := do
  let rows := #[c.fromHome, c.visit, c.toHome] ++ c.between
  let options := c.optionFields.size
  require (c.between.size == options && rows.all (·.size == options))
    "the costs do not have one entry for each option"
  require (c.optionFields.all (· < c.fields)) "an option belongs to no requested field"
  require (rows.all (·.all (·.all fun cost => zero ≤ cost && cost ≤ maxCost)))
    "a cost is NaN, negative or above 1e300"

/-- The cost of a tour as a left fold of its edges, or `none` if one of them is infeasible. -/
@[inline] def tourCost (c : Costs α) (tour : List Nat) : Option α :=
  (edges c none tour).foldlM (fun total edge => edge.map (total + ·)) zero

/-- A plan with one more cost paid. -/
@[inline] def pay (plan : Option (Plan α)) (edge : Option α) : Option (Plan α) :=
  match plan, edge with
  | some plan, some edge => some { plan with cost := plan.cost + edge }
  | _, _ => none

/-- The cheapest of `count` candidates. A tie goes to the lowest index. -/
@[specialize] def cheapest (candidate : Nat → Option (Plan α)) : (count : Nat) → Option (Plan α)
  | 0 => none
  | count + 1 =>
    match cheapest candidate count, candidate count with
    | some best, some next => if next.cost < best.cost then some next else some best
    | best, none => best
    | none, next => next

/-- The cheapest way from home through the fields of the bit set `visited` that ends with the loop
of `option`. `rows` holds the answers for each smaller set. -/
@[inline] def bestEndingAt (c : Costs α) (rows : Array (Array (Option (Plan α))))
    (visited option : Nat) : Option (Plan α) :=
  let field := c.optionFields.getD option 0
  if visited.testBit field then
    let before := visited ^^^ 1 <<< field
    let row := rows.getD before #[]
    let arrival :=
      if before = 0 then pay (some { tour := [], cost := zero }) (transit c none option)
      else cheapest (fun last => pay (row.getD last none) (transit c (some last) option)) row.size
    (pay arrival (c.visit.getD option none)).map fun plan =>
      { plan with tour := plan.tour ++ [option] }
  else none

/-- The answers of `bestEndingAt` for the first `sets` bit sets, with a column for each option. -/
@[specialize] def subsetRows (c : Costs α) (sets : Nat) : Array (Array (Option (Plan α))) :=
  sets.fold (init := #[]) fun visited _ rows =>
    rows.push ((Array.range c.optionFields.size).map (bestEndingAt c rows visited))

/-- The cheapest plan, or `none` if no plan is feasible. Ties go to the lowest last option, then to
the lowest option before it, and so on. -/
@[inline] def solve (c : Costs α) : Option (Plan α) :=
  if c.fields = 0 then some { tour := [], cost := zero }
  else
    let row := (subsetRows c (2 ^ c.fields)).getD (2 ^ c.fields - 1) #[]
    cheapest (fun last => pay (row.getD last none) (c.toHome.getD last none)) row.size

/-- Whether the Held-Karp table fits in 2 GiB. -/
def fits (fields options : Nat) : Bool :=
  fields ≤ 20 && 2 ^ fields * options ≤ 2 ^ 28

/-- `solve`, for a mission that is small enough. -/
@[inline] def plan (c : Costs α) : Except String (Option (Plan α)) := do
  require (fits c.fields c.optionFields.size) "the mission is too large for the subset programme"
  return solve c

end Fieldproof.Planner
