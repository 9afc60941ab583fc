import Fieldproof.Number

/-!
# Shield

Turns any proposed command into a safe one, by clamping its curvature and its speed into what each
rule allows. Units are metres and seconds; left is positive.
-/
namespace Fieldproof.Shield

/-- The limits of the vehicle. -/
structure Params (α : Type) where
  maxCurvature : α
  minSpeed : α
  maxSpeed : α
  vehicleMargin : α
  fenceMargin : α
  lateralAcceleration : α
  obstacleMargin : α
  latency : α
  brakeDeceleration : α
  envelopeDeceleration : α

/-- A proposed command, the base command that backs it up, and where the vehicle is. -/
structure Input (α : Type) where
  curvature : α
  speed : α
  baseCurvature : α
  baseSpeed : α
  crossTrack : α
  halfWidthLeft : α
  halfWidthRight : α
  direction : α
  speedCap : α
  obstacleDistance : α

/-- The safe command, whether it differs from the proposal, and the codes of the broken rules. -/
structure Output (α : Type) where
  curvature : α
  speed : α
  intervened : Bool
  violated : Nat

variable {α : Type} [Number α]

/-- The limits of a utility vehicle that turns in 5 m. -/
def defaults : Params α where
  maxCurvature := 0.2
  minSpeed := -1.5
  maxSpeed := 6.0
  vehicleMargin := 0.8
  fenceMargin := 0.3
  lateralAcceleration := 1.5
  obstacleMargin := 1.5
  latency := 0.5
  brakeDeceleration := 0.8
  envelopeDeceleration := 1.5

/-- Accepts the parameters for which the theorems hold. -/
@[inline] def check (p : Params α) : Except String Unit := do
  require (nonNegative p.maxCurvature) "max_curvature must be finite and not negative"
  require (nonPositive p.minSpeed) "min_speed must be finite and not above 0"
  require (nonNegative p.maxSpeed) "max_speed must be finite and not negative"
  require (nonNegative p.vehicleMargin) "vehicle_margin must be finite and not negative"
  require (nonNegative p.fenceMargin) "fence_margin must be finite and not negative"
  require (positive p.lateralAcceleration) "lateral_acceleration must be finite and above 0"
  require (nonNegative p.obstacleMargin) "obstacle_margin must be finite and not negative"
  require (nonNegative p.latency) "latency must be finite and not negative"
  require (positive p.brakeDeceleration) "brake_deceleration must be finite and above 0"
  require (positive p.envelopeDeceleration) "envelope_deceleration must be finite and above 0"

/-- Rule 0 for the curvature: the base command and the place in the corridor are finite. -/
@[inline] def canSteer (i : Input α) : Bool :=
  isFinite i.baseCurvature && isFinite i.baseSpeed && isFinite i.crossTrack &&
    isFinite i.halfWidthLeft && isFinite i.halfWidthRight && isFinite i.direction

/-- Rule 0 for the scan: the distance is finite, or `+∞` for a clear road. -/
@[inline] def canSee (i : Input α) : Bool :=
  isFinite i.obstacleDistance || zero < i.obstacleDistance

/-- Rule 1: a proposed value that is not finite gives way to its backup. -/
@[inline] def finiteOr (proposed backup : α) : α :=
  if isFinite proposed then proposed else backup

/-- Rule 5 for the curvature: the steering limit. -/
@[inline] def limitCurvature (p : Params α) (curvature : α) : α :=
  clamp curvature (-p.maxCurvature) p.maxCurvature

/-- Rule 5 for the speed: the limits backwards and forwards. -/
@[inline] def limitSpeed (p : Params α) (speed : α) : α :=
  clamp speed p.minSpeed p.maxSpeed

/-- The base curvature inside the steering limit, or straight ahead if it is not finite. -/
@[inline] def backupCurvature (p : Params α) (i : Input α) : α :=
  if isFinite i.baseCurvature then limitCurvature p i.baseCurvature else zero

/-- The base speed inside the speed limits. -/
@[inline] def backupSpeed (p : Params α) (i : Input α) : α :=
  limitSpeed p i.baseSpeed

/-- How far the vehicle may stray to one side: what both margins leave of that side, or 0. -/
@[inline] def fence (p : Params α) (halfWidth : α) : α :=
  max zero (halfWidth - p.vehicleMargin - p.fenceMargin)

/-- The vehicle is beyond the left fence. -/
@[inline] def outsideLeft (p : Params α) (i : Input α) : Bool :=
  fence p i.halfWidthLeft < i.crossTrack

/-- The vehicle is beyond the right fence. -/
@[inline] def outsideRight (p : Params α) (i : Input α) : Bool :=
  fence p i.halfWidthRight < -i.crossTrack

/-- Rule 2 for the curvature: beyond a fence a driver may only steer back, relative to the base
command. A backward stretch exchanges the sides. -/
@[inline] def geofenceCurvature (p : Params α) (i : Input α) (curvature : α) : α :=
  let backup := backupCurvature p i
  let backward := i.direction < zero
  if outsideLeft p i then
    if backward then max curvature backup else min curvature backup
  else if outsideRight p i then
    if backward then min curvature backup else max curvature backup
  else curvature

/-- Rule 2 for the speed: beyond a fence it is between 0 and the base speed. -/
@[inline] def geofenceSpeed (p : Params α) (i : Input α) (speed : α) : α :=
  let backup := backupSpeed p i
  if outsideLeft p i || outsideRight p i then clamp speed (min backup zero) (max backup zero)
  else speed

/-- Rule 3: the path's cap and the lateral limit on this arc. The base speed always passes. -/
@[inline] def cornerCap (p : Params α) (i : Input α) (curvature : α) : α :=
  let cap :=
    if curvature == zero then i.speedCap
    else min i.speedCap (sqrt (p.lateralAcceleration / abs curvature))
  max cap (abs (backupSpeed p i))

/-- The distance that a stop from `speed` takes: the latency, then the braking. -/
@[inline] def stopDistance (p : Params α) (speed : α) : α :=
  speed * p.latency + speed * speed / (two * p.brakeDeceleration)

/-- Room beyond this counts as this, so that doubling it cannot overflow. -/
@[noinline] def maxRoom : α := 1e300

/-- The largest speed that stops within `room`. -/
@[inline] def stopCap (p : Params α) (room : α) : α :=
  if zero < room then
    let room := min room maxRoom
    let denominator := p.latency + sqrt (p.latency * p.latency + two * room / p.brakeDeceleration)
    if zero < denominator then two * room / denominator else zero
  else zero

/-- Rule 4: a speed that stops before the obstacle margin. A clear road sets no limit. -/
@[inline] def obstacleSpeed (p : Params α) (i : Input α) (speed : α) : α :=
  if isFinite i.obstacleDistance then
    let cap := stopCap p (i.obstacleDistance - p.obstacleMargin)
    clamp speed (-cap) cap
  else speed

/-- The output curvature, by rules 0, 1, 2 and 5. The caller measures the obstacle distance along
this arc before it calls `shield`. -/
@[inline] def shieldCurvature (p : Params α) (i : Input α) : α :=
  let backup := backupCurvature p i
  if canSteer i then limitCurvature p (geofenceCurvature p i (finiteOr i.curvature backup))
  else backup

/-- The output speed under the corner cap `cap`, by rules 1 to 5. The order decides only the sign
of a zero. -/
@[inline] def shieldSpeed (p : Params α) (i : Input α) (cap : α) : α :=
  let speed := finiteOr i.speed (backupSpeed p i)
  limitSpeed p (obstacleSpeed p i (clamp (geofenceSpeed p i speed) (-cap) cap))

/-- `value` if a rule is broken, else 0. -/
@[inline] def code (broken : Bool) (value : Nat) : Nat :=
  if broken then value else 0

/-- Adds up one code for each broken rule. Each rule judges the proposal as it stands after
rule 1, not what earlier rules made of it. -/
@[inline] def violations (p : Params α) (i : Input α) (cap : α) : Nat :=
  let curvature := finiteOr i.curvature (backupCurvature p i)
  let speed := finiteOr i.speed (backupSpeed p i)
  code (!(isFinite i.curvature && isFinite i.speed)) 1 +
    code (geofenceCurvature p i curvature != curvature) 2 +
    code (geofenceSpeed p i speed != speed) 4 +
    code (outside speed (-cap) cap) 8 +
    code (obstacleSpeed p i speed != speed) 16 +
    code (limitCurvature p curvature != curvature || limitSpeed p speed != speed) 32

/-- The output for a command. The flag compares as IEEE 754 does: NaN differs, the zeros do not. -/
@[inline] def verdict (i : Input α) (curvature speed : α) (violated : Nat) : Output α :=
  { curvature, speed, intervened := !(curvature == i.curvature && speed == i.speed), violated }

/-- The safe command. Inputs that cannot be trusted give a stop and the code 64 alone. -/
@[inline] def shield (p : Params α) (i : Input α) : Output α :=
  if !(canSteer i && isFinite i.speedCap) then verdict i (backupCurvature p i) zero 64
  else
    let curvature := shieldCurvature p i
    if !canSee i then verdict i curvature zero 64
    else
      let cap := cornerCap p i curvature
      verdict i curvature (shieldSpeed p i cap) (violations p i cap)

/-- The cap at a point: its own limit, or the speed that brakes to the next cap over `gap`. -/
@[inline] def envelopeCap (p : Params α) (limit nextCap gap : α) : α :=
  min limit (sqrt (nextCap * nextCap + two * p.envelopeDeceleration * gap))

/-- The caps of a path, found from its end in one pass. -/
@[specialize] def envelopeCaps (p : Params α) : (arcs limits : List α) → List α
  | arc :: nextArc :: arcs, limit :: limits =>
    let later := envelopeCaps p (nextArc :: arcs) limits
    envelopeCap p limit (later.headD zero) (nextArc - arc) :: later
  | _, limits => limits

/-- The braking envelope: at each point, the largest speed that can brake to each later limit. -/
@[inline] def envelope (p : Params α) (arcs limits : List α) : Except String (List α) := do
  checkTable arcs limits
  require (limits.all (zero ≤ ·)) "a speed limit is negative"
  return envelopeCaps p arcs limits

end Fieldproof.Shield
