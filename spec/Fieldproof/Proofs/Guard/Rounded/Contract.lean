import Fieldproof.Proofs.Basic
import Fieldproof.Proofs.Guard.Bounds
import Fieldproof.Proofs.Guard.Rounded.Slack

/-! # The ranges of the contract, in exact numbers -/
namespace Fieldproof.Guard
open Double (exact ofRat Near InInterval inInterval_iff)
variable {α : Type} [Exact α] {p : Params Float}

/-- The leaves of the error analysis: an interval for each number that it meets in the contract. -/
structure Intervals (α : Type) [Exact α] (p : Params Float) : Prop where
  front : InInterval α p.front 0 20
  rear : InInterval α p.rear 0 20
  halfWidth : InInterval α p.halfWidth 0 10
  scanOrigin : InInterval α p.scanOrigin (-20) 20
  delay : InInterval α p.delay 0 1
  commandTimeout : InInterval α p.commandTimeout 0 2
  topSpeed : InInterval α p.topSpeed 0 50
  surge : InInterval α p.surge 0 5
  overspeed : InInterval α p.overspeed 0 1
  speedLag : InInterval α p.speedLag 0.01 10
  braking : InInterval α p.braking 0.1 20
  finalBraking : InInterval α p.finalBraking 0.1 20
  hardestBraking : InInterval α p.hardestBraking 0 20
  steeringRate : InInterval α p.steeringRate 0 100
  steeringOvershoot : InInterval α p.steeringOvershoot 0 4
  steeringGain : InInterval α p.steeringGain 0 2
  steeringOffset : InInterval α p.steeringOffset 0 1
  sideSlip : InInterval α p.sideSlip 0 1
  corneringSlip : InInterval α p.corneringSlip 0 1
  positionError : InInterval α p.positionError 0 5
  headingError : InInterval α p.headingError 0 0.25
  speedError : InInterval α p.speedError 0 1
  steeringError : InInterval α p.steeringError 0 1
  rangeError : InInterval α p.rangeError 0 2
  beamSpread : InInterval α p.beamSpread 0 0.5
  sight : InInterval α p.sight 0 300
  personSight : InInterval α p.personSight 0 300
  maxScanAge : InInterval α p.maxScanAge 0 5
  scanDuration : InInterval α p.scanDuration 0 1
  maxSpeed : InInterval α p.maxSpeed 0 50
  personSpeed : InInterval α p.personSpeed 0 20
  creepSpeed : InInterval α p.creepSpeed 0 2
  standoff : InInterval α p.standoff 0 5

private theorem of_constants {x y bound : Float} {lo hi : Rat} (h : between x y bound = true)
    (ends : (isFinite y && isFinite bound && lo ≤ exact y && exact y ≤ hi && lo ≤ exact bound &&
      exact bound ≤ hi) = true) : InInterval α x lo hi := by
  simp only [between, Bool.and_eq_true, decide_eq_true_eq] at h ends
  exact inInterval_between h (inInterval_constant lo hi (by simp [ends]))
    (inInterval_constant lo hi (by simp [ends]))

/-- The ranges that end at another number of the contract. -/
theorem InRanges.ordered (h : InRanges p) : (-p.rear ≤ p.scanOrigin ∧ p.scanOrigin ≤ p.front) ∧
    0.1 ≤ p.finalBraking ∧ p.finalBraking ≤ p.braking := by
  simp only [InRanges, checkRanges, require_bind_eq_ok, between, Bool.and_eq_true,
    decide_eq_true_eq] at h
  exact ⟨h.2.2.2.1, h.2.2.2.2.2.2.2.2.2.2.2.1⟩

theorem InRanges.intervals (h : InRanges p) : Intervals α p := by
  have ordered := h.ordered
  simp only [InRanges, checkRanges, require_bind_eq_ok] at h
  repeat obtain ⟨_, h⟩ : _ ∧ _ := h
  have front : InInterval α p.front 0 20 :=
    of_constants (by with_reducible assumption) (by decide +kernel)
  have rear : InInterval α p.rear 0 20 :=
    of_constants (by with_reducible assumption) (by decide +kernel)
  have braking : InInterval α p.braking 0.1 20 :=
    of_constants (by with_reducible assumption) (by decide +kernel)
  constructor
  case scanOrigin => exact inInterval_between ordered.1 (m := 0) (by bounding) front
  case finalBraking => exact inInterval_between ordered.2 (inInterval_constant 0.1 1) braking
  all_goals
    apply of_constants
    · with_reducible assumption
    · decide +kernel

theorem InRanges.sane (h : InRanges p) : Sane (p.exact : Params α) :=
  have i := h.intervals (α := α)
  have positive {x : Float} {lo hi : Rat} (h : InInterval α x lo hi) (above : 0 < lo) :
      (0 : α) < exact x :=
    Std.lt_of_lt_of_le (Double.ofRat_ofNat (α := α) ▸ Double.ofRat_lt.mpr above)
      (inInterval_iff.mp h).2.1
  ⟨i.front.ends.1, i.rear.ends.1, i.halfWidth.ends.1, i.delay.ends.1, i.commandTimeout.ends.1,
    i.surge.ends.1, i.overspeed.ends.1, positive i.speedLag (by decide +kernel),
    positive i.finalBraking (by decide +kernel), Double.exact_le h.ordered.2.2,
    i.hardestBraking.ends.1, i.steeringRate.ends.1, i.steeringOvershoot.ends.1,
    i.steeringGain.ends.1, i.steeringOffset.ends.1, i.sideSlip.ends.1, i.corneringSlip.ends.1,
    i.creepSpeed.ends.1⟩

theorem InRanges.personSpeed (h : InRanges p) : (0 : α) ≤ exact p.personSpeed :=
  h.intervals.personSpeed.ends.1

/-- A creeping command stays at or below the creep, with its overspeed. -/
theorem InRanges.of_le_creepCommand {speed : Float} (h : InRanges p)
    (slow : abs speed ≤ creepCommand p) :
    abs (exact speed : α) + exact p.overspeed ≤ exact p.creepSpeed := by
  have close : Close (creepCommand p) (exact p.creepSpeed - exact p.overspeed - slack : α) := by
    cases h.intervals (α := α)
    unfold creepCommand
    rounding
  have := close.bounds
  have slow := Double.exact_le (α := α) slow
  rw [slack_eq] at this
  rw [Double.exact_abs] at slow
  generalize abs (exact speed : α) = size at *
  grind

/-- A vehicle that the guard takes to be creeping is. -/
theorem InRanges.of_startSpeed_le {speed : Float} (h : InRanges p)
    (possible : abs speed ≤ p.topSpeed)
    (slow : startSpeed p (abs speed) + slack ≤ p.creepSpeed) :
    startSpeed (p.exact : Params α) (abs (exact speed)) ≤ exact p.creepSpeed := by
  refine Std.le_trans (Close.le ?_) (Double.exact_le slow)
  have := inInterval_of_abs_le possible (h.intervals (α := α)).topSpeed
  cases h.intervals (α := α)
  unfold startSpeed
  rounding

end Fieldproof.Guard
