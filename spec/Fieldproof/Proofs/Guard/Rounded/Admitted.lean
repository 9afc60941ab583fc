import Fieldproof.Proofs.Guard.Motion
import Fieldproof.Proofs.Guard.Rounded.Region
import Fieldproof.Proofs.Guard.Rounded.Stop

/-!
# What the first checks of a command ensure

A command that gets as far as the tests of its region has a stop and a region that bound the exact
ones, and that are small enough for those tests to round well.
-/
namespace Fieldproof.Guard
open Double (exact InInterval)
open Residual (Command)
variable {α : Type} [Exact α] {p : Params Float} {i : Input Float} {c : Command Float}

/-- The guard has passed the checks that come before the region. -/
structure Admitted (p : Params Float) (i : Input Float) (c : Command Float) : Prop where
  ranges : InRanges p
  computable : computable p i c = true
  capped : abs c.speed ≤ p.maxSpeed
  bounded : bounded (stop p i.motion c) = true

/-- The contract is in its ranges, and the region is of moderate size and holds the scanner. -/
structure Testable (α : Type) [Exact α] (p : Params Float) (r : Region Float) : Prop where
  intervals : Intervals α p
  sized : r.Sized α 6000
  scanner : r.exact.Holds ⟨(exact p.scanOrigin : α), 0⟩

/-- A distance that a person can go in a stop. -/
abbrev IsReach (α : Type) [Exact α] (reach : Float) : Prop :=
  InInterval α reach 0 20001

namespace Admitted

private theorem moderate (h : Admitted p i c) : Moderate α i.motion c :=
  moderate_of_computable h.ranges.intervals h.computable h.capped

private theorem limits (h : Admitted p i c) : (stop p i.motion c).Sized α ∧
    InInterval α (stop p i.motion c).time 0 1000 ∧ turn (stop p i.motion c) ≤ maxTurn := by
  have bounded := h.bounded
  simp only [Guard.bounded, Bool.and_eq_true, decide_eq_true_eq, and_assoc] at bounded
  obtain ⟨forward, backward, left, right, slip, time, straight⟩ := bounded
  have inputs := h.moderate (α := α)
  have contract := h.ranges.intervals (α := α)
  have distance : InInterval α maxDistance 0 1000 := inInterval_constant 0 1000
  have curvature : InInterval α maxCurvature 0 10 := inInterval_constant 0 10
  exact ⟨⟨(inputs.forward contract).atMost forward distance,
    (inputs.backward contract).atMost backward distance,
    (inputs.left contract).atMost left curvature, (inputs.right contract).atMost right curvature,
    (inputs.slip contract).atMost slip (inInterval_constant 0 1)⟩,
    (inputs.time contract).atMost time distance, straight⟩

/-- The stop on doubles is at least the exact one. -/
theorem stopBounds (h : Admitted p i c) :
    Stop.Bounds (p.exact : Params α) i.motion.exact (exactCommand c) (stop p i.motion c).exact :=
  h.moderate.stopBounds h.ranges.intervals

/-- The region on doubles is at least the exact region of that stop. -/
theorem regionBounds (h : Admitted p i c) : Region.Bounds (p.exact : Params α)
    (stop p i.motion c).exact (region p (stop p i.motion c) c.speed).exact :=
  region_bounds h.ranges.intervals h.limits.1 (h.limits (α := α)).2.2 _

theorem testable (h : Admitted p i c) : Testable α p (region p (stop p i.motion c) c.speed) := by
  refine ⟨h.ranges.intervals, region_sized h.ranges.intervals h.limits.1 (h.limits (α := α)).2.2 _,
    region_holds_body h.ranges.sane (h.moderate (α := α)).scanAge.ends.1 h.stopBounds
      h.regionBounds ?_⟩
  have behind := Double.exact_le (α := α) h.ranges.ordered.1.1
  have width := (h.ranges.sane (α := α)).halfWidth
  rw [Double.exact_neg] at behind
  exact ⟨behind, Double.exact_le h.ranges.ordered.1.2, by clear behind h; grind, width⟩

theorem isReach (h : Admitted p i c) : IsReach α (personReach p (stop p i.motion c)) := by
  have := (h.limits (α := α)).2.1
  have := (h.ranges.intervals (α := α)).personSpeed
  unfold personReach
  bounding

/-- The reach on doubles is at least the exact one. -/
theorem le_personReach (h : Admitted p i c) : (exact p.personSpeed : α) *
    exact (stop p i.motion c).time ≤ exact (personReach p (stop p i.motion c)) := by
  have := (h.limits (α := α)).2.1
  have := (h.ranges.intervals (α := α)).personSpeed
  exact Close.le (by unfold personReach; rounding)

end Admitted
end Fieldproof.Guard
