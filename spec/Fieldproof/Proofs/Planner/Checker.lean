import Fieldproof.Proofs.Basic
import Fieldproof.Proofs.Planner.Definitions

/-! # The checker's tests, valid proposals and feasible plans -/
namespace Fieldproof.Planner
variable {α : Type} {c : Costs α} {stops : List Stop} {tour : List Nat}

theorem perm_range_iff {list : List Nat} {count : Nat} :
    list.Perm (List.range count) ↔ list.Nodup ∧ ∀ item, item ∈ list ↔ item < count := by
  constructor
  · exact fun perm => ⟨perm.symm.nodup List.nodup_range, fun _ => by simp [perm.mem_iff]⟩
  · exact fun ⟨distinct, members⟩ =>
      (List.perm_ext_iff_of_nodup distinct List.nodup_range).mpr (by simpa using members)

theorem isSome_optionOf (stop : Stop) :
    (optionOf c stop).isSome ↔ stop.choice < c.optionFields.count stop.field := by
  have listed : c.optionFields.toList = (List.range c.optionFields.size).map (fieldOf c) :=
    List.ext_getElem (by simp) fun index known _ => by
      simp [fieldOf, show index < c.optionFields.size from known]
  rw [optionOf, isSome_getElem?, ← Array.count_toList, listed, List.count_eq_countP,
    List.countP_map, List.countP_eq_length_filter]
  rfl

theorem optionOf_eq_some {stop : Stop} {option : Nat} (named : optionOf c stop = some option) :
    option < c.optionFields.size ∧ fieldOf c option = stop.field := by
  simpa [fieldOf] using List.mem_of_getElem? named

theorem denotes_iff :
    Denotes c stops tour ↔
      (∀ stop ∈ stops, (optionOf c stop).isSome) ∧ tour = proposedTour c stops := by
  unfold Denotes proposedTour
  induction stops generalizing tour with
  | nil => simp
  | cons stop _ ih => cases tour <;> cases named : optionOf c stop <;> simp [named, ih] <;> grind

theorem Denotes.options (denotes : Denotes c stops tour) :
    (∀ option ∈ tour, option < c.optionFields.size) ∧
      tour.map (fieldOf c) = stops.map (·.field) := by
  induction stops generalizing tour with
  | nil => simp_all [Denotes]
  | cons stop _ ih =>
    obtain _ | ⟨option, tour⟩ := tour
    · cases denotes
    · obtain ⟨named, rest⟩ := List.cons.inj denotes
      simpa [optionOf_eq_some named] using ih rest

theorem ValidProposal.denotes (valid : ValidProposal c stops) :
    Denotes c stops (proposedTour c stops) :=
  denotes_iff.mpr ⟨fun stop mem => (isSome_optionOf stop).mpr (valid.available stop mem), rfl⟩

theorem ValidProposal.isPlan (valid : ValidProposal c stops) : IsPlan c (proposedTour c stops) := by
  obtain ⟨known, fields⟩ := valid.denotes.options
  refine ⟨⟨known, fields ▸ perm_range_iff.mpr ⟨valid.distinct, fun field => ?_⟩⟩, valid.drivable⟩
  rw [List.mem_map]
  exact ⟨fun ⟨stop, mem, same⟩ => same ▸ valid.requested stop mem, valid.complete field⟩

theorem Denotes.validProposal (denotes : Denotes c stops tour) (plan : IsPlan c tour) :
    ValidProposal c stops := by
  obtain ⟨distinct, members⟩ := perm_range_iff.mp (denotes.options.2 ▸ plan.visits.once)
  obtain ⟨named, rfl⟩ := denotes_iff.mp denotes
  exact {
    requested := fun _ mem => (members _).mp (List.mem_map_of_mem mem)
    distinct
    complete := fun field requested => List.mem_map.mp ((members field).mpr requested)
    available := fun stop mem => (isSome_optionOf stop).mp (named stop mem)
    drivable := plan.drivable }

/-- The checker counts only the requested fields, which is enough once no other is named. -/
theorem nodup_iff_count_requested (requested : ∀ stop ∈ stops, stop.field < c.fields) :
    (stops.map (·.field)).Nodup ↔ ∀ field < c.fields, (stops.map (·.field)).count field ≤ 1 := by
  refine List.nodup_iff_count.trans ⟨fun once field _ => once field, fun once field => ?_⟩
  by_cases named : field ∈ stops.map (·.field)
  · obtain ⟨stop, mem, rfl⟩ := List.mem_map.mp named
    exact once _ (requested stop mem)
  · simp [List.count_eq_zero_of_not_mem named]

theorem checkProposal_eq_ok :
    checkProposal c stops = .ok tour ↔
      (∀ stop ∈ stops, stop.field < c.fields) ∧
      (∀ field < c.fields, (stops.map (·.field)).count field ≤ 1) ∧
      (∀ field < c.fields, ∃ stop ∈ stops, stop.field = field) ∧
      (∀ stop ∈ stops, stop.choice < c.optionFields.count stop.field) ∧
      Drivable c (proposedTour c stops) ∧ proposedTour c stops = tour := by
  simp only [checkProposal, require_bind_eq_ok]
  simp [Drivable, proposedTour, isSome_optionOf, pure, Except.pure]

end Fieldproof.Planner
