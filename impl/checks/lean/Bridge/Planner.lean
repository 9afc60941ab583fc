import Bridge.Scalar
import Fieldproof.Planner

namespace Bridge.Planner
open Fieldproof Fieldproof.Planner

variable {α : Type} [Scalar α]

@[noinline] def infinity : Float := 1 / 0

/-- On the wire an infeasible edge is `+∞`. -/
@[inline] instance : Get (Option α) where
  get := call fun (cost : α) => if isFinite cost || !(zero < cost) then some cost else none

@[inline] instance : Put (Option α) := ⟨fun | some cost => put cost | none => put infinity⟩

@[inline] instance : Get (Costs α) := ⟨call (Costs.mk (α := α))⟩
@[inline] instance : Get Stop := ⟨call Stop.mk⟩

@[specialize] def bestTour (c : Costs α) : Except String (List Nat × Option α) := do
  check c
  return match ← plan c with
    | some best => (best.tour, some best.cost)
    | none => ([], none)

@[specialize] def checkedTour (c : Costs α) (stops : List Stop) :
    Except String (List Nat × Option α) := do
  check c
  let tour ← checkProposal c stops
  return (tour, tourCost c tour)

def entries : List Entry := [
  entry "fits" fun _ _ => plain fits,
  entry "plan" fun α _ => plain (bestTour (α := α)),
  entry "check_plan" fun α _ => plain (checkedTour (α := α))]

end Bridge.Planner
