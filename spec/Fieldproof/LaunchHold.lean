import Fieldproof.Number

/-!
# Launch hold

A vehicle that sets off before its wheels have turned leaves its path. So the speed is held at 0
while the vehicle stands and the steering is far from its command. The hold has a budget of control
steps, which only a moving vehicle renews.
-/
namespace Fieldproof.LaunchHold

/-- When the speed is held, and for how many control steps at most. -/
structure Params (α : Type) where
  curvatureTolerance : α
  standstillSpeed : α
  rearmSpeed : α
  maxSteps : Nat

/-- The proposed command, and what the vehicle measures. -/
structure Input (α : Type) where
  curvature : α
  speed : α
  measuredCurvature : α
  measuredSpeed : α

/-- The steps held since the vehicle last moved, the speed to pass on, and whether it is held. -/
structure Output (α : Type) where
  heldSteps : Nat
  speed : α
  holding : Bool

variable {α : Type} [Number α]

/-- A budget of 5 s, for a steering that takes 4.2 s from lock to lock. -/
def defaults : Params α where
  curvatureTolerance := 0.02
  standstillSpeed := 0.1
  rearmSpeed := 0.2
  maxSteps := 50

/-- Accepts the parameters for which the theorems hold. -/
@[inline] def check (p : Params α) : Except String Unit := do
  require (nonNegative p.curvatureTolerance) "curvature_tolerance must be finite and not negative"
  require (nonNegative p.standstillSpeed) "standstill_speed must be finite and not negative"
  require (isFinite p.rearmSpeed && p.standstillSpeed ≤ p.rearmSpeed)
    "rearm_speed must be finite and not below the standstill speed"

/-- The steering is near its command. With a NaN it is not. -/
@[inline] def steered (p : Params α) (i : Input α) : Bool :=
  abs (i.curvature - i.measuredCurvature) ≤ p.curvatureTolerance

/-- The vehicle stands and is asked to set off. A NaN asks too: the shield would replace it. -/
@[inline] def launching (p : Params α) (i : Input α) : Bool :=
  abs i.measuredSpeed < p.standstillSpeed && i.speed != zero

/-- One control step. A vehicle starts with no steps held. -/
@[inline] def step (p : Params α) (heldSteps : Nat) (i : Input α) : Output α :=
  if launching p i && !steered p i && heldSteps < p.maxSteps then ⟨heldSteps + 1, zero, true⟩
  else if p.rearmSpeed ≤ abs i.measuredSpeed then ⟨0, i.speed, false⟩
  else ⟨heldSteps, i.speed, false⟩

end Fieldproof.LaunchHold
