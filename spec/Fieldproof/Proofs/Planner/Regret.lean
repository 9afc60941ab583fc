import Fieldproof.Proofs.Exact
import Fieldproof.Proofs.Planner.Optimality

/-!
# Exact costs, and planning with estimates of them

Absolute and relative errors are two cases of one band round the true cost, so one bound
gives both.
-/
namespace Fieldproof.Planner
variable {α : Type}

/-- An edge is infeasible in both tables, or else its true cost and its estimate are `close`. -/
def EdgeEstimated (close : α → α → Prop) : Option α → Option α → Prop
  | some actual, some estimate => close actual estimate
  | none, none => True
  | _, _ => False

/-- The two tables describe the same fields and options and agree on what the vehicle can drive.
Each true cost and its estimate are `close`. -/
structure Estimated (close : α → α → Prop) (actual estimate : Costs α) : Prop where
  fields : estimate.fields = actual.fields
  optionFields : estimate.optionFields = actual.optionFields
  fromHome : ∀ option < actual.optionFields.size,
    EdgeEstimated close (transit actual none option) (transit estimate none option)
  between : ∀ last < actual.optionFields.size, ∀ option < actual.optionFields.size,
    EdgeEstimated close (transit actual (some last) option) (transit estimate (some last) option)
  visit : ∀ option < actual.optionFields.size,
    EdgeEstimated close (actual.visit.getD option none) (estimate.visit.getD option none)
  toHome : ∀ option < actual.optionFields.size,
    EdgeEstimated close (actual.toHome.getD option none) (estimate.toHome.getD option none)

theorem Estimated.visitsEachField_iff {close : α → α → Prop} {actual estimate : Costs α}
    (estimated : Estimated close actual estimate) {tour : List Nat} :
    VisitsEachField estimate tour ↔ VisitsEachField actual tour := by
  have sameField : fieldOf estimate = fieldOf actual := by
    funext option
    rw [fieldOf, estimated.optionFields, fieldOf]
  have := estimated.fields
  have := estimated.optionFields
  constructor <;> exact fun ⟨known, once⟩ => ⟨by simp_all, by simp_all⟩

theorem VisitsEachField.length_eq {c : Costs α} {tour : List Nat}
    (visits : VisitsEachField c tour) : tour.length = c.fields := by
  simpa using visits.once.length_eq

theorem eachCost_true (c : Costs α) : EachCost (fun _ => True) c :=
  fun _ _ _ _ => trivial

variable [Exact α]

/-- The estimate is off by at most `error`, in either direction. -/
def AbsoluteError (error actual estimate : α) : Prop :=
  abs (estimate - actual) ≤ error

/-- The estimate is off by at most the fraction `error` of the true cost, in either direction. -/
def RelativeError (error actual estimate : α) : Prop :=
  abs (estimate - actual) ≤ error * actual

/-- The tour is a feasible plan. If any other costs `x`, this one costs at most `bound x`. -/
structure NearOptimal (c : Costs α) (tour : List Nat) (bound : α → α) : Prop where
  feasible : IsPlan c tour
  near : ∀ other, IsPlan c other → ∃ cost otherCost,
    tourCost c tour = some cost ∧ tourCost c other = some otherCost ∧ cost ≤ bound otherCost

theorem exactLaws : CostLaws fun _ : α => True := by
  constructor <;> grind [Exact.zero_eq]

/-- The estimate is within the fraction `relative` of the true cost, plus `absolute`. -/
def Band (relative absolute actual estimate : α) : Prop :=
  (1 - relative) * actual - absolute ≤ estimate ∧ estimate ≤ (1 + relative) * actual + absolute

theorem AbsoluteError.band {error actual estimate : α}
    (close : AbsoluteError error actual estimate) : Band 0 error actual estimate := by
  rw [AbsoluteError, Exact.abs_eq] at close
  grind [Band]

theorem RelativeError.band {error actual estimate : α}
    (close : RelativeError error actual estimate) : Band error 0 actual estimate := by
  rw [RelativeError, Exact.abs_eq] at close
  grind [Band]

theorem Band.compare {relative count absolute cost estimate other otherEstimate : α}
    (first : Band relative (count * absolute) cost estimate)
    (second : Band relative (count * absolute) other otherEstimate)
    (le : estimate ≤ otherEstimate) :
    (1 - relative) * cost ≤ (1 + relative) * other + 2 * count * absolute := by
  grind [Band]

variable {close : α → α → Prop} {relative absolute : α} {actual estimate : Costs α}

/-- The bands of the edges add up to a band of their sum. -/
theorem EdgeEstimated.total_cons (band : ∀ {a e}, close a e → Band relative absolute a e)
    {edge estimatedEdge : Option α} (estimated : EdgeEstimated close edge estimatedEdge)
    {start estimatedStart slack : α} (starts : Band relative slack start estimatedStart)
    {result : α → α → Prop} {rest estimatedRest : List (Option α)}
    (continues : ∀ {a e}, Band relative (slack + absolute) a e →
      EdgeEstimated result (total a rest) (total e estimatedRest)) :
    EdgeEstimated result (total start (edge :: rest))
      (total estimatedStart (estimatedEdge :: estimatedRest)) := by
  rw [Planner.total_cons, Planner.total_cons]
  match edge, estimatedEdge, estimated with
  | none, none, _ => trivial
  | some _, some _, estimated =>
    have := band estimated
    exact continues (by grind [Band])

theorem Estimated.total (estimated : Estimated close actual estimate)
    (band : ∀ {a e}, close a e → Band relative absolute a e) (nonNegative : 0 ≤ absolute)
    {tour : List Nat} (known : ∀ option ∈ tour, option < actual.optionFields.size)
    {last : Option Nat} (lastKnown : ∀ option ∈ last, option < actual.optionFields.size)
    {start estimatedStart slack : α} (starts : Band relative slack start estimatedStart) :
    EdgeEstimated (Band relative (slack + (2 * Number.ofNat tour.length + 1) * absolute))
      (total start (edges actual last tour)) (total estimatedStart (edges estimate last tour)) := by
  induction tour generalizing last start estimatedStart slack with
  | nil =>
    rw [List.length_nil, Exact.count_zero]
    cases last with
    | none => show Band ..; grind [Band]
    | some last =>
      refine (estimated.toHome last (lastKnown _ rfl)).total_cons band starts fun _ => ?_
      show Band ..
      grind [Band]
  | cons option tour ih =>
    obtain ⟨optionKnown, known⟩ := List.forall_mem_cons.mp known
    have way : EdgeEstimated close (transit actual last option) (transit estimate last option) := by
      cases last with
      | none => exact estimated.fromHome _ optionKnown
      | some last => exact estimated.between _ (lastKnown _ rfl) _ optionKnown
    refine way.total_cons band starts fun arrived =>
      (estimated.visit _ optionKnown).total_cons band arrived fun looped => ?_
    have rest := ih known (last := some option) (by simpa using optionKnown) looped
    rw [List.length_cons, Exact.count_succ]
    exact (show slack + absolute + absolute + (2 * Number.ofNat tour.length + 1) * absolute =
      slack + (2 * (Number.ofNat tour.length + 1) + 1) * absolute by grind) ▸ rest

theorem Estimated.tourCost (estimated : Estimated close actual estimate)
    (band : ∀ {a e}, close a e → Band relative absolute a e) (nonNegative : 0 ≤ absolute)
    {tour : List Nat} (visits : VisitsEachField actual tour) :
    EdgeEstimated (Band relative ((2 * Number.ofNat actual.fields + 1) * absolute))
      (tourCost actual tour) (tourCost estimate tour) := by
  rw [← Lean.Grind.AddCommMonoid.zero_add (_ * absolute), ← visits.length_eq]
  exact estimated.total band nonNegative visits.known (last := none) nofun
    (show Band relative 0 0 0 by grind [Band])

/-- The chosen tour is the cheaper one by the estimates, and both estimates lie in their bands. -/
theorem Estimated.nearOptimal (estimated : Estimated close actual estimate)
    (band : ∀ {a e}, close a e → Band relative absolute a e) (nonNegative : 0 ≤ absolute)
    {plan : Plan α} (solved : solve estimate = some plan) {bound : α → α}
    (bounds : ∀ cost other, (1 - relative) * cost ≤
        (1 + relative) * other + 2 * (2 * Number.ofNat actual.fields + 1) * absolute →
      cost ≤ bound other) :
    NearOptimal actual plan.tour bound := by
  have optimal := exactLaws.optimal (eachCost_true estimate) solved
  have visits := estimated.visitsEachField_iff.mp optimal.feasible.visits
  have chosen := optimal.cost_eq ▸ estimated.tourCost band nonNegative visits
  match costs : Planner.tourCost actual plan.tour, chosen with
  | some cost, chosen =>
    refine ⟨⟨visits, drivable_iff.mpr ⟨_, costs⟩⟩, fun other feasible => ?_⟩
    obtain ⟨otherCost, otherCosts⟩ := drivable_iff.mp feasible.drivable
    have rival := otherCosts ▸ estimated.tourCost band nonNegative feasible.visits
    match estimates : Planner.tourCost estimate other, rival with
    | some _, rival =>
      obtain ⟨_, same, le⟩ := optimal.least other
        ⟨estimated.visitsEachField_iff.mpr feasible.visits, drivable_iff.mpr ⟨_, estimates⟩⟩
      cases estimates.symm.trans same
      exact ⟨_, _, costs, otherCosts, bounds _ _ (Band.compare chosen rival le)⟩

end Fieldproof.Planner
