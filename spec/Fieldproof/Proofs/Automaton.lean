import Fieldproof.Proofs.Automaton.Run

/-! # Theorems about the mission automaton -/
namespace Fieldproof.Automaton

/-- The transition relation never offers two different outcomes for one event in one state.

Rules: `step`. -/
theorem trans_deterministic {fields : Nat} {state next other : State} {event : Event}
    (first : Transition fields state event next) (second : Transition fields state event other) :
    next = other :=
  first.step_eq.symm.trans second.step_eq

/-- The transition relation has an outcome for every event in every state.

Rules: `step`. -/
theorem trans_total (fields : Nat) (state : State) (event : Event) :
    ∃ next, Transition fields state event next :=
  ⟨_, transition_step fields state event⟩

/-- The function that runs makes exactly the transitions that the relation lists.

Rules: `headFor`. -/
theorem trans_iff_step (fields : Nat) (state next : State) (event : Event) :
    Transition fields state event next ↔ step fields state event = next :=
  ⟨Transition.step_eq, (· ▸ transition_step fields state event)⟩

/-- Whatever events arrive, a mission that begins idle never names a field beyond its own. So each
state that can occur meets the assumption of the theorems about the rank and the leg index.

Rules: `step`, `headFor`. -/
theorem run_valid (fields : Nat) (events : List Event) : Valid fields (run fields .idle events) :=
  List.foldlRecOn events (step fields) (motive := Valid fields) trivial
    fun _ valid event _ => valid.step event

/-- Failures aside, each change of state leaves the mission exactly one event nearer to its end.
Assumes that the state names no field beyond the mission's. -/
theorem step_rank {fields : Nat} {state : State} {event : Event} (valid : Valid fields state)
    (changes : Changes fields state event) (notFailure : event ≠ .failure) :
    rank fields (step fields state event) + 1 = rank fields state :=
  (changes.move notFailure).rank_eq valid

/-- Once a failure has taken effect, the mission needs no more events. -/
theorem step_rank_failure {fields : Nat} {state : State} (changes : Changes fields state .failure) :
    rank fields (step fields state .failure) = 0 := by
  cases state <;> first | rfl | exact absurd rfl changes

/-- Whatever events arrive, a mission of `n` fields that begins idle changes its state no more than
`2n + 2` times.

Rules: `step`, `rank`. -/
theorem changes_le (fields : Nat) (events : List Event) :
    (changingEvents fields .idle events).length ≤ 2 * fields + 2 :=
  length_changingEvents_le (state := .idle) trivial events

/-- Whatever events arrive, no more than `2n + 1` milestones take effect in a mission of `n` fields
that begins idle.

Rules: `step`, `rank`. -/
theorem milestones_le (fields : Nat) (events : List Event) :
    (changingEvents fields .idle events).countP isMilestone ≤ 2 * fields + 1 :=
  Nat.le_of_lt_succ (countP_changingEvents_lt fields events)

/-- Until a mission is done or has failed, some event moves it on, and that event is no failure. -/
theorem no_deadlock (fields : Nat) {state : State} (notFinal : ¬Final state) :
    ∃ event, event ≠ .failure ∧ step fields state event ≠ state :=
  match state with
  | .idle => ⟨.start, by grind [step, headFor]⟩
  | .goto _ => ⟨.entryReached, nofun, nofun⟩
  | .scout _ => ⟨.loopClosed, by grind [step, headFor]⟩
  | .return => ⟨.homeStopped, nofun, nofun⟩
  | .done | .failed => by simp [Final] at notFinal

/-- A mission of `n` fields can be completed: the start, an entry and a closed loop for each field,
and the stop at home are `2n + 2` events, and they lead from idle to done.

Rules: `step`, `headFor`. -/
theorem run_expected (fields : Nat) :
    run fields .idle (expectedEvents fields) = .done ∧
      (expectedEvents fields).length = 2 * fields + 2 := by
  have home := run_remaining_fields fields 0 (Nat.zero_add fields)
  rw [run] at home
  simp [run, expectedEvents, step.eq_1, home, step.eq_4, Nat.mul_comm]

/-- Each milestone that takes effect moves the vehicle to the very next leg, and the start leaves it
on leg 0. Assumes that the state names no field beyond the mission's. -/
theorem step_legIndex {fields : Nat} {state : State} {event : Event} (valid : Valid fields state)
    (changes : Changes fields state event) (notFailure : event ≠ .failure) :
    (event ≠ .start → legIndex fields (step fields state event) = legIndex fields state + 1) ∧
      (event = .start →
        legIndex fields state = 0 ∧ legIndex fields (step fields state event) = 0) :=
  (changes.move notFailure).legIndex_eq valid

/-- While the vehicle drives, the leg index points at one of the mission's `2n + 1` legs. Assumes
that the state names no field beyond the mission's. -/
theorem legIndex_lt {fields : Nat} {state : State} (valid : Valid fields state)
    (driving : Driving state) : legIndex fields state < 2 * fields + 1 := by
  cases state <;> simp only [legIndex, Valid, Driving] at * <;> omega

/-- A mission that is done or has failed stays so, whichever event follows. -/
theorem final_absorbing (fields : Nat) {state : State} (final : Final state) (event : Event) :
    step fields state event = state := by
  obtain rfl | rfl := final <;> cases event <;> rfl

/-- A failure while the vehicle drives, on any leg, ends the mission as failed. -/
theorem failure_ends (fields : Nat) {state : State} (driving : Driving state) :
    step fields state .failure = .failed :=
  step_failure driving

/-- A mission that began idle and is now done has closed the loop of every field while scouting that
field, and has stopped at home while returning.

Rules: `step`, `headFor`. -/
theorem run_done {fields : Nat} {events : List Event} (done : run fields .idle events = .done) :
    LoopsClosed fields events fields ∧ Occurs fields events .return .homeStopped :=
  history_of_run done

/-- A mission becomes done in one way alone: it is returning, and the vehicle stops at home. -/
theorem done_only_after_home {fields : Nat} {state : State} {event : Event}
    (notYet : state ≠ .done) (done : step fields state event = .done) :
    state = .return ∧ event = .homeStopped := by
  cases (trans_iff_step ..).mpr done with
  | move move => cases move; exact ⟨rfl, rfl⟩
  | stay => contradiction

/-- A mission that began idle and now scouts a field has reached that field's entry while heading
for it, and has closed the loop of every field before it.

Rules: `step`, `headFor`. -/
theorem run_scout {fields field : Nat} {events : List Event}
    (scouting : run fields .idle events = .scout field) :
    Occurs fields events (.goto field) .entryReached ∧ LoopsClosed fields events field :=
  history_of_run scouting

/-- A policy sees three phase flags. Exactly one is on while the vehicle drives, and all are off
before the start and after the end. -/
theorem phaseOneHot_spec (state : State) :
    (phaseOneHot state).length = 3 ∧ (Driving state → (phaseOneHot state).count true = 1) ∧
      (¬Driving state → (phaseOneHot state).count true = 0) := by
  cases state <;> simp [phaseOneHot, Driving]

/-- The outcome of a control step depends on which events it holds, and neither on their order nor
on how often each is given. -/
theorem controlStep_order_free (fields : Nat) (state : State) {events others : List Event}
    (same : SameEvents events others) :
    controlStep fields state events = controlStep fields state others := by
  have : events.contains = others.contains := by
    funext event
    simpa using ⟨(same.1 ·), (same.2 ·)⟩
  rw [controlStep, this, controlStep]

/-- A control step that holds a failure ends the mission as failed, whichever milestones it holds
too, the stop at home included. Assumes that the vehicle is driving or starts in this same step.

Rules: `eventOrder`. -/
theorem controlStep_failure_first (fields : Nat) {state : State} {events : List Event}
    (underWay : UnderWay state events) (failure : .failure ∈ events) :
    controlStep fields state events = .failed := by
  obtain ⟨later, steps⟩ := controlStep_of_failure (fields := fields) (state := state) failure
  rw [steps, step_failure underWay.driving, run_failed]

end Fieldproof.Automaton
