import Fieldproof.Proofs.Guard.Step
import Fieldproof.Proofs.Guard.World

/-! # A region that the guard finds free holds no thing, no forbidden ground and no person -/
namespace Fieldproof.Guard
open Double (exact)
open Residual (Command)
variable {α : Type} [Exact α]

section Frames
variable {pose : Pose α} {a b : Point α} {distance : α}

private theorem unmap (unit : IsUnit pose.heading) (q : Point α) :
    toVehicle pose (toMap pose q) = q := by
  cases q
  simp only [toVehicle, toMap, Point.mk.injEq, IsUnit] at unit ⊢
  grind

private theorem within_unmap (unit : IsUnit pose.heading) (h : Within (toMap pose a) b distance) :
    Within a (toVehicle pose b) distance := by
  refine ⟨h.1, Std.le_trans (Std.le_of_eq ?_) h.2⟩
  clear h
  simp only [toVehicle, toMap, IsUnit] at unit ⊢
  grind

theorem covers_axle {p : Params α} (sane : Sane p) (pose : Pose α) :
    Covers p pose (toMap pose ⟨0, 0⟩) :=
  ⟨_, by grind [OnBody, sane.front, sane.rear, sane.halfWidth], rfl⟩

end Frames

variable {p : Params Float} {s : State Float} {i : Input Float} {c : Command Float}
  {pose : Pose α} {q o : Point α}

theorem Accepts.admitted (ranges : InRanges p) (h : Accepts p s i c) : Admitted p i c :=
  have ⟨computable, capped, _, free, _⟩ := accepts_iff.mp h
  ⟨ranges, computable, capped, free.bounded⟩

theorem Accepts.regionFree (h : Accepts p s i c) : RegionFree p i c :=
  (accepts_iff.mp h).2.2.2.1

theorem Admitted.inputs (h : Admitted p i c) :
    possible p i.pose i.motion.speed i.motion.steering = true ∧ zero < i.scan.reach ∧
      zero < i.map.reach := by
  have := h.computable
  simp only [Guard.computable, scanUsable, Bool.and_eq_true, decide_eq_true_eq] at this
  simp only [this, and_self]

private theorem not_outOfSight {sight : α}
    (h : ∃ d, Within q ⟨exact p.scanOrigin, 0⟩ d ∧ d < sight ∧
      d < exact i.scan.reach - exact p.rangeError) :
    ¬OutOfSight p i.scan sight q := fun out => by
  obtain ⟨d, within, near, reached⟩ := h
  have := out d within
  grind [min]

theorem RegionFree.no_thing {things : Point α → Prop} (free : RegionFree p i c)
    (h : Admitted p i c) (unit : IsUnit pose.heading) (shows : ShowsThings p i.scan pose things)
    (inside : (stopRegion p i c).exact.Holds q) :
    ¬InThingOfSize (exact p.smallestThing) things (toMap pose q) := fun thing => by
  have seen := shows _ thing
  rw [unmap unit] at seen
  rcases seen with out | ⟨b, listed, usable, range, far, near⟩
  · exact not_outOfSight (inSight_sound h.testable h.inputs.2.1 free.inSight inside) out
  · exact returnClear_sound h.testable usable (free.returns b listed usable) far inside near

/-- No listed wall is between two points of a free region. -/
theorem RegionFree.inView (free : RegionFree p i c) (h : Admitted p i c)
    (located : Locates p.exact i.pose.exact pose) (first : (stopRegion p i c).exact.Holds o)
    (second : (stopRegion p i c).exact.Holds q) : InView i (toMap pose o) (toMap pose q) := by
  rintro w listed _ onWall ⟨share, low, high, rfl⟩
  rw [← toMap_towards] at onWall
  exact wallClear_sound h.testable h.inputs.1 located (free.walls w listed)
    (first.towards second low high) onWall

/-- If one point of a free region is on allowed ground, then each is. -/
theorem RegionFree.allowed {walls : Wall Float → Prop} {forbidden : Point α → Prop}
    (free : RegionFree p i c) (h : Admitted p i c) (located : Locates p.exact i.pose.exact pose)
    (outlines : Outlines walls forbidden) (lists : ListsWalls α i walls)
    (first : (stopRegion p i c).exact.Holds o) (allowed : ¬forbidden (toMap pose o))
    (second : (stopRegion p i c).exact.Holds q) : ¬forbidden (toMap pose q) := fun entered => by
  obtain ⟨w, place, wall, onWall, between⟩ := outlines _ _ allowed entered
  refine free.inView h located first second w (lists w place wall onWall ?_) place onWall between
  obtain ⟨share, low, high, rfl⟩ := between
  rw [← toMap_towards]
  exact inMapReach_sound h.testable h.inputs.2.2 located free.onMap (first.towards second low high)

variable {person : α → Point α} {time : α}

/-- A person whom the scan or the map accounts for is not in the region within the time of its
stop. The region is taken at the pose of the scan, and at that of the reading. -/
theorem NobodyWithin.no_person {scanned read : Truth α}
    (nobody : NobodyWithin p i (stopRegion p i c) (personReach p (stop p i.motion c)))
    (free : RegionFree p i c) (h : Admitted p i c) (unit : IsUnit scanned.pose.heading)
    (slow : NoFasterThan (exact p.personSpeed) person)
    (accounted : AccountsFor p i scanned read person) (after : scanned.time ≤ time)
    (soon : time - scanned.time + exact p.scanDuration ≤ exact (stop p i.motion c).time)
    (body : ∀ eye, Covers p.exact read.pose eye →
      ∃ q, (stopRegion p i c).exact.Holds q ∧ eye = toMap read.pose q)
    (atScan : ∃ q, (stopRegion p i c).exact.Holds q ∧ person time = toMap scanned.pose q)
    (atReading : ∃ q, (stopRegion p i c).exact.Holds q ∧ person time = toMap read.pose q) :
    False := by
  obtain ⟨since, early, late, how⟩ := accounted
  have near (t : α) (first : since ≤ t) (second : t ≤ time) :
      Within (person time) (person t) (exact (personReach p (stop p i.motion c))) := by
    refine (slow t time second).symm.mono (Std.le_trans ?_ h.le_personReach)
    exact Exact.mul_le_mul_left (by clear how; grind) h.ranges.personSpeed
  have before : since ≤ time := Std.le_trans late after
  obtain ⟨q, inside, here⟩ := atScan
  have seen := within_unmap unit (here ▸ near since (Std.le_refl _) before)
  rcases how with out | ⟨b, listed, ⟨usable, range, far, shown⟩, unexplained⟩ |
    ⟨located, eye, covered, hidden⟩
  · exact not_outOfSight
      (inPersonSight_sound h.testable h.isReach h.inputs.2.1 nobody.inSight inside seen) out
  · exact returnFar_sound h.testable h.isReach usable (nobody.returns b listed usable unexplained)
      far inside (seen.trans shown)
  · obtain ⟨o, origin, rfl⟩ := body eye covered
    obtain ⟨q, inside, here⟩ := atReading
    obtain ⟨crossing, first, second, past⟩ :=
      hidden time before (here ▸ free.inView h located origin inside)
    have near := here ▸ near crossing first second
    obtain ⟨corner, listed, share, behind, there⟩ := past
      (inPersonMapReach_sound h.testable h.isReach h.inputs.2.2 located nobody.onMap inside near)
    exact cornerClear_sound h.testable h.isReach h.inputs.1 located (nobody.corners corner listed)
      origin behind inside (there ▸ near)

end Fieldproof.Guard
