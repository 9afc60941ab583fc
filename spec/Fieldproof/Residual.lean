import Fieldproof.Number

/-!
# Residual law

A learned policy adds a bounded correction to the base command. The result is not clipped: it goes
to the shield.
-/
namespace Fieldproof.Residual

/-- How far the policy may move the base command. -/
structure Params (α : Type) where
  curvatureRange : α
  speedRange : α
  speedShare : α
  standstillSpeed : α

/-- The base command, the policy's action, its gain, and the speed that the vehicle measures. -/
structure Input (α : Type) where
  baseCurvature : α
  baseSpeed : α
  actionCurvature : α
  actionSpeed : α
  gain : α
  measuredSpeed : α

/-- A curvature and a signed speed. -/
structure Command (α : Type) where
  curvature : α
  speed : α

variable {α : Type} [Number α]

/-- The ranges that policies train with. -/
def defaults : Params α where
  curvatureRange := 0.05
  speedRange := 1.0
  speedShare := 0.3
  standstillSpeed := 0.3

/-- Accepts the parameters for which the theorems hold. -/
@[inline] def check (p : Params α) : Except String Unit := do
  require (nonNegative p.curvatureRange) "curvature_range must be finite and not negative"
  require (nonNegative p.speedRange) "speed_range must be finite and not negative"
  require (nonNegative p.speedShare && p.speedShare ≤ 0.5) "speed_share must be from 0 to 0.5"
  require (nonNegative p.standstillSpeed) "standstill_speed must be finite and not negative"

/-- The gain from 0 to 1. NaN counts as 0. -/
@[inline] def clipGain (gain : α) : α :=
  if isNaN gain then zero else clamp gain zero one

/-- The action from -1 to 1. NaN counts as 0. -/
@[inline] def clipAction (action : α) : α :=
  if isNaN action then zero else clamp action (-one) one

/-- How far the speed may move: not at all at a standstill, and never past a share of the base. -/
@[inline] def speedAllowance (p : Params α) (baseSpeed measuredSpeed : α) : α :=
  if !(isFinite measuredSpeed && isFinite baseSpeed) then zero
  else if abs measuredSpeed < p.standstillSpeed then zero
  else min p.speedRange (p.speedShare * abs baseSpeed)

/-- One channel. Without gain nothing is added, so that even `-0.0` passes. -/
@[inline] def compose (base gain action range : α) : α :=
  if zero < clipGain gain then base + clipGain gain * clipAction action * range else base

/-- The base command with the policy's correction. -/
@[inline] def residualCommand (p : Params α) (i : Input α) : Command α where
  curvature := compose i.baseCurvature i.gain i.actionCurvature p.curvatureRange
  speed := compose i.baseSpeed i.gain i.actionSpeed (speedAllowance p i.baseSpeed i.measuredSpeed)

end Fieldproof.Residual
