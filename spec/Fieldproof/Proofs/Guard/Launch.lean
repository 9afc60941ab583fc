import Fieldproof.Proofs.Guard.Launch.Checked

/-! # A standing vehicle can set off -/
namespace Fieldproof.Guard
open Double (InInterval)

/-- The inputs are trusted, and the pose is one that a vehicle on a map can have. The vehicle stands
with straight wheels, and its scan is fresh and has its beams. -/
structure Standing (p : Params Float) (i : Input Float) : Prop where
  trusted : i.trusted = true
  pose : inSquare i.pose.position maxCoordinate = true ∧ inSquare i.pose.heading one = true
  motion : i.motion = ⟨zero, zero, zero⟩
  beams : p.beams ≤ i.scan.beams

/-- The scan and the map reach at least as far as `distance`, and list nothing. -/
structure ClearFor (distance : Float) (i : Input Float) : Prop where
  scan : distance ≤ i.scan.reach ∧ i.scan.returns = []
  map : distance ≤ i.map.reach ∧ i.map.walls = [] ∧ i.map.corners = []

variable {p : Params Float} {speed : Float}

theorem WellFormed.launchClearance_le (h : WellFormed p) : launchClearance p ≤ maxDistance :=
  h.checked.clearance.1.2

private theorem straight_lateral (ranges : InRanges p) (limit : (0.1 : Float) ≤ p.maxLateral) :
    let speed := max zero (abs zero - p.speedError - p.overspeed - slack)
    speed * speed * abs zero ≤ p.maxLateral := by
  refine Double.le_trans ?_ limit
  have := (ranges.intervals (α := Rat)).speedError
  have := (ranges.intervals (α := Rat)).overspeed
  suffices h : ∀ x, InInterval Rat x (-0.05) 0.05 → x ≤ 0.1 from h _ (by bounding)
  exact fun x h => (Double.le_iff_exact (α := Rat)).mpr
    ⟨h.number, by decide +kernel, Std.le_trans h.inRat.2.1 (by decide +kernel)⟩

theorem WellFormed.accepts_launch (hp : WellFormed p) (s : State Float) {i : Input Float}
    (standing : Standing p i) (clear : ClearFor (launchClearance p) i)
    (slow : zero < speed ∧ speed ≤ leastGain) : Accepts p s i ⟨zero, speed⟩ := by
  have h := hp.checked
  have ranges := h.ranges
  simp only [InRanges, checkRanges, require_bind_eq_ok, between, Bool.and_eq_true,
    decide_eq_true_eq] at ranges
  have capped : abs speed ≤ p.maxSpeed ∧ isNaN speed = false ∧ abs zero ≤ p.topSpeed ∧
      (zero : Float) ≤ zero ∧ ¬(zero : Float) < abs zero := by
    have : leastGain ≤ p.maxSpeed := by simp only [leastGain, ranges]
    have : zero ≤ p.topSpeed := by simp only [ranges]
    clear ranges h hp
    open Double.ByRank in grind
  have straight : abs (zero : Float) ≤ maxCurvature := by decide +kernel
  have scan := h.scan_reaches slow clear.scan.1
  have map := h.map_reaches slow clear.map.1
  refine accepts_iff.mpr ⟨?_, capped.1, ?_, ?_, .inr ?_⟩
  · simp only [computable, possible, scanUsable, between, standing.trusted, standing.pose,
      standing.motion, standing.beams, (h.cut clear.scan.1).1, (h.cut clear.map.1).1, capped,
      straight, ranges, decide_true, Bool.and_self, Bool.not_false]
  · simp only [lateralKept, speedLimit, standing.motion, capped, if_false, decide_true,
      Bool.and_self, straight_lateral h.ranges (by simp only [ranges])]
  · constructor <;> simp only [stopRegion, standing.motion, clear.scan.2, clear.map.2,
      List.not_mem_nil, false_imp_iff, implies_true]
    · exact (h.bounded_and_near slow).1
    · exact scan.1
    · exact map.1
  · constructor <;> simp only [stopRegion, standing.motion, clear.scan.2, clear.map.2,
      List.not_mem_nil, false_imp_iff, implies_true]
    · exact scan.2
    · exact map.2

end Fieldproof.Guard
