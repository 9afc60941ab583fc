/-!
# Mission automaton

A mission goes to each of its fields, scouts it, and returns home. Only events change the state.
Any state has a next one, even with a field beyond the mission's count.
-/
namespace Fieldproof.Automaton

/-- Where a mission stands. Fields count from 0. -/
inductive State
  | idle
  | goto (field : Nat)
  | scout (field : Nat)
  | «return»
  | done
  | failed
  deriving DecidableEq

/-- What the tracker reports. Running out of time leaves the state as it is. -/
inductive Event
  | start
  | failure
  | entryReached
  | loopClosed
  | homeStopped
  deriving DecidableEq

/-- The way to field `next`, or home if the mission has no such field. -/
def headFor (fields next : Nat) : State :=
  if next < fields then .goto next else .return

/-- The state after one event. An event that does not apply changes nothing. -/
def step (fields : Nat) : State → Event → State
  | .idle, .start => headFor fields 0
  | .goto field, .entryReached => .scout field
  | .scout field, .loopClosed => headFor fields (field + 1)
  | .return, .homeStopped => .done
  | .goto _, .failure | .scout _, .failure | .return, .failure => .failed
  | state, _ => state

/-- The order in which the events of one control step apply. A failure comes before milestones. -/
def eventOrder : List Event :=
  [.start, .failure, .entryReached, .loopClosed, .homeStopped]

/-- The state after one control step, whatever the order and the repeats of its events. -/
def controlStep (fields : Nat) (state : State) (events : List Event) : State :=
  (eventOrder.filter events.contains).foldl (step fields) state

/-- The index of the leg that the vehicle drives. -/
def legIndex (fields : Nat) : State → Nat
  | .idle => 0
  | .goto field => 2 * field
  | .scout field => 2 * field + 1
  | .return => 2 * fields
  | .done | .failed => 2 * fields + 1

/-- How many events the mission still needs. -/
def rank (fields : Nat) : State → Nat
  | .idle => 2 * fields + 2
  | .goto field => 2 * (fields - field) + 1
  | .scout field => 2 * (fields - field)
  | .return => 1
  | .done | .failed => 0

/-- The phase as a policy sees it: goto, scout, return. -/
def phaseOneHot : State → List Bool
  | .goto _ => [true, false, false]
  | .scout _ => [false, true, false]
  | .return => [false, false, true]
  | .idle | .done | .failed => [false, false, false]

end Fieldproof.Automaton
