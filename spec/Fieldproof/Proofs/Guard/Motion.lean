import Fieldproof.Proofs.Guard.Motion.Reach
import Fieldproof.Proofs.Guard.Motion.Steering

/-!
# What a vehicle does in a stop

A vehicle within the contract that gets one more command, and after that only stops, keeps its body
in the stop's region and is down to the creep in the stop's time. All is in exact numbers, for any
stop and region that are at least the guard's formulas.
-/
namespace Fieldproof.Guard
open Exact
open Residual (Command)
variable {α : Type} [Exact α] {p : Params α} {truth : Nat → Truth α} {inForce : Nat → Command α}
  {t : Timing} {m : Motion α} {c : Command α} {s : Stop α} {r : Region α} {last : Nat}

/-- Each heading is a unit vector. -/
theorem Moves.heading_unit (moves : Moves p truth inForce) (k : Nat) :
    IsUnit (truth k).pose.heading := by
  induction k with
  | zero => exact moves.heading
  | succ k ih =>
    have ⟨_, _, _, _, follows⟩ := moves.pose k
    rw [follows.heading]
    exact ih.rotated follows.turn_small.1

/-- The region holds the body where it is. -/
theorem region_holds_body (sane : Sane p) (age : 0 ≤ m.scanAge) (hs : Stop.Bounds p m c s)
    (hr : Region.Bounds p s r) {q : Point α} (body : OnBody p q) : r.Holds q :=
  toMap_origin q ▸ Path.start.in_region sane (hs.nonneg sane age) hr body

/-- Laid out at the pose of any tick since the scan, the region holds each place that the body
covers from then on. -/
theorem region_covers_stop (sane : Sane p) (moves : Moves p truth inForce)
    (arrives : Arrives p truth t) (measures : Measures p truth t m)
    (stops : OneStepThenStop p truth inForce t c last) (hs : Stop.Bounds p m c s)
    (hr : Region.Bounds p s r) {j k : Nat} (scanned : t.scanned ≤ j) (hjk : j ≤ k)
    (hk : k ≤ last) {place : Point α} (covers : Covers p (truth k).pose place) :
    ∃ q, r.Holds q ∧ place = toMap (truth j).pose q := by
  have ⟨_, _, _, path, _, _, frame⟩ :=
    Stepping.path ⟨sane, moves, arrives, measures⟩ stops hs scanned hjk hk
  have ⟨q, body, there⟩ := covers
  exact ⟨_, path.in_region sane (hs.nonneg sane (measures.scanAge_nonneg moves)) hr body,
    there.trans (frame q)⟩

/-- The vehicle is above the creep only within the stop's time from the first beam of the scan. -/
theorem creeps_in_time (sane : Sane p) (moves : Moves p truth inForce) (arrives : Arrives p truth t)
    (measures : Measures p truth t m) (stops : OneStepThenStop p truth inForce t c last)
    (hs : Stop.Bounds p m c s) {k : Nat} (read : t.read ≤ k) (hk : k ≤ last) :
    abs (truth k).speed ≤ p.creepSpeed ∨
      (truth k).time - (truth t.scanned).time + p.scanDuration ≤ s.time := by
  refine Classical.or_iff_not_imp_left.mpr fun fast => ?_
  have ⟨sign, isSign, size⟩ := exists_part_eq_abs (truth k).speed
  have := Stepping.time_le ⟨sane, moves, arrives, measures⟩ stops isSign (isSign.mul_le_abs _)
    (isSign.mul_le_abs _) read hk (size ▸ Std.not_le.mp fast)
  have := brakingTime_nonneg sane (part sign (truth k).speed)
  have := measures.scanAge
  have := hs.time
  grind

/-- A vehicle that is measured below the creep, and gets no faster command, stays below it. -/
theorem keeps_creeping (sane : Sane p) (moves : Moves p truth inForce) (arrives : Arrives p truth t)
    (measures : Measures p truth t m) (slow : startSpeed p (abs m.speed) ≤ p.creepSpeed)
    (commands : ∀ l, t.arrived ≤ l → l < last →
      (inForce l).speed = 0 ∨ abs (inForce l).speed + p.overspeed ≤ p.creepSpeed)
    {k : Nat} (read : t.read ≤ k) (hk : k ≤ last) : abs (truth k).speed ≤ p.creepSpeed := by
  have ⟨sign, isSign, size⟩ := exists_part_eq_abs (truth k).speed
  refine size ▸ Stepping.speed_le ⟨sane, moves, arrives, measures⟩ isSign (isSign.mul_le_abs _) slow
    read fun l arrived hl driven => ?_
  rcases commands l arrived (by omega) with stop | creeps
  · rw [stop, Lean.Grind.Semiring.mul_zero] at driven
    exact absurd driven Std.lt_irrefl
  · exact Std.le_trans (Lean.Grind.OrderedAdd.add_le_left (isSign.mul_le_abs _) _) creeps

end Fieldproof.Guard
