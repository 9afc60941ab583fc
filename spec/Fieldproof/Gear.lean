import Fieldproof.Number

/-!
# Gear logic

The sign of the requested speed selects the gear. A change is a stop, one gear command, and a pause
while the gearbox works. The speed passes as it is, or becomes 0.
-/
namespace Fieldproof.Gear

/-- When the gear changes, and how many control steps that takes. -/
structure Params (α : Type) where
  band : α
  standstillSpeed : α
  holdSteps : Nat

/-- The way in which a gear drives. -/
inductive Direction
  | forward
  | reverse
  deriving DecidableEq

/-- The gear that was last commanded, and the control steps that its change still takes. -/
structure State where
  gear : Direction
  hold : Nat
  deriving DecidableEq

/-- The next state, the speed to send, and the gear command if one is sent. -/
structure Output (α : Type) where
  state : State
  speed : α
  command : Option Direction

variable {α : Type} [Number α]

/-- A gearbox that shifts within 1.1 s. -/
def defaults : Params α where
  band := 0.2
  standstillSpeed := 0.1
  holdSteps := 11

/-- Accepts the parameters for which the theorems hold. -/
@[inline] def check (p : Params α) : Except String Unit := do
  require (nonNegative p.band) "band must be finite and not negative"
  require (positive p.standstillSpeed) "standstill_speed must be finite and above 0"

/-- The other gear. -/
@[inline] def opposite : Direction → Direction
  | .forward => .reverse
  | .reverse => .forward

/-- A speed as the gear sees it: below 0 is against the gear. -/
@[inline] def along : Direction → α → α
  | .forward, speed => speed
  | .reverse, speed => -speed

/-- One control step. The step that sends a gear command is the first of its hold. -/
@[inline] def step (p : Params α) (s : State) (speed measuredSpeed : α) : Output α :=
  if 0 < s.hold then ⟨{ s with hold := s.hold - 1 }, zero, none⟩
  else if zero ≤ along s.gear speed then ⟨s, speed, none⟩
  else if along s.gear speed < -p.band && abs measuredSpeed < p.standstillSpeed then
    ⟨⟨opposite s.gear, p.holdSteps - 1⟩, zero, some (opposite s.gear)⟩
  else ⟨s, zero, none⟩

end Fieldproof.Gear
