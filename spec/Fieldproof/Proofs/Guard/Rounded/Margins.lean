import Fieldproof.Proofs.Guard.Rounded.Admitted
import Fieldproof.Proofs.Guard.Rounded.Tests

/-!
# The margins for the scan and the map

`beamPad` covers the spread of a beam and `mapError` the errors of the pose. Each has room left for
the rounding of the point that is tested against it.
-/
namespace Fieldproof.Guard
open Double (exact ofRat Near InInterval inInterval_iff)
variable {α : Type} [Exact α] {p : Params Float} {r : Region Float} {q : Point α}

theorem Region.Sized.widened (h : r.Sized α 6000) : r.Sized α 15000 := by
  obtain ⟨_, _, ⟨_, _, left⟩, ⟨_, _, right⟩⟩ := h
  refine ⟨?_, ?_, ⟨?_, ?_, left⟩, ⟨?_, ?_, right⟩⟩ <;> bounding

theorem Point.Sized.widened {a : Point Float} (h : a.Sized α 1000) : a.Sized α 1100 := by
  cases h
  constructor <;> bounding

/-- A smaller number that is not negative is a share of a larger one. -/
theorem exists_share {x whole : α} (nonneg : 0 ≤ x) (smaller : x ≤ whole) :
    ∃ share : α, 0 ≤ share ∧ share ≤ 1 ∧ x = share * whole := by
  by_cases h : 0 < whole
  · exact ⟨x / whole, Exact.div_nonneg nonneg h, (Exact.div_le_iff h).mpr (by grind),
      (div_mul_cancel x h).symm⟩
  · exact ⟨0, by grind⟩

section Scan
variable {b : Beam Float}

theorem leastRange_bounds (h : Intervals α p) (positive : zero < b.range) :
    InInterval α (leastRange p b) 0 1000 ∧
      (exact (leastRange p b) : α) ≤ max 0 (exact b.range - exact p.rangeError) := by
  obtain ⟨cut, shorter⟩ := cut_distance (α := α) positive
  have error := h.rangeError
  have close : Close (min b.range maxDistance - p.rangeError - slack)
      (exact (min b.range maxDistance) - exact p.rangeError - slack : α) := by rounding
  have finite := (Near.holds (α := α) (x := leastRange p b) (a := ⟨0, 1e12, 1, true⟩)
    (by unfold leastRange; rounding) rfl).1
  have bounds := And.intro close.bounds (And.intro cut.ends error.ends)
  simp only [inInterval_iff, finite, Double.ofRat_ofNat, true_and]
  rw [leastRange, Double.exact_max Double.rank_zero.1 close.number, Double.exact_zero]
  rw [slack_eq] at bounds
  generalize min b.range maxDistance = range at *
  grind [max]

theorem usable_sized (h : Intervals α p) (ok : usable b = true) :
    InInterval α (leastRange p b) 0 1000 ∧ InInterval α (beamPad p b) 0 4000 ∧
      (alongBeam p b (leastRange p b)).Sized α 1100 := by
  simp only [usable, Bool.and_eq_true, decide_eq_true_eq] at ok
  have least := (leastRange_bounds h ok.1).1
  cases sized_of_inSquare (α := α) ok.2 (inInterval_constant 0 1)
  cases h
  refine ⟨least, ?_, ?_, ?_⟩ <;> simp only [beamPad, alongBeam] <;> bounding

/-- If the region comes near a beam beyond its least range, it comes as near to the point that the
guard tests: the region is convex and holds the scanner. -/
theorem near_return {range distance : α} (h : Testable α p r) (ok : usable b = true)
    (far : max 0 (exact b.range - exact p.rangeError) ≤ range) (nonneg : 0 ≤ distance)
    (inside : r.exact.Holds q)
    (near : Within q (alongBeam p.exact b.exact range) (distance + exact p.beamSpread * range)) :
    ∃ nearer, r.exact.Holds nearer ∧ Within nearer (alongBeam p b (leastRange p b)).exact
      (distance + exact p.beamSpread * exact (leastRange p b) + 2 * tolerance) := by
  simp only [usable, Bool.and_eq_true, decide_eq_true_eq] at ok
  obtain ⟨least, shorter⟩ := leastRange_bounds h.intervals ok.1
  obtain ⟨share, h0, h1, scaled⟩ := exists_share least.ends.1 (Std.le_trans shorter far)
  have rounded : Within (alongBeam p.exact b.exact (exact (leastRange p b) : α))
      (alongBeam p b (leastRange p b)).exact (2 * tolerance) := by
    cases sized_of_inSquare (α := α) ok.2 (inInterval_constant 0 1)
    cases h.intervals
    apply within_of_close <;> simp only [alongBeam] <;> rounding
  have shrunk := near.shrunk ⟨exact p.scanOrigin, 0⟩ h0
  have onBeam : towards ⟨exact p.scanOrigin, 0⟩ (alongBeam p.exact b.exact range) share =
      alongBeam p.exact b.exact (share * range) := by
    simp only [towards, alongBeam, Params.exact, Point.mk.injEq]
    clear scaled shorter far
    constructor <;> grind
  rw [onBeam, ← scaled] at shrunk
  refine ⟨_, h.scanner.towards inside h0 h1, (shrunk.mono ?_).trans rounded⟩
  have := Exact.mul_le_mul_left h1 nonneg
  rw [scaled]
  clear scaled shorter far onBeam
  grind

end Scan

section Map
variable {pose : Pose Float} {truth : Pose α}

theorem mapError_sized (h : Testable α p r) : InInterval α (mapError p r) 0 4000 := by
  obtain ⟨⟨⟩, ⟨_, _, ⟨_, _, _⟩, ⟨_, _, _⟩⟩, _⟩ := h
  simp only [mapError]
  bounding

theorem mapError_room (h : Testable α p r) :
    (exact p.positionError + exact p.headingError * (max r.exact.ahead r.exact.behind +
      max r.exact.left.width r.exact.right.width)) * (1 + exact p.headingError) + 2 * tolerance ≤
      (exact (mapError p r) : α) := by
  obtain ⟨⟨⟩, ⟨_, _, ⟨_, _, _⟩, ⟨_, _, _⟩⟩, _⟩ := h
  exact Close.room (by simp only [mapError]; rounding)

/-- The padded region holds the place at which the guard would see a point of the true region, and
each place that rounding may put there. -/
theorem seen_deep {z : Point α} (h : Testable α p r) (located : Locates p.exact pose.exact truth)
    (inside : r.exact.Holds q)
    (near : Within (toVehicle pose.exact (toMap truth q)) z (2 * tolerance)) :
    (padded r (mapError p r)).exact.Deep z :=
  padded_deep h.sized (mapError_sized h) inside
    (((located.displaces inside.inBox.extent).trans near).mono (mapError_room h))

theorem toVehicle_rounded {place : Point Float} {speed steering : Float}
    (ok : possible p pose speed steering = true) (onMap : inSquare place maxCoordinate = true) :
    Within (toVehicle pose.exact place.exact : Point α) (toVehicle pose place).exact
      (2 * tolerance) := by
  simp only [possible, Bool.and_eq_true] at ok
  cases sized_of_inSquare (α := α) ok.1.1.1 (inInterval_constant 0 1e7)
  cases sized_of_inSquare (α := α) ok.1.1.2 (inInterval_constant 0 1)
  cases sized_of_inSquare (α := α) onMap (inInterval_constant 0 1e7)
  apply within_of_close <;> simp only [toVehicle] <;> rounding

/-- `inRange` on the padded region bounds the distance from the measured position. -/
theorem near_position {distance : Float} (h : Testable α p r)
    (located : Locates p.exact pose.exact truth) (sized : InInterval α distance (-21000) 1000)
    (known : inRange (padded r (mapError p r)) zero distance = true) (inside : r.exact.Holds q) :
    Within (toMap truth q) pose.position.exact (exact distance) := by
  obtain ⟨shifted, near, measures⟩ := located.shifts q
  have enough {e turn extent pad : α} (he : 0 ≤ e) (ht : 0 ≤ turn) (hx : 0 ≤ extent)
      (_ : (e + turn * extent) * (1 + turn) + 2 * tolerance ≤ pad) : e ≤ pad := by
    have := tolerance_pos (α := α)
    have := Exact.mul_nonneg ht hx
    have := Exact.mul_nonneg (Exact.add_nonneg he this) ht
    clear measures
    grind
  have deep := padded_deep h.sized (mapError_sized h) inside
    (near.mono (enough near.1 located.heading.1 inside.inBox.extent.1 (mapError_room h)))
  have := inRange_sound (h.sized.padded (mapError_sized h)) (inInterval_constant (-20) 20) sized
    known deep.box
  rw [Double.exact_zero] at this
  exact measures _ this

end Map
end Fieldproof.Guard
