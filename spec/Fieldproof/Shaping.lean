import Fieldproof.Number

/-!
# Reward shaping

The potential of a state is minus a cost for each control step that the reference driver still
needs. It reads the furthest progress along the episode's path, never the position.
-/
namespace Fieldproof.Shaping

/-- The weight of the potential, the discount, and how a path becomes a time. -/
structure Params (α : Type) where
  costPerStep : α
  discount : α
  controlStep : α
  minSpeed : α

/-- The control steps that remain at each arc length of a path. -/
structure Table (α : Type) where
  arcs : List α
  steps : List α

variable {α : Type} [Number α]

/-- The constants that policies train with. -/
def defaults : Params α where
  costPerStep := 0.55
  discount := 0.995
  controlStep := 0.1
  minSpeed := 0.3

/-- Accepts the parameters for which the theorems hold. -/
@[inline] def check (p : Params α) : Except String Unit := do
  require (nonNegative p.costPerStep) "cost_per_step must be finite and not negative"
  require (nonNegative p.discount && p.discount < one) "discount must be from 0 to below 1"
  require (positive p.controlStep) "control_step must be finite and above 0"
  require (positive p.minSpeed) "min_speed must be finite and above 0"

/-- The time of one segment at its mean speed, which has a floor so that a stop takes finite time. -/
@[inline] def segmentTime (p : Params α) (length speed nextSpeed : α) : α :=
  length / max (0.5 * (abs speed + abs nextSpeed)) p.minSpeed

/-- The time of each segment of a path. -/
@[specialize] def segmentTimes (p : Params α) : (arcs speeds : List α) → List α
  | arc :: nextArc :: arcs, speed :: nextSpeed :: speeds =>
    segmentTime p (nextArc - arc) speed nextSpeed ::
      segmentTimes p (nextArc :: arcs) (nextSpeed :: speeds)
  | _, _ => []

/-- The time left at each point, summed from the end. The last point has 0. -/
@[specialize] def timesToGo : (times : List α) → List α
  | [] => [zero]
  | time :: times =>
    let later := timesToGo times
    (later.headD zero + time) :: later

/-- The control steps left at each point, from the times of the segments. -/
@[inline] def costToGoOfSteps (p : Params α) (times : List α) : List α :=
  (timesToGo times).map (· / p.controlStep)

/-- The control steps left at each point of a path with a speed profile. -/
@[inline] def costToGo (p : Params α) (arcs speeds : List α) : Except String (List α) := do
  checkTable arcs speeds
  let steps := costToGoOfSteps p (segmentTimes p arcs speeds)
  require (steps.all isFinite) "the cost to go is not finite"
  return steps

/-- A table whose columns passed `checkTable`. -/
@[inline] def table (arcs steps : List α) : Except String (Table α) := do
  checkTable arcs steps
  return { arcs, steps }

/-- The steps left at `progress`: linear between the knots, and level beyond both ends. -/
@[inline] def remaining (t : Table α) (progress : α) : α :=
  let passed := (t.arcs.takeWhile (· ≤ progress)).length
  let knot := passed - 1
  let arc := t.arcs.getD knot zero
  let steps := t.steps.getD knot zero
  if passed == 0 || passed == t.arcs.length || arc == progress then steps
  else
    let slope := (t.steps.getD passed zero - steps) / (t.arcs.getD passed zero - arc)
    slope * (progress - arc) + steps

/-- The potential at `progress`. -/
@[inline] def potential (p : Params α) (t : Table α) (progress : α) : α :=
  -p.costPerStep * remaining t progress

/-- The discounted potential after a step, less the one before. It is 0 after a termination, but
not after a truncation. -/
@[inline] def shapingStep (p : Params α) (t : Table α) (before after : α) (terminated : Bool) : α :=
  let next := if terminated then zero else potential p t after
  p.discount * next - potential p t before

/-- The shaping term of one control step. An infinite progress is at an end of the table. -/
@[inline] def shaping (p : Params α) (t : Table α) (before after : α) (terminated : Bool) :
    Except String α := do
  require (!(isNaN before || isNaN after)) "the progress is NaN"
  let term := shapingStep p t before after terminated
  require (isFinite term) "the shaping term is not finite"
  return term

end Fieldproof.Shaping
