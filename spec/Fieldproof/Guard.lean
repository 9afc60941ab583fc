import Fieldproof.Guard.Clearance

/-!
# Guard

The last stage before the actuators. It accepts a command only if the ground that the body can cover
in one more step and a full stop is seen to be free, and if no person can get there before the
vehicle is down to a creep. Otherwise it tries lower speeds, and else brakes along the last stop
that it accepted.
-/
namespace Fieldproof.Guard
open Residual (Command)

/-- What the sensors and the map say in one control step. -/
structure Input (α : Type) where
  /-- The checks before the guard found nothing wrong. -/
  trusted : Bool
  pose : Pose α
  motion : Motion α
  scan : Scan α
  map : Surroundings α

/-- What the guard carries from one control step to the next. -/
structure State (α : Type) where
  /-- The curvature of the last command that it accepted. -/
  curvature : α
  /-- The vehicle was at or below the creep, and has had no faster command since. -/
  creeping : Bool

/-- Why a command is not accepted. -/
inductive Rule
  /-- An input cannot be trusted. -/
  | unusable
  /-- The command is above the hard cap. -/
  | speedCap
  /-- The command, or the measured speed, is too fast for the curvature. -/
  | lateral
  /-- The stop reaches further than the scan or the map is known, or turns too far. -/
  | sight
  /-- The region holds ground that the map forbids. -/
  | forbidden
  /-- A person behind a mapped corner could get there too soon. -/
  | corner
  /-- A beam that matters has no usable range. -/
  | blind
  /-- The region holds a return. -/
  | obstacle
  /-- A return that the map does not explain could get there too soon. -/
  | person
  deriving DecidableEq

/-- The next state, the command to send, and the rule that the given command broke. -/
structure Output (α : Type) where
  state : State α
  command : Command α
  broken : Option Rule

variable {α : Type} [Number α]

/-- `speed` slowed to `cap`, with its sign. A cap that is NaN or not above 0 gives a stop. -/
@[inline] def slowed (speed cap : α) : α :=
  if abs speed ≤ cap then speed
  else if zero < cap && zero < speed then cap
  else if zero < cap && speed < zero then -cap
  else zero

/-- The scan has its beams and a reach, and is not stale. -/
@[inline] def scanUsable (p : Params α) (scan : Scan α) (age : α) : Bool :=
  p.beams ≤ scan.beams && zero < scan.reach && between age zero p.maxScanAge

/-- Each measurement is one that a vehicle on a map can have. -/
@[inline] def possible (p : Params α) (pose : Pose α) (speed steering : α) : Bool :=
  inSquare pose.position maxCoordinate && inSquare pose.heading one &&
    abs speed ≤ p.topSpeed && abs steering ≤ maxCurvature

/-- The guard can compute with these inputs and this command. -/
@[inline] def computable (p : Params α) (i : Input α) (c : Command α) : Bool :=
  i.trusted && possible p i.pose i.motion.speed i.motion.steering &&
    scanUsable p i.scan i.motion.scanAge && zero < i.map.reach &&
    abs c.curvature ≤ maxCurvature && !isNaN c.speed

/-- The hard cap, or the speed at which a curvature gives the lateral limit if that is less. -/
@[inline] def speedLimit (p : Params α) (curvature : α) : α :=
  if zero < abs curvature then min p.maxSpeed (sqrt (p.maxLateral / abs curvature)) else p.maxSpeed

/-- The command keeps the lateral limit, and so does its curvature at the measured speed. -/
@[inline] def lateralKept (p : Params α) (m : Motion α) (c : Command α) : Bool :=
  let speed := max zero (abs m.speed - p.speedError - p.overspeed - slack)
  abs c.speed ≤ speedLimit p c.curvature && speed * speed * abs c.curvature ≤ p.maxLateral

/-- The fastest command that keeps a creeping vehicle at or below the creep. -/
@[inline] def creepCommand (p : Params α) : α :=
  p.creepSpeed - p.overspeed - slack

/-- The vehicle is at or below the creep, and this command keeps it so. -/
@[inline] def creeps (p : Params α) (s : State α) (m : Motion α) (c : Command α) : Bool :=
  abs c.speed ≤ creepCommand p && (s.creeping || startSpeed p (abs m.speed) + slack ≤ p.creepSpeed)

/-- How far a person can go in the time of a stop. -/
@[inline] def personReach (p : Params α) (s : Stop α) : α :=
  p.personSpeed * s.time + slack

/-- The first rule that a standing thing, or the lack of sight, breaks. -/
@[specialize] def standingRule (p : Params α) (i : Input α) (r : Region α) (backwards : Bool) :
    Option Rule :=
  let onMap := padded r (mapError p r)
  if !(inRange r p.scanOrigin (sightOf p i.scan p.sight) && inRange onMap zero (reachOf i.map)) then
    some .sight
  else if !i.map.walls.all (wallClear onMap i.pose) then some .forbidden
  else if !i.scan.returns.all fun b => usable b || trails p backwards b then some .blind
  else if !i.scan.returns.all fun b => !usable b || returnClear p r b then some .obstacle
  else none

/-- The first rule that a person who can go `reach` breaks. -/
@[specialize] def personRule (p : Params α) (i : Input α) (r : Region α) (reach : α) :
    Option Rule :=
  let onMap := padded r (mapError p r)
  let mapReach := reach * (one + p.headingError) + slack
  if !(inRange r p.scanOrigin (sightOf p i.scan p.personSight - reach) &&
      inRange onMap zero (reachOf i.map - reach)) then some .sight
  else if !i.map.corners.all (cornerClear onMap i.pose mapReach) then some .corner
  else if !i.scan.returns.all fun b =>
      !usable b || returnFar p r reach b || explained p i.pose i.map.walls b then some .person
  else none

/-- The first rule that a command breaks. The guard accepts a command that breaks none. -/
@[specialize] def brokenRule (p : Params α) (s : State α) (i : Input α) (c : Command α) :
    Option Rule :=
  if !computable p i c then some .unusable
  else if !(abs c.speed ≤ p.maxSpeed) then some .speedCap
  else if !lateralKept p i.motion c then some .lateral
  else
    let bounds := stop p i.motion c
    if !bounded bounds then some .sight
    else
      let r := region p bounds c.speed
      match standingRule p i r (bounds.forward < bounds.backward) with
      | some rule => some rule
      | none => if creeps p s i.motion c then none else personRule p i r (personReach p bounds)

/-- The smallest gain in speed that the guard tries. -/
@[noinline] def leastGain : α := 0.1

/-- The caps that the guard tries in turn: the limit, a few gains in speed, the speed as it is, the
creep, an inching speed, and a stop with the new curvature. -/
@[inline] def caps (p : Params α) (m : Motion α) (c : Command α) : List α :=
  let limit := speedLimit p c.curvature
  let steady := max (abs m.speed) (creepCommand p)
  let gain := leastGain + leastGain + leastGain
  [limit, min limit (steady + gain + gain + gain), min limit (steady + gain),
    min limit (steady + leastGain), min limit steady, creepCommand p, leastGain, zero]

/-- The first command that is accepted, if the speed of `c` is slowed to each of some caps. -/
@[specialize] def firstAccepted (p : Params α) (s : State α) (i : Input α) (c : Command α) :
    List α → Option (Command α)
  | [] => none
  | cap :: later =>
    let lower : Command α := ⟨c.curvature, slowed c.speed cap⟩
    if cap < abs c.speed && (brokenRule p s i lower).isNone then some lower
    else firstAccepted p s i c later

/-- One control step. A vehicle starts with the curvature of its steering, and not creeping. -/
@[inline] def step (p : Params α) (s : State α) (i : Input α) (c : Command α) : Output α :=
  let broken := brokenRule p s i c
  match if broken.isNone then some c else firstAccepted p s i c (caps p i.motion c) with
  | some accepted => ⟨⟨accepted.curvature, creeps p s i.motion accepted⟩, accepted, broken⟩
  | none => ⟨s, ⟨s.curvature, zero⟩, broken⟩

/-- The spare room that `check` asks of a vehicle that sets off. -/
@[noinline] def launchMargin : α := 0.01

/-- Accepts a contract for which the theorems hold, and under which a standing vehicle with straight
wheels can set off on open ground. -/
@[inline] def check (p : Params α) : Except String Unit := do
  checkRanges p
  let bounds := stop p ⟨zero, zero, zero⟩ ⟨zero, leastGain⟩
  let r := region p bounds leastGain
  require (turn bounds + launchMargin ≤ maxTurn && bounds.slip + launchMargin ≤ one &&
    max bounds.left bounds.right + launchMargin ≤ maxCurvature)
    "steering_overshoot and the other errors of the steering leave no stop straight enough"
  require (inRange r p.scanOrigin (p.sight - launchMargin))
    "sight must reach past the body and its shortest stop"
  require (inRange r p.scanOrigin (p.personSight - personReach p bounds - launchMargin))
    "person_sight must reach past the body, its shortest stop and a person's way in that time"

end Fieldproof.Guard
