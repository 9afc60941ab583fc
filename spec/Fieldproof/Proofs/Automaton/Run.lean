import Fieldproof.Proofs.Automaton.Step

/-! # Runs: how many events can change the state, and what a state tells of the past -/
namespace Fieldproof.Automaton
variable {fields : Nat} {state : State} {event : Event} {events : List Event}

theorem length_changingEvents_le (valid : Valid fields state) (events : List Event) :
    (changingEvents fields state events).length ≤ rank fields state := by
  fun_induction changingEvents fields state events with
  | case1 => simp
  | case2 _ _ _ _ ih => exact ih valid
  | case3 _ event _ changes ih =>
    exact Nat.lt_of_le_of_lt (ih (valid.step event)) (Changes.rank_lt changes valid)

/-- The first change is the start, which is no milestone. -/
theorem countP_changingEvents_lt (fields : Nat) (events : List Event) :
    (changingEvents fields .idle events).countP isMilestone < rank fields .idle := by
  induction events with
  | nil => simp [changingEvents, rank]
  | cons event rest ih =>
    rw [changingEvents]
    split
    · exact ih
    next changes =>
      obtain rfl : event = .start := by cases event <;> first | rfl | exact absurd rfl changes
      have valid : Valid fields .idle := trivial
      rw [List.countP_cons_of_neg (by decide)]
      exact Nat.lt_of_le_of_lt
        (Nat.le_trans List.countP_le_length (length_changingEvents_le (valid.step _) rest))
        (Changes.rank_lt changes valid)

theorem run_remaining_fields (count field : Nat) (sum : field + count = fields) :
    run fields (headFor fields field) (List.replicate count [.entryReached, .loopClosed]).flatten =
      .return := by
  induction count generalizing field with
  | zero => simp [run, headFor, ← sum]
  | succ count ih =>
    rw [headFor, if_pos (by omega)]
    exact ih (field + 1) (by omega)

theorem Occurs.append {later : Event} (occurs : Occurs fields events state event) :
    Occurs fields (events ++ [later]) state event := by
  obtain ⟨before, after, rfl, reached⟩ := occurs
  exact ⟨before, after ++ [later], by simp, reached⟩

/-- What must have happened in a run that ends in the given state. -/
def History (fields : Nat) (events : List Event) : State → Prop
  | .goto field => LoopsClosed fields events field
  | .scout field =>
    Occurs fields events (.goto field) .entryReached ∧ LoopsClosed fields events field
  | .return => LoopsClosed fields events fields
  | .done => LoopsClosed fields events fields ∧ Occurs fields events .return .homeStopped
  | .idle | .failed => True

theorem History.append (history : History fields events state) (later : Event) :
    History fields (events ++ [later]) state := by
  cases state <;> simp only [History, LoopsClosed] at * <;> grind [Occurs.append]

theorem History.move {next : State} (history : History fields events state)
    (move : Move fields state event next) (occurs : Occurs fields events state event) :
    History fields events next := by
  cases move <;> simp only [History, LoopsClosed] at * <;> grind

theorem History.step (history : History fields events (run fields .idle events)) (event : Event) :
    History fields (events ++ [event]) (run fields .idle (events ++ [event])) := by
  have transition : Transition fields (run fields .idle events) event
      (run fields .idle (events ++ [event])) := by
    simpa [run] using transition_step ..
  generalize run fields .idle (events ++ [event]) = next at transition
  cases transition with
  | move move => exact (history.append event).move move ⟨events, [], rfl, rfl⟩
  | fail => trivial
  | stay => exact history.append event

theorem history_of_run (reached : run fields .idle events = state) :
    History fields events state := by
  subst reached
  rw [← events.reverse_reverse]
  induction events.reverse with
  | nil => trivial
  | cons event _ ih => exact List.reverse_cons ▸ ih.step event

end Fieldproof.Automaton
