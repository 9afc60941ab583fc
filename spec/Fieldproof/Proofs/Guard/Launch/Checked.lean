import Fieldproof.Proofs.Guard.Launch.Room
import Fieldproof.Proofs.Guard.Launch.Rounded
import Fieldproof.Proofs.Guard.Step

/-!
# What the check says of each slow launch

`check` tests the launch at `leastGain`, with a margin. In exact numbers a slower launch has a
smaller region, and the margin outweighs the rounding of both.
-/
namespace Fieldproof.Guard
open Double (exact Near InInterval)

variable {p : Params Float} {speed : Float}

private theorem near_launchMargin :
    Near (launchMargin : Float) (0.01 : Rat) ⟨0.01, 0.01, 1e-15, true⟩ :=
  (Near.constant _ 0.01 (ofRat_self _)).weaken rfl (by decide +kernel)

private theorem slow_interval (h : zero < speed ∧ speed ≤ leastGain) : InInterval Rat speed 0 0.2 :=
  inInterval_between ⟨Double.le_of_lt h.1, h.2⟩ (inInterval_constant 0 0)
    (inInterval_constant 0 0.2)

private theorem least : (zero : Float) < leastGain ∧ (leastGain : Float) ≤ leastGain := by
  decide +kernel

/-- What is tested with the margin at one number holds without it at each smaller one. -/
private theorem le_of_margin {x y bound : Float} {q t : Rat} (hx : Rough x q) (hy : Rough y t)
    (smaller : q ≤ t) (h : y + launchMargin ≤ bound) : x ≤ bound ∧ q ≤ exact bound := by
  have := near_launchMargin
  have sum : Near (y + launchMargin) (t + 0.01) ⟨-1e9, 1e9, 1e-3, true⟩ := by clear hx; rounding
  have := sum.inRat
  have := Near.inRat hx
  have ⟨_, number, le⟩ := (Double.le_iff_exact (α := Rat)).mp h
  exact ⟨(Double.le_iff_exact (α := Rat)).mpr ⟨hx.number, number, by grind only⟩, by grind only⟩

private theorem le_maxDistance {x : Float} {q : Rat} (h : Near x q ⟨-900, 900, 1, true⟩) :
    x ≤ maxDistance := by
  have limit : isNaN (maxDistance : Float) = false ∧ (exact maxDistance : Rat) = 1000 := by
    decide +kernel
  have := h.inRat
  exact (Double.le_iff_exact (α := Rat)).mpr ⟨h.number, limit.1, by grind only⟩

/-- The requirements of `check`. -/
structure Checked (p : Params Float) : Prop where
  ranges : InRanges p
  turn : turn (launchStop p leastGain) + launchMargin ≤ maxTurn
  slip : (launchStop p leastGain).slip + launchMargin ≤ one
  sides : max (launchStop p leastGain).left (launchStop p leastGain).right + launchMargin ≤
    maxCurvature
  sight : inRange (launchRegion p leastGain) p.scanOrigin (p.sight - launchMargin) = true
  personSight : inRange (launchRegion p leastGain) p.scanOrigin
    (p.personSight - personReach p (launchStop p leastGain) - launchMargin) = true

theorem WellFormed.checked (h : WellFormed p) : Checked p := by
  obtain ⟨ranges, h⟩ := bind_eq_ok.mp h
  simp only [require_bind_eq_ok, require_eq_ok, Bool.and_eq_true, decide_eq_true_eq] at h
  exact ⟨ranges, h.1.1.1, h.1.1.2, h.1.2, h.2.1, h.2.2⟩

/-- The exact stop of a launch at a double. -/
abbrev exactStop (p : Params Float) (speed : Float) : Stop Rat :=
  launchStop p.exact (exact speed)

/-- The region of that stop. -/
abbrev exactBox (p : Params Float) (speed : Float) : Region Rat :=
  launchRegion p.exact (exact speed)

namespace Checked
variable (h : Checked p) (slow : zero < speed ∧ speed ≤ leastGain)
include h slow

private theorem smaller : (exactStop p speed).UpTo (exactStop p leastGain) ∧
    (exactBox p speed).UpTo (exactBox p leastGain) ∧
    UpTo (personReach p.exact (exactStop p speed))
      (personReach p.exact (exactStop p leastGain)) := by
  have intervals := h.ranges.intervals (α := Rat)
  have positive : (0 : Rat) < exact speed := by simpa using Double.exact_lt (α := Rat) slow.1
  have le := Double.exact_le (α := Rat) slow.2
  have stop := launchStop_upTo h.ranges.sane intervals.scanDuration.inRat.1 positive le
  exact ⟨stop,
    stop.region h.ranges.sane intervals.standoff.inRat.1 positive (Std.lt_of_lt_of_le positive le),
    ((UpTo.refl intervals.personSpeed.inRat.1).mul stop.time).add (.refl (by decide +kernel))⟩

theorem bounded_and_near : bounded (launchStop p speed) = true ∧
    NearBox (launchRegion p speed) (exactBox p speed) := by
  have near := near_launchStop h.ranges (slow_interval slow)
  have tested := near_launchStop h.ranges (slow_interval least)
  have smaller := (h.smaller slow).1
  have turn := le_of_margin (near.turn.weaken rfl (by decide +kernel))
    (tested.turn.weaken rfl (by decide +kernel)) smaller.turn.le h.turn
  have slip := le_of_margin (near.slip.weaken rfl (by decide +kernel))
    (tested.slip.weaken rfl (by decide +kernel)) smaller.slip.le h.slip
  have sides : Rough _ _ := (tested.left.max tested.right).weaken rfl (by decide +kernel)
  have left := le_of_margin (near.left.weaken rfl (by decide +kernel)) sides
    (Exact.le_max (.inl smaller.left.le)) h.sides
  have right := le_of_margin (near.right.weaken rfl (by decide +kernel)) sides
    (Exact.le_max (.inr smaller.right.le)) h.sides
  refine ⟨?_, near.region h.ranges slow.1 (Std.le_trans slip.2 (by decide +kernel))
    ⟨smaller.turn.nonneg, Std.le_trans turn.2 (by decide +kernel)⟩⟩
  simp only [bounded, turn.1, slip.1, left.1, right.1, decide_true, Bool.and_self,
    le_maxDistance (near.forward.weaken rfl (by decide +kernel)),
    le_maxDistance (near.backward.weaken rfl (by decide +kernel)),
    le_maxDistance (near.time.weaken rfl (by decide +kernel))]

omit slow in
/-- The region that `check` tests is within both sights. -/
private theorem in_sight :
    let box := exactBox p leastGain
    NoLonger (box.along (exact p.scanOrigin)) box.across (exact p.sight - 0.01 + 6e-4) ∧
      NoLonger (box.along (exact p.scanOrigin)) box.across
        (exact p.personSight - personReach p.exact (exactStop p leastGain) - 0.01 + 6e-4) := by
  have ⟨along, across⟩ := (h.bounded_and_near least).2.fromScanner h.ranges
  have sight := (h.ranges.intervals (α := Rat)).sight
  have personSight := (h.ranges.intervals (α := Rat)).personSight
  have reach := (near_launchStop h.ranges (slow_interval least)).reach h.ranges
  have := near_launchMargin
  refine ⟨noLonger_of_inRange along across (by rounding) ?_ h.sight,
    noLonger_of_inRange along across (by rounding) ?_ h.personSight⟩
  · have := sight.inRat.2.1
    grind only
  · have := personSight.inRat.2.1
    have := (h.smaller least).2.2.nonneg
    grind only

omit slow in
theorem clearance : (zero < launchClearance p ∧ launchClearance p ≤ maxDistance) ∧
    3 * (exactBox p leastGain).extent + 2 * exact p.positionError +
      personReach p.exact (exactStop p leastGain) + exact p.rangeError + 0.9 ≤
        exact (launchClearance p) := by
  have intervals := h.ranges.intervals (α := Rat)
  have near : Near (launchClearance p) ((two + one) * (exactBox p leastGain).extent +
      two * exact p.positionError + personReach p.exact (exactStop p leastGain) +
      exact p.rangeError + one) ⟨-1e9, 1e9, 1e-3, true⟩ := by
    have := intervals.positionError
    have := intervals.rangeError
    have := (near_launchStop h.ranges (slow_interval least)).reach h.ranges
    cases (h.bounded_and_near least).2
    simp only [launchClearance, Region.extent]
    rounding
  have limit : isNaN (maxDistance : Float) = false ∧ (exact maxDistance : Rat) = 1000 := by
    decide +kernel
  rw [Double.zero_lt_iff_exact (α := Rat) near.number, Double.le_iff_exact (α := Rat), near.number,
    limit.1, limit.2]
  have bounds := near.inRat.2.2
  have := extent_le h.in_sight.2 ⟨intervals.scanOrigin.inRat.1, intervals.scanOrigin.inRat.2.1⟩
  have := (h.smaller least).2.1.extent.1
  have := (h.smaller least).2.2.nonneg
  have := intervals.positionError.inRat
  have := intervals.rangeError.inRat
  have := intervals.personSight.inRat
  simp only [Exact.one_eq, Exact.two_eq] at bounds
  grind only

omit slow in
theorem cut {distance : Float} (far : launchClearance p ≤ distance) :
    zero < distance ∧ InInterval Rat (min distance maxDistance) 0 1000 ∧
      (exact (launchClearance p) : Rat) ≤ exact (min distance maxDistance) := by
  have ⟨positive, finite⟩ := h.clearance.1
  have : zero < distance ∧ launchClearance p ≤ min distance maxDistance := by
    clear h
    open Double.ByRank in grind [min]
  exact ⟨this.1, (cut_distance this.1).1, Double.exact_le this.2⟩

theorem scan_reaches {scan : Scan Float} (far : launchClearance p ≤ scan.reach) :
    inRange (launchRegion p speed) p.scanOrigin (sightOf p scan p.sight) = true ∧
      inRange (launchRegion p speed) p.scanOrigin
        (sightOf p scan p.personSight - personReach p (launchStop p speed)) = true := by
  have ⟨along, across⟩ := (h.bounded_and_near slow).2.fromScanner h.ranges
  have ⟨stop, box, nonneg, less⟩ := h.smaller slow
  have intervals := h.ranges.intervals (α := Rat)
  have ⟨_, cut, reaches⟩ := h.cut far
  have rear := Double.exact_le (α := Rat) h.ranges.ordered.1.1
  have body := stop.holds_ends h.ranges.sane intervals.standoff.inRat.1 (exact speed)
  rw [Double.exact_neg] at rear
  have short := box.fromScanner (origin := exact p.scanOrigin)
    ⟨Std.le_trans (Rat.neg_le_neg body.2) rear,
      Std.le_trans (Double.exact_le h.ranges.ordered.1.2) body.1⟩
  have seen {sight : Float} (range : InInterval Rat sight 0 300) : Near (sightOf p scan sight)
      (min (exact sight) (exact (min scan.reach maxDistance) - exact p.rangeError) - slack : Rat)
      ⟨-10, 300, 1e-9, true⟩ := by
    have := intervals.rangeError
    unfold sightOf
    rounding
  have reach := (near_launchStop h.ranges (slow_interval slow)).reach h.ranges
  have enough := h.clearance.2
  have position := intervals.positionError.inRat.1
  have := slack_between
  have top := (seen intervals.sight).inRat.2.1
  have personTop := (seen intervals.personSight).inRat.2.1
  refine ⟨inRange_of_noLonger along across ((seen intervals.sight).weaken rfl (by decide +kernel))
      ((box.noLonger h.in_sight.1).min short) ?_,
    inRange_of_noLonger along across
      (((seen intervals.personSight).sub reach).weaken rfl (by decide +kernel))
      ((box.noLonger h.in_sight.2).min short) ?_⟩
  all_goals
    generalize (exact (min scan.reach maxDistance) : Rat) = known at reaches top personTop ⊢
    generalize (exactBox p leastGain).extent = extent at enough ⊢
    clear seen short body
    grind only [min]

theorem map_reaches {map : Surroundings Float} (far : launchClearance p ≤ map.reach) :
    inRange (mapRegion p (launchRegion p speed)) zero (reachOf map) = true ∧
      inRange (mapRegion p (launchRegion p speed)) zero
        (reachOf map - personReach p (launchStop p speed)) = true := by
  have ⟨along, across⟩ := (h.bounded_and_near slow).2.onMap h.ranges
  have ⟨_, box, nonneg, less⟩ := h.smaller slow
  have intervals := h.ranges.intervals (α := Rat)
  have ⟨_, cut, reaches⟩ := h.cut far
  have position := intervals.positionError.inRat.1
  have short := box.onMap (p := p.exact) position
    ⟨intervals.headingError.inRat.1, intervals.headingError.inRat.2.1⟩
  have known : Near (reachOf map) (exact (min map.reach maxDistance) - slack : Rat)
      ⟨-1, 1000, 1e-9, true⟩ := by
    unfold reachOf
    rounding
  have reach := (near_launchStop h.ranges (slow_interval slow)).reach h.ranges
  have := h.clearance.2
  have := intervals.rangeError.inRat.1
  have := known.inRat.2.1
  have := slack_between
  have : (p.exact : Params Rat).positionError = exact p.positionError := rfl
  exact ⟨inRange_of_noLonger along across (known.weaken rfl (by decide +kernel)) short
      (by grind only),
    inRange_of_noLonger along across ((known.sub reach).weaken rfl (by decide +kernel)) short
      (by grind only)⟩

end Checked

end Fieldproof.Guard
