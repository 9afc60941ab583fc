import Fieldproof.Proofs.Shaping.Episode
import Fieldproof.Proofs.Shaping.Table

/-! # A straight lane, for the counterexamples and the witnesses -/
namespace Fieldproof.Shaping

/-- The table of a lane of 80 m that the reference driver takes at 4 m/s. -/
def laneTable : Table Rat :=
  ⟨[0, 40, 80], costToGoOfSteps defaults (segmentTimes defaults [0, 40, 80] [4, 4, 4])⟩

theorem laneTable_wellFormed : laneTable.WellFormed :=
  .of_costToGo defaults_wellFormed (speeds := [4, 4, 4]) (by decide +kernel)

/-- Ten steps from the start of the lane, each with the same reward and the same gain of progress,
and then a truncation. -/
def tenSteps (reward gain : Rat) : Episode Rat where
  length := 10
  reward _ := reward
  progress i := gain * i
  terminates _ := false

end Fieldproof.Shaping
