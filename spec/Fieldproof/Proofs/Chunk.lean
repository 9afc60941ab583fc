import Fieldproof.Proofs.Chunk.Accepted
import Fieldproof.Proofs.Chunk.Search

/-! # What the chunk checker guarantees -/
namespace Fieldproof.Chunk
open Shield (Params fence)

/-- The checker accepts a chunk if and only if the chunk keeps each of the nine rules at each of its
stations. It holds for any doubles and any parameters. -/
theorem chunk_accepted_iff (p : Params Float) (i : Input Float) :
    firstBreach p i = none ↔ KeepsRules p i :=
  firstBreach_eq_none.trans keepsRules_iff.symm

/-- A refusal names a rule that does fail at the named station. Each earlier rule holds at all
stations, and the named rule holds at each earlier station. -/
theorem chunk_refusal_is_first (p : Params Float) (i : Input Float) (breach : Breach Float)
    (h : firstBreach p i = some breach) :
    ¬KeepsAt p i breach.index breach.rule ∧
      (∀ rule, rules.idxOf rule < rules.idxOf breach.rule → ∀ n, KeepsAt p i n rule) ∧
      ∀ n < breach.index, KeepsAt p i n breach.rule := by
  obtain ⟨⟨tried, mem, fails⟩, first⟩ := firstBreach_eq_some h
  refine ⟨fun keeps => ?_, first⟩
  simpa [fails] using List.all_eq_true.mp (keepsAt_iff.mp keeps tried) _ mem

/-- The value and the limit of a refusal are those of a bound of the named rule at the named
station, and the value does break the limit. -/
theorem chunk_refusal_breaks_limit (p : Params Float) (i : Input Float) (breach : Breach Float)
    (h : firstBreach p i = some breach) :
    breach.bound ∈ bounds p i breach.index breach.rule ∧ Broken i breach.bound :=
  have ⟨⟨_, mem, fails⟩, _⟩ := firstBreach_eq_some h
  ⟨mem, broken_of_not_holds mem fails⟩

/-- A NaN never passes. If a chunk is accepted, no number of the vehicle is NaN, and each station is
finite and was given ground with no NaN in it. So an unusable scan refuses each chunk. -/
theorem chunk_no_nan (p : Params Float) (i : Input Float) (h : firstBreach p i = none) :
    NoNaN [i.vehicle.arc, i.vehicle.offset, i.vehicle.slope, i.vehicle.speed, i.vehicle.endArc,
      i.vehicle.maxAcceleration] ∧
    ∀ n < i.stations.size, FiniteAt i n ∧ n < i.ground.size ∧
      NoNaN [(i.groundAt n).leastCurvature, (i.groundAt n).mostCurvature,
        (i.groundAt n).halfWidthLeft, (i.groundAt n).halfWidthRight, (i.groundAt n).speedCap,
        (i.groundAt n).obstacleDistance] :=
  have keeps := (chunk_accepted_iff p i).mp h
  ⟨keeps.vehicle, fun n hn => ⟨keeps.1 n hn, keeps.hasGround hn, keeps.ground hn⟩⟩

/-- An accepted chunk is inside the shield's fence on each side of the path that the vehicle is not
on. For a vehicle on the path, that is both. -/
theorem chunk_inside_fence (p : Params Float) (i : Input Float) (n : Nat)
    (h : firstBreach p i = none) (hn : n < i.stations.size) :
    (i.vehicle.offset ≤ zero → (i.station n).offset ≤ fence p (i.groundAt n).halfWidthLeft) ∧
      (zero ≤ i.vehicle.offset → -fence p (i.groundAt n).halfWidthRight ≤ (i.station n).offset) := by
  obtain ⟨-, -, -, right, left⟩ := ((chunk_accepted_iff p i).mp h).2.2.2.2.1 n hn
  exact ⟨fun side => by rwa [room_eq_fence side] at left,
    fun side => by rwa [room_eq_fence (neg_nonpos side)] at right⟩

/-- The curvature that the checker takes for a line beside the path is never flatter than the true
one, on the near side of the centre of the bend. In exact arithmetic, where the path's curvature is
steady. -/
theorem chunk_curvature_is_cautious {α : Type} [Exact α] (curvature offset slope bend length : α)
    (nearSide : 0 < 1 - curvature * offset) (positive : 0 ≤ length)
    (pythagoras :
      length * length = (1 - curvature * offset) * (1 - curvature * offset) + slope * slope) :
    abs (trueCurvature curvature offset slope bend length) ≤
      abs (offsetCurvature curvature offset slope bend) := by
  refine abs_div_cube_le nearSide (Decidable.by_contra fun shorter => ?_)
  have := Exact.square_lt_square (b := 1 - curvature * offset) positive (by grind)
  have := Exact.square_nonneg slope
  grind

end Fieldproof.Chunk
