import Fieldproof.Automaton

/-! # The terms in which the automaton's theorems are stated -/
namespace Fieldproof.Automaton

/-- The moves that advance a mission, listed apart from `step` so that the two can be compared. -/
inductive Move (fields : Nat) : State → Event → State → Prop
  | start : 0 < fields → Move fields .idle .start (.goto 0)
  | startEmpty : fields = 0 → Move fields .idle .start .return
  | enter {field} : Move fields (.goto field) .entryReached (.scout field)
  | nextField {field} :
    field + 1 < fields → Move fields (.scout field) .loopClosed (.goto (field + 1))
  | lastField {field} : fields ≤ field + 1 → Move fields (.scout field) .loopClosed .return
  | finish : Move fields .return .homeStopped .done

/-- The vehicle is on its way to a field, round a field, or on its way home. -/
def Driving : State → Prop
  | .goto _ | .scout _ | .return => True
  | .idle | .done | .failed => False

/-- The transition relation: one of the moves, a failure while driving, or else no change. -/
inductive Transition (fields : Nat) : State → Event → State → Prop
  | move {state event next} : Move fields state event next → Transition fields state event next
  | fail {state} : Driving state → Transition fields state .failure .failed
  | stay {state event} : (∀ next, ¬Move fields state event next) →
    ¬(Driving state ∧ event = .failure) → Transition fields state event state

/-- The mission is over, as done or as failed. -/
def Final (state : State) : Prop :=
  state = .done ∨ state = .failed

/-- If the state names a field, the mission has that field. -/
def Valid (fields : Nat) : State → Prop
  | .goto field | .scout field => field < fields
  | _ => True

/-- The event leads to a different state. -/
def Changes (fields : Nat) (state : State) (event : Event) : Prop :=
  step fields state event ≠ state

/-- The event reports progress: an entry reached, a loop closed, or the stop at home. -/
def isMilestone : Event → Bool
  | .entryReached | .loopClosed | .homeStopped => true
  | .start | .failure => false

/-- The vehicle is driving already, or the events of this control step start its mission. -/
def UnderWay (state : State) (events : List Event) : Prop :=
  Driving state ∨ state = .idle ∧ .start ∈ events

/-- Each event of either list is in the other too, in any place and any number of times. -/
def SameEvents (events others : List Event) : Prop :=
  events ⊆ others ∧ others ⊆ events

/-- The state after the events, taken one by one. -/
def run (fields : Nat) (state : State) (events : List Event) : State :=
  events.foldl (step fields) state

/-- Those events of a run that change the state when their turn comes. -/
def changingEvents (fields : Nat) (state : State) : List Event → List Event
  | [] => []
  | event :: rest =>
    if step fields state event = state then changingEvents fields state rest
    else event :: changingEvents fields (step fields state event) rest

/-- At some point of the run from idle, the mission is in `state` and `event` comes next. -/
def Occurs (fields : Nat) (events : List Event) (state : State) (event : Event) : Prop :=
  ∃ before after, events = before ++ event :: after ∧ run fields .idle before = state

/-- The run has closed the loop of each of the first `count` fields, while it scouted that field. -/
def LoopsClosed (fields : Nat) (events : List Event) (count : Nat) : Prop :=
  ∀ field < count, Occurs fields events (.scout field) .loopClosed

/-- A flawless mission: the start, an entry and a loop for each field, and the stop at home. -/
def expectedEvents (fields : Nat) : List Event :=
  .start :: (List.replicate fields [.entryReached, .loopClosed]).flatten ++ [.homeStopped]

end Fieldproof.Automaton
