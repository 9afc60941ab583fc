import Fieldproof.Proofs.Guard.Rounded.Margins

/-!
# What the tests of a region show

Each test runs on doubles. Where it says yes, a fact holds of the exact region: against the scan in
the frame of the vehicle, and against the map for each true pose within the contract's errors.
-/
namespace Fieldproof.Guard
open Double (exact Near InInterval)
variable {α : Type} [Exact α] {p : Params Float} {r : Region Float} {reach : Float}
  {q o z : Point α} {truth : Pose α} {pose : Pose Float} {b : Beam Float} {range : α}

/-- The region keeps clear of a return, and of all that the return hides. -/
theorem returnClear_sound (h : Testable α p r) (usable : usable b = true)
    (clear : returnClear p r b = true) (far : max 0 (exact b.range - exact p.rangeError) ≤ range)
    (inside : r.exact.Holds q) :
    ¬Within q (alongBeam p.exact b.exact range) (exact p.beamSpread * range) := fun near => by
  obtain ⟨least, pad, point⟩ := usable_sized h.intervals usable
  obtain ⟨nearer, inside, near⟩ := near_return h usable far (Std.le_refl 0) inside
    (by rwa [Lean.Grind.AddCommMonoid.zero_add])
  rw [Lean.Grind.AddCommMonoid.zero_add] at near
  have spread := h.intervals.beamSpread
  refine beyond_sound (h.sized.padded pad) point point clear (padded_deep h.sized pad inside
    (near.mono (Close.room (by unfold beamPad; rounding))))
    ⟨0, Std.le_refl 0, Lean.Grind.OrderedRing.zero_le_one, ?_⟩
  simp only [towards, Lean.Grind.Semiring.zero_mul, Lean.Grind.Semiring.add_zero]

/-- The region keeps `reach` away from a return, and from all that the return hides. -/
theorem returnFar_sound (h : Testable α p r) (hreach : IsReach α reach) (usable : usable b = true)
    (clear : returnFar p r reach b = true)
    (far : max 0 (exact b.range - exact p.rangeError) ≤ range) (inside : r.exact.Holds q) :
    ¬Within q (alongBeam p.exact b.exact range) (exact reach + exact p.beamSpread * range) := by
  intro near
  obtain ⟨least, pad, point⟩ := usable_sized h.intervals usable
  obtain ⟨nearer, inside, near⟩ := near_return h usable far hreach.ends.1 inside near
  have spread := h.intervals.beamSpread
  refine farFrom_sound h.sized.widened point (by unfold beamPad; bounding) clear inside.inBox
    (near.mono (Close.room ?_))
  rw [Lean.Grind.Semiring.add_assoc]
  unfold beamPad
  rounding

private theorem short_of {x : Float} {bound : α} (h : Close x (bound - slack)) :
    exact x < bound := by
  have := h.bounds
  rw [slack_eq] at this
  grind

private theorem short_by {x : Float} {bound less : α} (h : Close x (bound - slack - less)) :
    exact x + less < bound := by
  have := h.bounds
  rw [slack_eq] at this
  grind

private theorem seen_within {d sight cut whole error : α} (near : Within q z d)
    (short : d < min sight (cut - error)) (shorter : cut ≤ whole) :
    ∃ d, Within q z d ∧ d < sight ∧ d < whole - error :=
  ⟨d, near, by grind [min]⟩

/-- All of the region is in sight, and within the reach of the scan. -/
theorem inSight_sound {scan : Scan Float} (h : Testable α p r) (reaches : zero < scan.reach)
    (seen : inRange r p.scanOrigin (sightOf p scan p.sight) = true) (inside : r.exact.Holds q) :
    ∃ d, Within q ⟨exact p.scanOrigin, 0⟩ d ∧ d < exact p.sight ∧
      d < exact scan.reach - exact p.rangeError := by
  obtain ⟨cut, shorter⟩ := cut_distance (α := α) reaches
  cases h.intervals
  refine seen_within (inRange_sound h.sized.widened h.intervals.scanOrigin
    (by unfold sightOf; bounding) seen inside.inBox) (short_of ?_) shorter
  unfold sightOf
  rounding

/-- So is each place within `reach` of it, for a person. -/
theorem inPersonSight_sound {scan : Scan Float} (h : Testable α p r) (hreach : IsReach α reach)
    (reaches : zero < scan.reach)
    (seen : inRange r p.scanOrigin (sightOf p scan p.personSight - reach) = true)
    (inside : r.exact.Holds q) (near : Within q z (exact reach)) :
    ∃ d, Within z ⟨exact p.scanOrigin, 0⟩ d ∧ d < exact p.personSight ∧
      d < exact scan.reach - exact p.rangeError := by
  obtain ⟨cut, shorter⟩ := cut_distance (α := α) reaches
  cases h.intervals
  refine seen_within ((inRange_sound h.sized.widened h.intervals.scanOrigin
    (by unfold sightOf; bounding) seen inside.inBox).symm.trans near).symm (short_by ?_) shorter
  unfold sightOf
  rounding

/-- All of the region is where the map's lists are whole. -/
theorem inMapReach_sound {map : Surroundings Float} (h : Testable α p r)
    (reaches : zero < map.reach) (located : Locates p.exact pose.exact truth)
    (known : inRange (padded r (mapError p r)) zero (reachOf map) = true)
    (inside : r.exact.Holds q) : Within (toMap truth q) pose.position.exact (exact map.reach) := by
  obtain ⟨cut, shorter⟩ := cut_distance (α := α) reaches
  exact (near_position h located (by unfold reachOf; bounding) known inside).mono
    (Std.le_trans (Std.le_of_lt (short_of (by unfold reachOf; rounding))) shorter)

/-- So is each place within `reach` of it. -/
theorem inPersonMapReach_sound {map : Surroundings Float} (h : Testable α p r)
    (hreach : IsReach α reach) (reaches : zero < map.reach)
    (located : Locates p.exact pose.exact truth)
    (known : inRange (padded r (mapError p r)) zero (reachOf map - reach) = true)
    (inside : r.exact.Holds q) (near : Within (toMap truth q) z (exact reach)) :
    Within z pose.position.exact (exact map.reach) := by
  obtain ⟨cut, shorter⟩ := cut_distance (α := α) reaches
  exact ((near_position h located (by unfold reachOf; bounding) known inside).symm.trans
    near).symm.mono (Std.le_trans (Std.le_of_lt (short_by (by unfold reachOf; rounding))) shorter)

/-- No point of the region is on a wall. -/
theorem wallClear_sound {w : Wall Float} {speed steering : Float} (h : Testable α p r)
    (possible : possible p pose speed steering = true) (located : Locates p.exact pose.exact truth)
    (clear : wallClear (padded r (mapError p r)) pose w = true) (inside : r.exact.Holds q) :
    ¬OnSegment (toMap truth q) w.start.exact w.finish.exact := by
  rintro ⟨share, h0, h1, on⟩
  simp only [wallClear, Bool.and_eq_true, Bool.or_eq_true] at clear
  obtain ⟨⟨⟨⟨start, finish⟩, ha⟩, hb⟩, clear⟩ := clear
  replace ha := (sized_of_inSquare (α := α) ha (inInterval_constant 0 1000)).widened
  replace hb := (sized_of_inSquare (α := α) hb (inInterval_constant 0 1000)).widened
  have near := (toVehicle_rounded possible start).towards (toVehicle_rounded possible finish) h0 h1
  rw [← toVehicle_towards, ← on] at near
  have deep := seen_deep h located inside near
  have sized := h.sized.padded (mapError_sized h)
  rcases clear with (clear | clear) | clear
  · exact beyond_sound sized ha hb clear deep ⟨share, h0, h1, rfl⟩
  · exact rightOf_sound sized ha hb clear deep.box share rfl
  · exact rightOf_sound sized hb ha clear deep.box (1 - share) (towards_reversed ..)

/-- The region keeps `reach` away from a corner, and from all that the corner hides from a point of
the region. -/
theorem cornerClear_sound {corner : Point Float} {speed steering : Float} {share : α}
    (h : Testable α p r) (hreach : IsReach α reach)
    (possible : possible p pose speed steering = true) (located : Locates p.exact pose.exact truth)
    (clear : cornerClear (padded r (mapError p r)) pose (reach * (one + p.headingError) + slack)
      corner = true)
    (origin : r.exact.Holds o) (behind : 1 ≤ share) (inside : r.exact.Holds q) :
    ¬Within (toMap truth q) (towards (toMap truth o) corner.exact share) (exact reach) := by
  intro near
  simp only [cornerClear, Bool.and_eq_true] at clear
  obtain ⟨back, h0, h1, inverse⟩ := exists_share Lean.Grind.OrderedRing.zero_le_one behind
  have shrunk := (near.shrunk (toMap truth o) h0).mono (e := exact reach)
    (by rw [Lean.Grind.CommSemiring.mul_comm]; exact scaled_le (Std.le_refl _) near.1 h0 h1)
  rw [towards_back inverse.symm, ← toMap_towards] at shrunk
  have deep := seen_deep h located (origin.towards inside h0 h1)
    (Within.self _ (toVehicle_rounded (α := α) possible clear.1.1).1)
  have error := h.intervals.headingError
  exact farFrom_sound (h.sized.padded (mapError_sized h))
    (sized_of_inSquare clear.1.2 (inInterval_constant 0 1000)).widened (by bounding) clear.2
    deep.box (((located.stretches shrunk).trans (toVehicle_rounded possible clear.1.1)).mono
      (Close.room (by rounding)))

end Fieldproof.Guard
