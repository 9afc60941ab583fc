import Fieldproof.Proofs.Shield.Rules

/-! # Concrete inputs, and two designs that the shield does not use -/
namespace Fieldproof.Shield

variable {α : Type} [Number α]

/-- A vehicle in the middle of a straight lane 6 m wide, with a cap of 5 m/s and an obstacle 30 m
away. The base command is 4 m/s straight ahead, and so is the proposal. -/
def cruising : Input α where
  curvature := 0.0
  speed := 4.0
  baseCurvature := 0.0
  baseSpeed := 4.0
  crossTrack := 0.0
  halfWidthLeft := 3.0
  halfWidthRight := 3.0
  direction := 1.0
  speedCap := 5.0
  obstacleDistance := 30.0

/-- The double that is not a number. -/
def notANumber : Float := 0.0 / 0.0

/-- A rejected obstacle rule: the first of 100, 75, 50 and 25 % of the proposed speed that stops
within `room`, or else 0. -/
def ladderSpeed (p : Params α) (room speed : α) : α :=
  let rungs := [1.0, 0.75, 0.5, 0.25].map (· * speed)
  (rungs.find? fun rung => stopDistance p (abs rung) ≤ room).getD zero

/-- A rejected order of the rules: the output speed if the corner cap is taken at the proposed
curvature, not at the output curvature. -/
def speedWithEarlyCorner (p : Params α) (i : Input α) : α :=
  shieldSpeed p i (cornerCap p i i.curvature)

end Fieldproof.Shield
