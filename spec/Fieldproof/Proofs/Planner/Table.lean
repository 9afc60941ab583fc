import Fieldproof.Proofs.Planner.Route

/-!
# The programme's table

The table obeys a recurrence, and each of its entries is a route. Neither needs a law of numbers.
-/
namespace Fieldproof.Planner
variable {α : Type} [Number α] {c : Costs α} {plan : Plan α}

/-- The table's entry for a set of fields and a last option. -/
def entry (c : Costs α) (visited option : Nat) : Option (Plan α) :=
  bestEndingAt c (subsetRows c visited) visited option

/-- The programme's choice among the entries for `visited`, each with one more edge paid. -/
def leave (c : Costs α) (visited : Nat) (edge : Option Nat → Option α) : Option (Plan α) :=
  if visited = 0 then pay (some { tour := [], cost := zero }) (edge none)
  else cheapest (fun last => pay (entry c visited last) (edge (some last))) c.optionFields.size

theorem subsetRows_eq (c : Costs α) (sets : Nat) :
    subsetRows c sets = (Array.range sets).map fun visited =>
      (Array.range c.optionFields.size).map (entry c visited) := by
  induction sets with
  | zero => simp [subsetRows, Array.range_eq_range']
  | succ sets ih =>
    rw [Array.range_succ, Array.map_append, ← ih, subsetRows, Nat.fold_succ]
    simp only [List.map_toArray, List.map, Array.append_singleton]
    rfl

theorem cheapest_congr {first second : Nat → Option (Plan α)} {count : Nat}
    (same : ∀ index < count, first index = second index) :
    cheapest first count = cheapest second count := by
  induction count with
  | zero => rfl
  | succ count ih => rw [cheapest, cheapest, ih (by grind), same count (by omega)]

theorem cheapest_row {visited sets : Nat} (computed : visited < sets) (edge : Nat → Option α) :
    cheapest (fun last => pay (((subsetRows c sets).getD visited #[]).getD last none) (edge last))
        ((subsetRows c sets).getD visited #[]).size =
      cheapest (fun last => pay (entry c visited last) (edge last)) c.optionFields.size := by
  have row : (subsetRows c sets).getD visited #[] =
      (Array.range c.optionFields.size).map (entry c visited) := by
    simp [subsetRows_eq, computed]
  rw [row, Array.size_map, Array.size_range]
  exact cheapest_congr fun last known => by simp [known]

theorem flip_flip (set bit : Nat) : set ^^^ 1 <<< bit ^^^ 1 <<< bit = set := by
  simp [Nat.xor_assoc]

theorem flip_lt {set bit : Nat} (present : set.testBit bit) : set ^^^ 1 <<< bit < set := by
  refine Nat.lt_of_le_of_ne (Nat.le_of_testBit fun other => ?_) fun same => ?_
  · rw [testBit_flip]
    grind
  · have := testBit_flip set bit bit
    simp [same, present] at this

theorem entry_eq (c : Costs α) (visited option : Nat) :
    entry c visited option =
      if visited.testBit (fieldOf c option) then
        (pay (leave c (visited ^^^ 1 <<< fieldOf c option) (transit c · option))
          (c.visit.getD option none)).map fun plan => { plan with tour := plan.tour ++ [option] }
      else none := by
  rw [entry, bestEndingAt, ← fieldOf]
  refine ite_congr rfl (fun present => ?_) fun _ => rfl
  simp only [cheapest_row (flip_lt present), leave]

theorem allFields_eq_zero {fields : Nat} : 2 ^ fields - 1 = 0 ↔ fields = 0 := by
  have := Nat.one_lt_two_pow_iff (n := fields)
  omega

theorem solve_eq (nonEmpty : c.fields ≠ 0) :
    solve c = cheapest (fun last => pay (entry c (2 ^ c.fields - 1) last) (c.toHome.getD last none))
      c.optionFields.size := by
  rw [solve, if_neg nonEmpty]
  exact cheapest_row (Nat.sub_one_lt (Nat.ne_of_gt (Nat.two_pow_pos _))) _

theorem pay_eq_some {start : Option (Plan α)} {edge : Option α}
    (paid : pay start edge = some plan) :
    ∃ before cost, start = some before ∧ edge = some cost ∧
      plan = { before with cost := before.cost + cost } := by
  cases start <;> cases edge <;> cases paid
  exact ⟨_, _, rfl, rfl, rfl⟩

theorem cheapest_eq_some {candidate : Nat → Option (Plan α)} {count : Nat}
    (chosen : cheapest candidate count = some plan) :
    ∃ index < count, candidate index = some plan := by
  induction count with
  | zero => cases chosen
  | succ count ih =>
    have : cheapest candidate count = some plan ∨ candidate count = some plan := by
      unfold cheapest at chosen
      grind
    obtain earlier | newest := this
    · obtain ⟨index, below, same⟩ := ih earlier
      exact ⟨index, by omega, same⟩
    · exact ⟨count, by omega, newest⟩

theorem route_of_entry {visited option : Nat} (known : option < c.optionFields.size)
    (found : entry c visited option = some plan) : Route c visited (some option) plan := by
  induction visited using Nat.strongRecOn generalizing option plan with | _ visited ih
  rw [entry_eq, Option.ite_none_right_eq_some, Option.map_eq_some_iff] at found
  obtain ⟨present, _, paid, rfl⟩ := found
  obtain ⟨arrival, _, arrived, loop, rfl⟩ := pay_eq_some paid
  have fresh : (visited ^^^ 1 <<< fieldOf c option).testBit (fieldOf c option) = false := by
    rw [testBit_flip]
    simp [present]
  rw [← flip_flip visited (fieldOf c option)]
  unfold leave at arrived
  split at arrived
  next first =>
    obtain ⟨_, _, ⟨⟩, way, rfl⟩ := pay_eq_some arrived
    exact Route.extend (plan := ⟨[], zero⟩) (first ▸ .home) known fresh way loop
  next =>
    obtain ⟨last, lastKnown, paid⟩ := cheapest_eq_some arrived
    obtain ⟨_, _, before, way, rfl⟩ := pay_eq_some paid
    exact (ih _ (flip_lt present) lastKnown before).extend known fresh way loop

theorem solve_feasible (solved : solve c = some plan) :
    IsPlan c plan.tour ∧ tourCost c plan.tour = some plan.cost := by
  suffices VisitsEachField c plan.tour ∧ tourCost c plan.tour = some plan.cost from
    ⟨⟨this.1, drivable_iff.mpr ⟨_, this.2⟩⟩, this.2⟩
  by_cases empty : c.fields = 0
  · rw [solve, if_pos empty] at solved
    cases solved
    exact ⟨⟨nofun, by simp [empty]⟩, rfl⟩
  · obtain ⟨last, known, paid⟩ := cheapest_eq_some (solve_eq empty ▸ solved)
    obtain ⟨_, _, found, home, rfl⟩ := pay_eq_some paid
    have route := route_of_entry known found
    exact ⟨route.visitsEachField_iff.mpr rfl, by rw [route.tourCost_eq, home]; rfl⟩

end Fieldproof.Planner
