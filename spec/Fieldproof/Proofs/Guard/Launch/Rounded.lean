import Fieldproof.Proofs.Guard.Launch.Exact
import Fieldproof.Proofs.Guard.Launch.Range
import Fieldproof.Proofs.Guard.Rounded.Contract

/-! # A launch in doubles is near the exact one, from above and from below -/
namespace Fieldproof.Guard
open Double (exact Near InInterval)
variable {p : Params Float} {speed : Float}

private theorem near_logBound {x : Float} {q : Rat} (h : Near x q ⟨1, 130, 1e-9, true⟩) :
    Near (logBound x) (logBound q) ⟨0, 40, 1e-7, true⟩ := by
  have ⟨low, high, _⟩ := h.inRat
  apply Near.weaken (Near.div_within (lo := 0) (hi := 40) ?above ?below ?range) rfl
  case above => repeat rounding_rule
  case below => repeat rounding_rule
  case range =>
    have := Exact.mul_nonneg (a := q - 1) (b := q + 5) (by grind) (by grind)
    have := Exact.mul_nonneg (a := q - 1) (b := 130 - q) (by grind) (by grind)
    simp only [ofRat_self, Exact.one_eq, Exact.two_eq]
    rw [Exact.le_div_iff (by grind), Exact.div_le_iff (by grind)]
    grind
  decide +kernel

private theorem near_launchTime (ranges : InRanges p) {q : Rat}
    (h : Near speed q ⟨0, 6.5, 1e-13, true⟩) :
    Near (brakingTime p speed) (brakingTime p.exact q) ⟨-600, 600, 2e-6, true⟩ := by
  cases ranges.intervals (α := Rat)
  simp only [brakingTime, Params.exact]
  have low : Near (max (max p.creepSpeed leastLagSpeed) (p.finalBraking * p.speedLag))
      (max (max (exact p.creepSpeed) leastLagSpeed) (exact p.finalBraking * exact p.speedLag) : Rat)
      ⟨0.05, 200, 3e-13, true⟩ := by rounding
  generalize max (max p.creepSpeed leastLagSpeed) _ = least,
    max (max (exact p.creepSpeed : Rat) leastLagSpeed) _ = exactLeast at low ⊢
  have ratio : Near (max least (min speed (max least (p.braking * p.speedLag))) / least)
      (max exactLeast (min q (max exactLeast (exact p.braking * exact p.speedLag))) / exactLeast)
      ⟨1, 130, 1e-9, true⟩ := by
    apply Near.weaken (Near.div_within (lo := 1) (hi := 130) ?above low ?range) rfl
    case above => repeat rounding_rule
    case range =>
      have := low.inRat.1
      have := h.inRat.2.1
      simp only [ofRat_self]
      rw [Exact.le_div_iff (by grind only), Exact.div_le_iff (by grind only)]
      generalize max exactLeast (exact p.braking * exact p.speedLag) = high
      grind only [max, min]
    decide +kernel
  have := near_logBound ratio
  rounding

/-- The bounds of a stop in doubles are near those in exact numbers. -/
structure NearStop (s : Stop Float) (t : Stop Rat) : Prop where
  forward : Near s.forward t.forward ⟨-250, 250, 2e-10, true⟩
  backward : Near s.backward t.backward ⟨-250, 250, 2e-10, true⟩
  left : Near s.left t.left ⟨0, 220, 2e-12, true⟩
  right : Near s.right t.right ⟨0, 220, 2e-12, true⟩
  slip : Near s.slip t.slip ⟨0, 1e4, 1e-9, true⟩
  time : Near s.time t.time ⟨-700, 700, 3e-6, true⟩

theorem near_launchStop (ranges : InRanges p) (slow : InInterval Rat speed 0 0.2) :
    NearStop (launchStop p speed) (launchStop p.exact (exact speed)) := by
  cases ranges.intervals (α := Rat)
  have := near_launchTime (speed := peakSpeed p (abs zero) (abs speed))
    (q := peakSpeed p.exact (abs zero) (abs (exact speed))) ranges
    (by simp only [peakSpeed, startSpeed, Params.exact]; rounding)
  constructor
  case time =>
    simp only [stop, reactionTime]
    generalize brakingTime (α := Rat) _ _ = time at this ⊢
    simp only [Params.exact]
    rounding
  all_goals
    simp only [stop, travel, sharpest, peakSpeed, startSpeed, reactionTime, brakingDistance,
      Params.exact]
    rounding

variable {s : Stop Float} {t : Stop Rat}

theorem NearStop.turn (h : NearStop s t) : Near (turn s) (turn t) ⟨-2e5, 2e5, 1e-7, true⟩ := by
  cases h
  simp only [Guard.turn, leftTurn, mirrored]
  rounding

theorem NearStop.reach (h : NearStop s t) (ranges : InRanges p) :
    Near (personReach p s) (personReach p.exact t) ⟨-2e4, 2e4, 7e-5, true⟩ := by
  have := h.time
  have := (ranges.intervals (α := Rat)).personSpeed
  simp only [personReach, Params.exact]
  rounding

/-- The box of a region in doubles is near that in exact numbers. -/
structure NearBox (r : Region Float) (box : Region Rat) : Prop where
  ahead : Near r.ahead box.ahead ⟨-5e7, 5e7, 1e-4, true⟩
  behind : Near r.behind box.behind ⟨-5e7, 5e7, 1e-4, true⟩
  left : Near r.left.width box.left.width ⟨-5e7, 5e7, 1e-4, true⟩
  right : Near r.right.width box.right.width ⟨-5e7, 5e7, 1e-4, true⟩

theorem NearStop.region (h : NearStop s t) (ranges : InRanges p) (positive : zero < speed)
    (slip : t.slip ≤ 1) (turn : 0 ≤ Guard.turn t ∧ Guard.turn t ≤ 1) :
    NearBox (region p s speed) (region p.exact t (exact speed)) := by
  cases ranges.intervals (α := Rat)
  have := h.turn.narrow 0 1 turn
  have := h.slip.narrow 0 1 ⟨h.slip.inRat.1, slip⟩
  obtain ⟨_, _, _, _, -, -⟩ := h
  have forwards : ¬speed < zero := by
    simp only [Double.lt_iff_rank] at positive ⊢
    omega
  have exactly : (zero : Rat) < exact speed := by simpa using Double.exact_lt (α := Rat) positive
  constructor <;>
    simp only [Guard.region, leftFlank, leftTurn, mirrored, drift, Params.exact, positive, forwards,
      exactly, Std.not_gt_of_lt exactly, if_true, if_false] <;>
    rounding

variable {r : Region Float} {box : Region Rat}

theorem NearBox.fromScanner (h : NearBox r box) (ranges : InRanges p) :
    Rough (r.along p.scanOrigin) (box.along (exact p.scanOrigin)) ∧ Rough r.across box.across := by
  cases h
  have := (ranges.intervals (α := Rat)).scanOrigin
  constructor <;> simp only [Region.along, Region.across] <;> rounding

theorem NearBox.onMap (h : NearBox r box) (ranges : InRanges p) :
    Rough ((padded r (mapError p r)).along zero) ((padded box (mapError p.exact box)).along zero) ∧
      Rough (padded r (mapError p r)).across (padded box (mapError p.exact box)).across := by
  cases h
  have := (ranges.intervals (α := Rat)).positionError
  have := (ranges.intervals (α := Rat)).headingError
  constructor <;> simp only [Region.along, Region.across, padded, mapError, Params.exact] <;>
    rounding

end Fieldproof.Guard
