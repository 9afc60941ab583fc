import Fieldproof.Proofs.Automaton.Definitions

/-! # One event, and one control step -/
namespace Fieldproof.Automaton
variable {fields : Nat} {state next : State} {event : Event}

theorem Move.step_eq (move : Move fields state event next) : step fields state event = next := by
  cases move <;> simp [step, headFor, *]

theorem step_failure (driving : Driving state) : step fields state .failure = .failed := by
  cases state <;> first | rfl | cases driving

theorem Changes.move_or_fail (changes : Changes fields state event) :
    Move fields state event (step fields state event) ∨ Driving state ∧ event = .failure := by
  cases state <;> cases event <;> try exact absurd rfl changes
  case goto.failure | scout.failure | return.failure => exact .inr ⟨trivial, rfl⟩
  all_goals
    left
    simp only [step, headFor]
    (try split) <;> constructor <;> omega

theorem Changes.move (changes : Changes fields state event) (notFailure : event ≠ .failure) :
    Move fields state event (step fields state event) :=
  changes.move_or_fail.resolve_right (notFailure ·.2)

theorem Transition.step_eq (transition : Transition fields state event next) :
    step fields state event = next := by
  cases transition with
  | move move => exact move.step_eq
  | fail driving => exact step_failure driving
  | stay noMove noFailure =>
    exact Decidable.byContradiction fun changes =>
      (Changes.move_or_fail changes).elim (noMove _) noFailure

theorem transition_step (fields : Nat) (state : State) (event : Event) :
    Transition fields state event (step fields state event) := by
  by_cases moves : ∃ next, Move fields state event next
  · obtain ⟨next, move⟩ := moves
    exact move.step_eq ▸ .move move
  by_cases fails : Driving state ∧ event = .failure
  · rw [fails.2, step_failure fails.1]
    exact .fail fails.1
  have stay := Transition.stay (not_exists.mp moves) fails
  rwa [stay.step_eq]

theorem Move.rank_eq (move : Move fields state event next) (valid : Valid fields state) :
    rank fields next + 1 = rank fields state := by
  cases move <;> simp only [rank, Valid] at * <;> omega

theorem Move.legIndex_eq (move : Move fields state event next) (valid : Valid fields state) :
    (event ≠ .start → legIndex fields next = legIndex fields state + 1) ∧
      (event = .start → legIndex fields state = 0 ∧ legIndex fields next = 0) := by
  cases move <;> simp [legIndex, Valid] at * <;> omega

theorem Valid.step (valid : Valid fields state) (event : Event) :
    Valid fields (step fields state event) := by
  cases state <;> cases event <;> simp only [Automaton.step, headFor] <;> (try split) <;> trivial

theorem Changes.rank_lt (changes : Changes fields state event) (valid : Valid fields state) :
    rank fields (step fields state event) < rank fields state := by
  obtain move | ⟨driving, rfl⟩ := changes.move_or_fail
  · exact Nat.le_of_eq (move.rank_eq valid)
  · rw [step_failure driving]
    cases state <;> simp only [rank, Valid, Driving] at * <;> omega

theorem driving_headFor (fields field : Nat) : Driving (headFor fields field) := by
  unfold headFor
  split <;> trivial

theorem run_failed (events : List Event) : run fields .failed events = .failed := by
  induction events with
  | nil => rfl
  | cons event _ ih => cases event <;> exact ih

/-- A control step that holds a failure applies at most a start before it. -/
theorem controlStep_of_failure {events : List Event} (failure : .failure ∈ events) :
    ∃ later, controlStep fields state events = run fields
      (step fields (if .start ∈ events then step fields state .start else state) .failure) later :=
  ⟨[.entryReached, .loopClosed, .homeStopped].filter events.contains, by
    rw [controlStep, eventOrder, List.filter_cons, List.filter_cons (x := Event.failure)]
    by_cases start : .start ∈ events <;> simp [run, start, failure]⟩

theorem UnderWay.driving {events : List Event} (underWay : UnderWay state events) :
    Driving (if .start ∈ events then step fields state .start else state) := by
  obtain driving | ⟨rfl, start⟩ := underWay
  · cases state <;> simp_all [step, Driving]
  · simpa [start, step] using driving_headFor fields 0

end Fieldproof.Automaton
