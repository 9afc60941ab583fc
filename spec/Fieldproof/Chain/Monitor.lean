import Fieldproof.Guard

/-!
# Contract monitor

Holds the measured motion against the contract on each control step. A breach stays until the
vehicle stands. It reports only what no vehicle within the contract can do, so a breach that hides
in the errors of the sensors passes.
-/
namespace Fieldproof.Monitor
open Residual (Command)
open Guard (Params Pose slack maxCurvature toVehicle)

/-- What the sensors say of the vehicle itself, and when. -/
structure Reading (α : Type) where
  time : α
  pose : Pose α
  speed : α
  steering : α

/-- The largest size of some speeds, and the least and the largest of some curvatures. -/
structure Span (α : Type) where
  speed : α
  low : α
  high : α

/-- The part of the contract that the vehicle broke. -/
inductive Breach
  /-- It sped up beyond its commands. -/
  | speed
  /-- It slowed down too little under a stop. -/
  | brakes
  /-- Its steering moved too fast, or away from its commands. -/
  | steering
  /-- Its pose moved as its speed and steering cannot explain. -/
  | track
  deriving DecidableEq

/-- What the monitor carries from one control step to the next. -/
structure State (α : Type) where
  /-- Where the contract has the true speed and steering. -/
  truth : Span α
  /-- The commands of the period before `newer`, some of which may still be in force. -/
  older : Span α
  /-- The commands of the last `age` seconds. -/
  newer : Span α
  age : α
  breach : Option Breach

variable {α : Type} [Number α]

/-- Any speed, and any curvature. -/
@[inline] def anything (p : Params α) : Span α :=
  ⟨p.topSpeed, -maxCurvature, maxCurvature⟩

/-- The monitor of a vehicle of which nothing is known yet. -/
@[inline] def start (p : Params α) : State α :=
  ⟨anything p, anything p, anything p, zero, none⟩

/-- The span that holds two others. -/
@[inline] def hull (a b : Span α) : Span α :=
  ⟨max a.speed b.speed, min a.low b.low, max a.high b.high⟩

/-- The least that a stop command slows a vehicle at `speed`. -/
@[inline] def deceleration (p : Params α) (speed : α) : α :=
  min p.braking (max (speed / p.speedLag) p.finalBraking)

/-- The commands that may have been in force since the last reading. -/
@[inline] def inForce (s : State α) : Span α :=
  hull s.older s.newer

/-- Where the contract has the true speed and steering `gap` seconds later. -/
@[inline] def predicted (p : Params α) (s : State α) (gap : α) : Span α :=
  let commands := inForce s
  let speed := s.truth.speed
  let braked := max zero (speed - gap * deceleration p (speed - gap * p.braking))
  { hull s.truth commands with
    speed := if zero < commands.speed then max speed (commands.speed + p.overspeed) else braked }

/-- Where a reading has them. -/
@[inline] def measured (p : Params α) (now : Reading α) : Span α :=
  ⟨abs now.speed + p.speedError, now.steering - p.steeringError, now.steering + p.steeringError⟩

/-- The time between two readings may truly be this much more or less than their stamps say. -/
@[noinline] def jitter : α := 0.1

/-- The steering kept to its rate, and to the span of its commands. -/
@[inline] def steeringKept (p : Params α) (expected : Span α) (before now : Reading α) (gap : α) :
    Bool :=
  let error := p.steeringError + slack
  abs (now.steering - before.steering) ≤ p.steeringRate * gap + two * error &&
    expected.low - p.steeringOvershoot - error ≤ now.steering &&
    now.steering ≤ expected.high + p.steeringOvershoot + error

/-- The pose moved and turned no further than `speed` and the steering allow. -/
@[inline] def trackKept (p : Params α) (expected : Span α) (before now : Reading α)
    (speed gap : α) : Bool :=
  let steering := max (-expected.low) expected.high + p.steeringOvershoot
  let curvature := p.steeringGain * steering + p.steeringOffset
  let distance := speed * gap
  let turn := curvature * distance + two * p.headingError
  let slip := p.sideSlip + p.corneringSlip * (speed * speed) * curvature
  let sideways := distance * (slip + turn) + two * p.positionError + slack
  let moved := toVehicle before.pose now.pose.position
  let heading := toVehicle ⟨⟨zero, zero⟩, before.pose.heading⟩ now.pose.heading
  abs moved.x ≤ distance + sideways && abs moved.y ≤ sideways && abs heading.y ≤ turn + slack

/-- The first part of the contract that two readings break. -/
@[inline] def breachOf (p : Params α) (s : State α) (before now : Reading α) (gap : α) :
    Option Breach :=
  let expected := predicted p s gap
  if expected.speed + p.speedError + p.braking * jitter < abs now.speed then
    some (if zero < (inForce s).speed then .speed else .brakes)
  else if !steeringKept p expected before now (gap + jitter) then some .steering
  else if !trackKept p expected before now (max s.truth.speed expected.speed) (gap + jitter) then
    some .track
  else none

/-- Takes in a reading. Readings that are not `trusted` prove nothing, and clear nothing. -/
@[inline] def observe (p : Params α) (s : State α) (before now : Reading α)
    (trusted stands : Bool) : State α :=
  if !trusted then { s with truth := anything p }
  else
    let gap := now.time - before.time
    let expected := predicted p s gap
    let seen := measured p now
    match breachOf p s before now gap with
    | some breach =>
      { s with truth := seen, age := s.age + gap, breach := s.breach <|> some breach }
    | none =>
      { s with
        truth := ⟨min expected.speed seen.speed, max expected.low seen.low,
          min expected.high seen.high⟩
        age := s.age + gap
        breach := if stands then none else s.breach }

/-- Takes in the command that is sent. Once the first of `newer` has arrived, none before it is in
force. -/
@[inline] def record (p : Params α) (s : State α) (c : Command α) : State α :=
  let sent : Span α := ⟨abs c.speed, c.curvature, c.curvature⟩
  if p.delay ≤ s.age then { s with older := s.newer, newer := sent, age := zero }
  else { s with newer := hull s.newer sent }

end Fieldproof.Monitor
