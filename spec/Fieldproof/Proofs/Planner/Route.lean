import Fieldproof.Proofs.Planner.Definitions

/-!
# Routes

A route is the start of a tour, built one option at a time as the programme builds it. The routes
through all fields that can go home are exactly the feasible plans.
-/
namespace Fieldproof.Planner
variable {α : Type} [Number α] {c : Costs α} {visited : Nat} {last : Option Nat} {plan : Plan α}

/-- `start` plus the edges from left to right, or `none` if one of them is infeasible. -/
def total (start : α) (edges : List (Option α)) : Option α :=
  edges.foldlM (fun total edge => edge.map (total + ·)) start

@[simp] theorem total_nil (start : α) : total start [] = some start := rfl

@[simp] theorem total_cons (start : α) (edge : Option α) (rest : List (Option α)) :
    total start (edge :: rest) = edge.bind fun cost => total (start + cost) rest := by
  cases edge <;> rfl

theorem isSome_total (start : α) (edges : List (Option α)) :
    (total start edges).isSome ↔ ∀ edge ∈ edges, edge.isSome := by
  induction edges generalizing start with
  | nil => simp
  | cons edge _ ih => cases edge <;> simp [ih]

theorem drivable_iff {tour : List Nat} : Drivable c tour ↔ ∃ cost, tourCost c tour = some cost :=
  (isSome_total zero _).symm.trans Option.isSome_iff_exists

/-- `plan` leads from home through the fields of the bit set `visited`, and ends at `last`. -/
inductive Route (c : Costs α) : (visited : Nat) → (last : Option Nat) → (plan : Plan α) → Prop
  | home : Route c 0 none { tour := [], cost := zero }
  | extend {visited last plan option way loop} : Route c visited last plan →
    option < c.optionFields.size → visited.testBit (fieldOf c option) = false →
    transit c last option = some way → c.visit.getD option none = some loop →
    Route c (visited ^^^ 1 <<< fieldOf c option) (some option)
      { tour := plan.tour ++ [option], cost := plan.cost + way + loop }

theorem testBit_flip (set flipped bit : Nat) :
    (set ^^^ 1 <<< flipped).testBit bit = (set.testBit bit ^^ decide (flipped = bit)) := by
  rw [Nat.testBit_xor, Nat.one_shiftLeft, Nat.testBit_two_pow]

namespace Route

theorem testBit_iff (route : Route c visited last plan) (field : Nat) :
    visited.testBit field ↔ field ∈ plan.tour.map (fieldOf c) := by
  induction route with
  | home => simp
  | extend _ _ fresh _ _ ih =>
    simp only [testBit_flip, List.map_append, List.mem_append, ← ih, List.map, List.mem_singleton]
    grind

theorem known (route : Route c visited last plan) :
    ∀ option ∈ plan.tour, option < c.optionFields.size := by
  induction route <;> grind

theorem distinct (route : Route c visited last plan) : (plan.tour.map (fieldOf c)).Nodup := by
  induction route with
  | home => simp
  | extend route _ fresh _ _ ih =>
    rw [List.map_append, List.map_singleton, (List.perm_append_singleton ..).nodup_iff]
    exact List.nodup_cons.mpr ⟨by simp only [← route.testBit_iff, fresh]; decide, ih⟩

theorem visitsEachField_iff (route : Route c visited last plan) :
    VisitsEachField c plan.tour ↔ visited = 2 ^ c.fields - 1 := by
  have : (plan.tour.map (fieldOf c)).Perm (List.range c.fields) ↔ visited = 2 ^ c.fields - 1 := by
    rw [List.perm_ext_iff_of_nodup route.distinct List.nodup_range, Nat.eq_iff_testBit_eq]
    refine forall_congr' fun field => ?_
    rw [← route.testBit_iff, Nat.testBit_two_pow_sub_one, Bool.eq_iff_iff (b := decide _)]
    simp
  exact ⟨(this.mp ·.once), fun all => ⟨route.known, this.mpr all⟩⟩

theorem tourCost_append (route : Route c visited last plan) (rest : List Nat) :
    tourCost c (plan.tour ++ rest) = total plan.cost (edges c last rest) := by
  induction route generalizing rest with
  | home => rfl
  | extend _ _ _ way loop ih =>
    rw [List.append_assoc, ih, List.singleton_append, edges, way, loop]
    rfl

theorem tourCost_eq {last : Nat} (route : Route c visited (some last) plan) :
    tourCost c plan.tour = (c.toHome.getD last none).map (plan.cost + ·) := by
  rw [← plan.tour.append_nil, route.tourCost_append]
  exact bind_pure _

/-- A route can follow any feasible plan that begins with it. -/
theorem follow (route : Route c visited last plan) (rest : List Nat)
    (feasible : IsPlan c (plan.tour ++ rest)) :
    ∃ visited last whole, Route c visited last whole ∧ whole.tour = plan.tour ++ rest := by
  induction rest generalizing visited last plan with
  | nil => exact ⟨_, _, _, route, by simp⟩
  | cons option rest ih =>
    obtain ⟨cost, costs⟩ := drivable_iff.mp feasible.drivable
    simp only [route.tourCost_append, edges, total_cons, Option.bind_eq_some_iff] at costs
    obtain ⟨_, way, _, loop, _⟩ := costs
    have distinct := feasible.visits.once.symm.nodup List.nodup_range
    rw [List.map_append, List.nodup_append] at distinct
    have fresh : visited.testBit (fieldOf c option) = false := Bool.eq_false_iff.mpr fun seen =>
      distinct.2.2 _ ((route.testBit_iff _).mp seen) _ List.mem_cons_self rfl
    have longer := route.extend (feasible.visits.known option (by simp)) fresh way loop
    simpa using ih longer (by simpa using feasible)

theorem eq_home_iff (route : Route c visited last plan) : visited = 0 ↔ last = none := by
  cases route with
  | home => simp
  | @extend visited _ _ option _ _ _ _ fresh =>
    have := testBit_flip visited (fieldOf c option) (fieldOf c option)
    exact ⟨fun empty => by simp [empty, fresh] at this, nofun⟩

theorem last_lt {last : Nat} (route : Route c visited (some last) plan) :
    last < c.optionFields.size := by
  cases route
  assumption

end Route

theorem IsPlan.route {tour : List Nat} (feasible : IsPlan c tour) :
    ∃ last plan, Route c (2 ^ c.fields - 1) last plan ∧ plan.tour = tour := by
  obtain ⟨_, last, plan, route, same⟩ := Route.home.follow tour feasible
  obtain rfl : plan.tour = tour := same
  exact ⟨last, plan, route.visitsEachField_iff.mp feasible.visits ▸ route, rfl⟩

end Fieldproof.Planner
