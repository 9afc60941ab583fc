import Fieldproof.Proofs.Basic
import Fieldproof.Shield

/-! # What the shield's theorems assume, and what each rule demands of a command -/
namespace Fieldproof.Shield

variable {α : Type} [Number α]

/-- The parameter check accepts these parameters. -/
abbrev WellFormed (p : Params α) : Prop :=
  check p = .ok ()

/-- The base command, the cross-track error, both half widths, the direction and the speed cap are
all finite. -/
abbrev PathKnown (i : Input α) : Prop :=
  canSteer i = true ∧ isFinite i.speedCap = true

/-- The inputs can be trusted: those about the path are finite, and the obstacle distance is finite
or `+∞`. The proposed command may be anything. -/
abbrev Usable (i : Input α) : Prop :=
  PathKnown i ∧ canSee i = true

/-- `x` is `+∞` or `-∞`. -/
abbrev Infinite (x : α) : Prop :=
  isFinite x = false ∧ isNaN x = false

/-- The obstacle distance is NaN or `-∞`. -/
abbrev Blind (i : Input α) : Prop :=
  isNaN i.obstacleDistance ∨ Infinite i.obstacleDistance ∧ i.obstacleDistance < zero

/-- The proposed curvature or the proposed speed is NaN. -/
abbrev ProposesNaN (i : Input α) : Prop :=
  isNaN i.curvature ∨ isNaN i.speed

/-- The proposed curvature or the proposed speed is infinite. -/
abbrev ProposesInfinity (i : Input α) : Prop :=
  Infinite i.curvature ∨ Infinite i.speed

/-- The vehicle is beyond the left fence or the right one. -/
abbrev BeyondFence (p : Params α) (i : Input α) : Prop :=
  outsideLeft p i ∨ outsideRight p i

/-- `x` lies between `a` and `b`, whichever of them is the larger. None of the three is NaN. -/
abbrev Between (a b x : α) : Prop :=
  a ≤ x ∧ x ≤ b ∨ b ≤ x ∧ x ≤ a

/-- The inputs `i` with another proposed command. -/
abbrev Input.proposing (i : Input α) (curvature speed : α) : Input α :=
  { i with curvature, speed }

/-- The curvature and the speed of an output. -/
abbrev Output.command (o : Output α) : α × α :=
  (o.curvature, o.speed)

/-- The curvature is inside the steering limit. -/
abbrev CurvatureInLimits (p : Params α) (curvature : α) : Prop :=
  -p.maxCurvature ≤ curvature ∧ curvature ≤ p.maxCurvature

/-- The speed is inside the limits backwards and forwards. -/
abbrev SpeedInLimits (p : Params α) (speed : α) : Prop :=
  p.minSpeed ≤ speed ∧ speed ≤ p.maxSpeed

/-- Beyond a fence, the curvature turns back to the path at least as much as the limited
base command does. -/
abbrev SteersBack (p : Params α) (i : Input α) (curvature : α) : Prop :=
  let backup := backupCurvature p i
  (outsideLeft p i → if i.direction < zero then backup ≤ curvature else curvature ≤ backup) ∧
    (outsideRight p i → if i.direction < zero then curvature ≤ backup else backup ≤ curvature)

/-- Beyond a fence, the speed neither exceeds the limited base speed nor opposes it. -/
abbrev AddsNoSpeed (p : Params α) (i : Input α) (speed : α) : Prop :=
  BeyondFence p i → Between zero (backupSpeed p i) speed

/-- If there is an obstacle, the speed is at most the cap for the room before its margin. -/
abbrev CanStop (p : Params α) (i : Input α) (speed : α) : Prop :=
  isFinite i.obstacleDistance → abs speed ≤ stopCap p (i.obstacleDistance - p.obstacleMargin)

/-- The command obeys the geofence, corner, obstacle and actuator rules. -/
abbrev Satisfies (p : Params α) (i : Input α) (curvature speed : α) : Prop :=
  (SteersBack p i curvature ∧ CurvatureInLimits p curvature) ∧
    AddsNoSpeed p i speed ∧ abs speed ≤ cornerCap p i curvature ∧ CanStop p i speed ∧
    SpeedInLimits p speed

/-- The four rules that clamp the speed, in the order in which the shield applies them. -/
def speedRules (p : Params α) (i : Input α) : List (α → α) :=
  let cap := cornerCap p i (shieldCurvature p i)
  [geofenceSpeed p i, (clamp · (-cap) cap), obstacleSpeed p i, limitSpeed p]

/-- `x` after each of `rules`, from first to last. -/
def applyInOrder (rules : List (α → α)) (x : α) : α :=
  rules.foldl (fun x rule => rule x) x

/-- What the theorems use of the parameter check. -/
structure Accepted (p : Params α) : Prop where
  maxCurvature : isFinite p.maxCurvature = true ∧ zero ≤ p.maxCurvature
  minSpeed : isFinite p.minSpeed = true ∧ p.minSpeed ≤ zero
  maxSpeed : isFinite p.maxSpeed = true ∧ zero ≤ p.maxSpeed
  lateralAcceleration : zero < p.lateralAcceleration
  latency : zero ≤ p.latency
  brakeDeceleration : zero < p.brakeDeceleration

theorem WellFormed.accepted {p : Params α} (h : WellFormed p) : Accepted p := by
  simp only [WellFormed, check, require_bind_eq_ok, nonNegative, nonPositive, positive,
    Bool.and_eq_true, decide_eq_true_eq] at h
  constructor <;> simp only [h, and_self]

end Fieldproof.Shield
