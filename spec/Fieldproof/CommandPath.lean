import Fieldproof.Residual

/-!
# Command path

Commands wait in a bounded queue until they are due. Each tick of the physics takes those that are,
and a watchdog stops the vehicle when none has come for 0.1 s.

Time counts in beats of 1/600 s from the start of the control step, so that 50 Hz and 120 Hz are
both whole numbers and no clock grows.
-/
namespace Fieldproof.CommandPath
open Residual (Command)

/-- A command, and the beat from which it applies. -/
structure Stamped (α : Type) where
  due : Nat
  command : Command α

/-- The commands that wait, the last one taken, and the ticks until the watchdog disengages. -/
structure State (α : Type) where
  queue : List (Stamped α)
  command : Command α
  ticksLeft : Nat

/-- What the actuators get on one tick, and whether the watchdog lets the controller drive. -/
structure Applied (α : Type) where
  command : Command α
  engaged : Bool

/-- The state after a control step, and what was applied on each of its ticks. -/
structure Output (α : Type) where
  state : State α
  applied : List (Applied α)

/-- The beats of one tick, at 120 Hz. -/
def tickBeats : Nat := 5

/-- The ticks of one control step of 0.1 s. -/
def stepTicks : Nat := 12

/-- The beats from one copy of a command to the next, at 50 Hz. -/
def resendBeats : Nat := 12

/-- The copies of a command in one control step. -/
def stepResends : Nat := 5

/-- The watchdog disengages this many ticks, 0.1 s, after it took a command. -/
def timeoutTicks : Nat := 12

/-- The most commands that wait: enough for a delay of 0.2 s at 50 Hz. -/
def capacity : Nat := 16

variable {α : Type}

/-- What a live controller sends in one control step, over a link that takes `delay` beats. -/
def resend (command : Command α) (delay : Nat) : List (Stamped α) :=
  (List.range stepResends).map fun copy => ⟨delay + copy * resendBeats, command⟩

/-- Adds a command, which never waits behind an older one: it replaces those that are due later,
and in a full queue the oldest. -/
def enqueue (queue : List (Stamped α)) (new : Stamped α) : List (Stamped α) :=
  let kept := queue.takeWhile (·.due ≤ new.due)
  kept.drop (kept.length + 1 - capacity) ++ [new]

/-- Tick `index` of a control step takes the commands that are due. The newest of them counts. -/
def tick (s : State α) (index : Nat) : State α :=
  match (s.queue.takeWhile (·.due ≤ index * tickBeats)).getLast? with
  | some newest => ⟨s.queue.dropWhile (·.due ≤ index * tickBeats), newest.command, timeoutTicks⟩
  | none => { s with ticksLeft := s.ticksLeft - 1 }

/-- A command that still waits, on the clock of the next control step. -/
def carryOver (waiting : Stamped α) : Stamped α :=
  { waiting with due := waiting.due - stepTicks * tickBeats }

variable [Number α]

/-- The last command taken. Once the watchdog has disengaged, it is a stop on the same arc. -/
@[inline] def applied (s : State α) : Applied α :=
  if 0 < s.ticksLeft then ⟨s.command, true⟩ else ⟨{ s.command with speed := zero }, false⟩

/-- Runs the ticks with these indices. -/
@[specialize] def runTicks (s : State α) : List Nat → Output α
  | [] => ⟨s, []⟩
  | index :: later =>
    let s := tick s index
    let rest := runTicks s later
    ⟨rest.state, applied s :: rest.applied⟩

/-- One control step: the arrivals join the queue in their order, and then the ticks run. -/
@[inline] def controlStep (s : State α) (arrivals : List (Stamped α)) : Output α :=
  let o := runTicks { s with queue := arrivals.foldl enqueue s.queue } (List.range stepTicks)
  { o with state.queue := o.state.queue.map carryOver }

end Fieldproof.CommandPath
