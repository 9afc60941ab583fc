import Fieldproof.Shaping

/-!
# Reward

The reward of one control step: ten dense terms, the events, and, by variant, a map that bounds the
dense sum from below, a cost for an intervention of the shield, and the shaping term.
-/
namespace Fieldproof.Reward

/-- `v1` is the plain sum. `bounded` adds the bounded map. `residual` adds to that the shield's cost
and the shaping term. -/
inductive Variant
  | v1
  | bounded
  | residual
  deriving DecidableEq

/-- The variant, the weights of the dense terms, the bounded map, the guards and the events. -/
structure Params (α : Type) where
  variant : Variant
  progressWeight : α
  checkpointBonus : α
  timeCost : α
  energyWeight : α
  groundWeight : α
  referenceEnergy : α
  cropWeight : α
  edgeWeight : α
  referenceArea : α
  presenceCost : α
  trackingWeight : α
  vehicleMargin : α
  smoothnessWeight : α
  safetyWeight : α
  safetyDistance : α
  safetyRange : α
  gearCost : α
  knee : α
  floor : α
  shieldCost : α
  maxProgress : α
  maxCheckpoints : Nat
  entryBonus : α
  scoutedBonus : α
  homeBonus : α

/-- What happened in one control step, in metres, seconds and joules. -/
structure Quantities (α : Type) where
  progress : α
  checkpoints : Nat
  scouting : Bool
  inCrop : Bool
  fuelEnergy : α
  groundEnergy : α
  cropArea : α
  edgeArea : α
  crossTrack : α
  halfWidth : α
  actionCurvature : α
  actionSpeed : α
  previousCurvature : α
  previousSpeed : α
  speed : α
  nearestObstacle : α
  gearCommands : Nat

/-- The ten dense terms, in the order of their sum. -/
structure Terms (α : Type) where
  progress : α
  coverage : α
  time : α
  energy : α
  crop : α
  presence : α
  tracking : α
  smoothness : α
  safety : α
  gear : α

/-- The milestone of a step. A step has at most one. -/
inductive Milestone
  | none
  | entryReached
  | fieldScouted
  | homeStopped
  deriving DecidableEq

/-- The failure that ends an episode on a step. -/
inductive Failure
  | none
  | collision
  | stuck
  | deepInCrop
  | leftMap
  | lost
  | stalled
  deriving DecidableEq

/-- How far the mildest penalty, and the best step that fails, are below the worst way to go on. -/
structure Margins (α : Type) where
  sameStep : α
  anyStep : α

variable {α : Type} [Number α]

/-- The residual variant. A step at 4 m/s on a dry lane earns 0.45 before shaping. -/
def defaults : Params α where
  variant := .residual
  progressWeight := 2.5
  checkpointBonus := 0.5
  timeCost := 0.25
  energyWeight := 0.3
  groundWeight := 1.0
  referenceEnergy := 2689.8
  cropWeight := 5.0
  edgeWeight := 0.2
  referenceArea := 0.636
  presenceCost := 1.0
  trackingWeight := 0.5
  vehicleMargin := 0.8
  smoothnessWeight := 0.05
  safetyWeight := 0.2
  safetyDistance := 2.0
  safetyRange := 8.0
  gearCost := 0.5
  knee := -2.0
  floor := -5.0
  shieldCost := 0.5
  maxProgress := 14.0
  maxCheckpoints := 4
  entryBonus := 10.0
  scoutedBonus := 50.0
  homeBonus := 50.0

/-- Accepts the parameters for which each term has its intended sign. -/
@[inline] def check (p : Params α) : Except String Unit := do
  require (nonNegative p.progressWeight) "progress_weight must be finite and not negative"
  require (nonNegative p.checkpointBonus) "checkpoint_bonus must be finite and not negative"
  require (nonNegative p.timeCost) "time_cost must be finite and not negative"
  require (nonNegative p.energyWeight) "energy_weight must be finite and not negative"
  require (nonNegative p.groundWeight) "ground_weight must be finite and not negative"
  require (positive p.referenceEnergy) "reference_energy must be finite and above 0"
  require (nonNegative p.cropWeight) "crop_weight must be finite and not negative"
  require (nonNegative p.edgeWeight) "edge_weight must be finite and not negative"
  require (positive p.referenceArea) "reference_area must be finite and above 0"
  require (nonNegative p.presenceCost) "presence_cost must be finite and not negative"
  require (nonNegative p.trackingWeight) "tracking_weight must be finite and not negative"
  require (nonNegative p.vehicleMargin) "vehicle_margin must be finite and not negative"
  require (nonNegative p.smoothnessWeight) "smoothness_weight must be finite and not negative"
  require (nonNegative p.safetyWeight) "safety_weight must be finite and not negative"
  require (nonNegative p.safetyDistance) "safety_distance must be finite and not negative"
  require (positive p.safetyRange) "safety_range must be finite and above 0"
  require (nonNegative p.gearCost) "gear_cost must be finite and not negative"
  require (nonPositive p.knee) "knee must be finite and not above 0"
  require (isFinite p.floor && p.floor < p.knee) "floor must be finite and below the knee"
  require (nonNegative p.shieldCost) "shield_cost must be finite and not negative"
  require (nonNegative p.maxProgress) "max_progress must be finite and not negative"
  require (nonNegative p.entryBonus) "entry_bonus must be finite and not negative"
  require (nonNegative p.scoutedBonus) "scouted_bonus must be finite and not negative"
  require (nonNegative p.homeBonus) "home_bonus must be finite and not negative"

/-- `x` times itself. -/
@[inline] def square (x : α) : α :=
  x * x

/-- The ten dense terms, without guards. -/
@[inline] def termsOf (p : Params α) (q : Quantities α) : Terms α :=
  let corridor := max zero (q.halfWidth - p.vehicleMargin)
  let closeness := max zero (one - (q.nearestObstacle - p.safetyDistance) / p.safetyRange)
  let change :=
    square (q.actionCurvature - q.previousCurvature) + square (q.actionSpeed - q.previousSpeed)
  { progress := p.progressWeight * q.progress
    coverage :=
      if q.scouting && !q.inCrop then p.checkpointBonus * Number.ofNat q.checkpoints else zero
    time := -p.timeCost
    energy := -p.energyWeight * (q.fuelEnergy + p.groundWeight * q.groundEnergy) / p.referenceEnergy
    crop := -(p.cropWeight * q.cropArea + p.edgeWeight * q.edgeArea) / p.referenceArea
    presence := if q.inCrop then -p.presenceCost else zero
    tracking := -p.trackingWeight * square (max zero (abs q.crossTrack - corridor))
    smoothness := -p.smoothnessWeight * change
    safety := -p.safetyWeight * abs q.speed * closeness
    gear := -p.gearCost * Number.ofNat q.gearCommands }

/-- Each quantity is finite, the nearest obstacle aside. -/
@[inline] def finiteQuantities (q : Quantities α) : Bool :=
  isFinite q.progress && isFinite q.fuelEnergy && isFinite q.groundEnergy &&
    isFinite q.cropArea && isFinite q.edgeArea && isFinite q.crossTrack && isFinite q.halfWidth &&
    isFinite q.actionCurvature && isFinite q.actionSpeed && isFinite q.previousCurvature &&
    isFinite q.previousSpeed && isFinite q.speed

/-- Each term is finite. -/
@[inline] def finiteTerms (t : Terms α) : Bool :=
  isFinite t.progress && isFinite t.coverage && isFinite t.time && isFinite t.energy &&
    isFinite t.crop && isFinite t.presence && isFinite t.tracking && isFinite t.smoothness &&
    isFinite t.safety && isFinite t.gear

/-- The ten dense terms. A NaN is refused because `max` would turn it into no penalty. The residual
variant also refuses a step beyond the limits that its theorems assume. -/
@[inline] def denseTerms (p : Params α) (q : Quantities α) : Except String (Terms α) := do
  require (finiteQuantities q) "a quantity is not finite"
  require (isFinite q.nearestObstacle || zero < q.nearestObstacle)
    "the nearest obstacle is NaN or -inf"
  require (zero ≤ q.fuelEnergy && zero ≤ q.groundEnergy) "an energy is negative"
  require (zero ≤ q.cropArea && zero ≤ q.edgeArea) "an area is negative"
  let unlimited := p.variant != .residual
  require (unlimited || q.progress ≤ p.maxProgress) "the progress is above the limit of one step"
  require (unlimited || q.checkpoints ≤ p.maxCheckpoints)
    "the checkpoints are above the limit of one step"
  let terms := termsOf p q
  require (finiteTerms terms) "a term is not finite"
  return terms

/-- The sum of the ten terms. -/
@[inline] def denseSum (t : Terms α) : α :=
  zero + t.progress + t.coverage + t.time + t.energy + t.crop + t.presence + t.tracking +
    t.smoothness + t.safety + t.gear

/-- The bounded map: the identity down to the knee, then a curve that nears the floor. -/
@[inline] def bounded (p : Params α) (dense : α) : α :=
  if dense < p.knee then
    let depth := p.knee - p.floor
    let excess := p.knee - dense
    p.knee - depth * excess / (excess + depth)
  else dense

/-- What the bounded map adds to the dense sum. -/
@[inline] def bound (p : Params α) (dense : α) : α :=
  bounded p dense - dense

/-- The penalty of a failure. It grows with the variant, to stay below the worth of going on. -/
@[inline] def penalty : Variant → Failure → α
  | _, .none => zero
  | .v1, .collision | .v1, .stalled => -100.0
  | .v1, _ => -50.0
  | .bounded, .collision => -1250.0
  | .bounded, _ => -1000.0
  | .residual, .collision => -1500.0
  | .residual, _ => -1200.0

/-- The bonus of a milestone. Only a whole mission pays for entries and fields, and only a success
for the stop at home. -/
@[inline] def bonus (p : Params α) (milestone : Milestone) (failure : Failure)
    (wholeMission : Bool) : α :=
  match milestone with
  | .none => zero
  | .entryReached => if wholeMission then p.entryBonus else zero
  | .fieldScouted => if wholeMission then p.scoutedBonus else zero
  | .homeStopped => if failure = .none then p.homeBonus else zero

/-- The events of a step: its bonus and its penalty. -/
@[inline] def eventReward (p : Params α) (milestone : Milestone) (failure : Failure)
    (wholeMission : Bool) : α :=
  bonus p milestone failure wholeMission + penalty p.variant failure

/-- The cost of an intervention. It stands outside the bounded map, which would flatten it. -/
@[inline] def shieldTerm (p : Params α) (intervened : Bool) : α :=
  if intervened then -p.shieldCost else zero

/-- The reward of a step, without guards. -/
@[inline] def total (p : Params α) (t : Terms α) (events : α) (intervened : Bool) (shaping : α) :
    α :=
  let dense := denseSum t
  match p.variant with
  | .v1 => dense + events
  | .bounded => dense + events + bound p dense
  | .residual => dense + events + bound p dense + shieldTerm p intervened + shaping

/-- Beyond this size the dense sum and its bound cancel, and take the events with them. -/
@[noinline] def maxDense : α := 1e9

/-- The reward of a step. It refuses what doubles cannot add up faithfully. -/
@[inline] def reward (p : Params α) (t : Terms α) (events : α) (intervened : Bool) (shaping : α) :
    Except String α := do
  require (finiteTerms t && isFinite events && isFinite shaping) "an input is not finite"
  require (abs (denseSum t) ≤ maxDense) "dense sum out of range"
  let result := total p t events intervened shaping
  require (isFinite result) "the reward is not finite"
  return result

/-- Accepts the parameters for which `checked_failure_never_pays` holds. Both sets have passed their
`check`. -/
@[inline] def checkFailures (p : Params α) (shaping : Shaping.Params α) :
    Except String (Margins α) := do
  require (p.variant == .residual) "variant must be residual: in the others a failure can pay"
  let goingOn := (p.floor - p.shieldCost) / (one - shaping.discount)
  let mildest := penalty .residual .stuck
  let best := p.progressWeight * p.maxProgress + p.checkpointBonus * Number.ofNat p.maxCheckpoints -
    p.timeCost
  let bestFailing := bounded p best + max p.entryBonus p.scoutedBonus + mildest
  require (mildest ≤ goingOn)
    "a penalty can pay: (floor - shield_cost) / (1 - discount) must be at least -1200"
  require (bestFailing < goingOn)
    "a good step that fails can pay: the best dense sum and bonus, less 1200, must be below \
      (floor - shield_cost) / (1 - discount)"
  return { sameStep := goingOn - mildest, anyStep := goingOn - bestFailing }

end Fieldproof.Reward
