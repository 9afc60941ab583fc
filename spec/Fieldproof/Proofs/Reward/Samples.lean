import Fieldproof.Reward

/-! # Concrete steps, for the counterexamples and the witnesses -/
namespace Fieldproof.Reward

variable {α : Type} [Number α]

/-- A steady step at 4 m/s along the middle of a clear, dry lane. -/
def onLane : Quantities α where
  progress := 0.4
  checkpoints := 0
  scouting := true
  inCrop := false
  fuelEnergy := defaults.referenceEnergy
  groundEnergy := zero
  cropArea := zero
  edgeArea := zero
  crossTrack := zero
  halfWidth := 3.0
  actionCurvature := zero
  actionSpeed := 0.5
  previousCurvature := zero
  previousSpeed := 0.5
  speed := 4.0
  nearestObstacle := 30.0
  gearCommands := 0

/-- The same step, `distance` metres to the side of the lane's middle. -/
def offLane (distance : α) : Quantities α :=
  { onLane with crossTrack := distance }

end Fieldproof.Reward
