import Fieldproof.Residual
import Fieldproof.Shield

/-!
# Action limits

A policy's action is two numbers from -1 to 1, which span the shield's actuator limits. The speed
has two linear pieces, so that 0 is a stop. A NaN counts as 0 throughout.
-/
namespace Fieldproof.Action
open Residual (Command clipAction)
open Shield (Params limitCurvature limitSpeed)

/-- A command as shares of the actuator limits. -/
structure Normalised (α : Type) where
  curvature : α
  speed : α

variable {α : Type} [Number α]

/-- The size of the speed limit on the side of 0 that `x` is on. -/
@[inline] def speedRange (p : Params α) (x : α) : α :=
  if x < zero then -p.minSpeed else p.maxSpeed

/-- The command that an action stands for. -/
@[inline] def toCommand (p : Params α) (a : Normalised α) : Command α where
  curvature := clipAction a.curvature * p.maxCurvature
  speed := clipAction a.speed * speedRange p a.speed

/-- `x` as a share of `range`, from -1 to 1. Of no range the share is 0. -/
@[inline] def share (x range : α) : α :=
  if zero < range then clipAction (x / range) else zero

/-- The action that stands for a command. -/
@[inline] def toAction (p : Params α) (c : Command α) : Normalised α where
  curvature := share c.curvature p.maxCurvature
  speed := share c.speed (speedRange p c.speed)

/-- 0 in place of a NaN. -/
@[inline] def numberOrZero (x : α) : α :=
  if isNaN x then zero else x

/-- The last stage before the actuators: the command inside their limits. -/
@[inline] def clip (p : Params α) (c : Command α) : Command α where
  curvature := limitCurvature p (numberOrZero c.curvature)
  speed := limitSpeed p (numberOrZero c.speed)

end Fieldproof.Action
