import Fieldproof.Proofs.Guard.Rounded.Contract

/-! # The rounded stop is at least the exact one -/
namespace Fieldproof.Guard
open Double (exact ofRat Near InInterval inInterval_iff)
open Residual (Command)
variable {α : Type} [Exact α] {p : Params Float} {x y age : Float} {q t : α}

private theorem near_peakSpeed (h : Intervals α p) (measured : Near x q ⟨-50, 50, 0, true⟩)
    (commanded : Near y t ⟨-50, 50, 0, true⟩) :
    Near (peakSpeed p x y) (peakSpeed p.exact q t) ⟨0, 57, 2e-13, true⟩ := by
  cases h
  unfold peakSpeed startSpeed
  rounding

private theorem exceeds_travel (h : Intervals α p) (measured : Near x q ⟨-50, 50, 0, true⟩)
    (commanded : Near y t ⟨-50, 50, 0, true⟩) (_ : InInterval α age 0 5) :
    Exceeds (travel p x y age) (exactTravel p.exact q t (exact age)) := by
  have := near_peakSpeed h measured commanded
  cases h
  simp only [travel, startSpeed, reactionTime, brakingDistance]
  rounding

private theorem near_sharpest (h : Intervals α p) (_ : Near x q ⟨-10, 10, 0, true⟩)
    (_ : Near y t ⟨-10, 10, 0, true⟩) (_ : InInterval α age 0 5) :
    Near (sharpest p x y age) (exactSharpest p.exact q t (exact age) + slack)
      ⟨1e-5, 1300, 2e-11, true⟩ := by
  cases h
  simp only [sharpest]
  rounding

private theorem near_logBound (h : Near x q ⟨1, 200, 1e-9, true⟩) :
    Near (logBound x) (logBound q) ⟨0, 100, 2e-7, true⟩ := by
  obtain ⟨above, below⟩ := h.ends
  have range : ofRat 0 ≤ logBound q ∧ logBound q ≤ ofRat 100 := by
    have := Exact.mul_nonneg (a := q - 1) (b := q + 1 + 2 + 2) (by grind) (by grind)
    have := Exact.mul_le_mul_left below (show 0 ≤ q by grind)
    simp only [Double.ofRat_ofNat, logBound, Exact.one_eq, Exact.two_eq]
    rw [Exact.le_div_iff (by grind), Exact.div_le_iff (by grind)]
    grind
  exact (Near.div_within (a := ⟨0, 5e4, 5e-7, true⟩) (b := ⟨6, 1000, 5e-9, true⟩) (by rounding)
    (by rounding) range).weaken rfl (by decide +kernel)

private theorem near_ratio (hx : Near x q ⟨0, 200, 2.1e-13, true⟩)
    (hy : Near y t ⟨0.05, 200, 2.1e-13, true⟩) (range : 0 < t ∧ t ≤ q ∧ q ≤ 200 * t) :
    Near (x / y) (q / t) ⟨1, 200, 1e-9, true⟩ := by
  refine (hx.div_within (lo := 1) (hi := 200) hy ?_).weaken rfl (by decide +kernel)
  rw [Double.ofRat_ofNat, Double.ofRat_ofNat, Exact.le_div_iff range.1, Exact.div_le_iff range.1]
  grind

/-- The lag slows by a factor of at most 200, since that bounds the ratio of the two brakings. -/
private theorem full_le_final (h : Intervals α p) :
    (0 : α) < exact p.finalBraking * exact p.speedLag ∧
      (exact p.braking : α) * exact p.speedLag ≤
        200 * (exact p.finalBraking * exact p.speedLag) := by
  have final := (inInterval_iff.mp h.finalBraking).2.1
  have lag := (inInterval_iff.mp h.speedLag).2.1
  have braking := (inInterval_iff.mp h.braking).2.2
  rw [show (0.1 : Rat) = 1 / 10 by decide +kernel] at final
  rw [show (0.01 : Rat) = 1 / 100 by decide +kernel] at lag
  simp only [Double.ofRat_div, Double.ofRat_ofNat] at final lag braking
  rw [Exact.div_le_iff (by grind)] at final lag
  have := Exact.mul_le_mul_left (a := (exact p.braking : α)) (b := 200 * exact p.finalBraking)
    (c := exact p.speedLag) (by grind) (by grind)
  exact ⟨Lean.Grind.OrderedRing.mul_pos (by grind) (by grind), by grind⟩

private theorem near_brakingTime (h : Intervals α p) (_ : Near x q ⟨0, 57, 2e-13, true⟩) :
    Near (brakingTime p x) (brakingTime p.exact q) ⟨0, 3000, 2.1e-6, true⟩ := by
  have ratio := full_le_final h
  cases h
  have ranged {floor final full : α} (h : 0 < final ∧ full ≤ 200 * final) :
      let low := max floor final
      0 < low ∧ low ≤ max low (min q (max low full)) ∧
        max low (min q (max low full)) ≤ 200 * low := by
    clear ratio
    grind [max, min]
  let low := max (max p.creepSpeed leastLagSpeed) (p.finalBraking * p.speedLag)
  have lag := near_logBound <| near_ratio (y := low)
    (x := max low (min x (max low (p.braking * p.speedLag))))
    (by unfold low; rounding) (by unfold low; rounding)
    (ranged (floor := max (exact p.creepSpeed) leastLagSpeed) ratio)
  simp only [brakingTime]
  unfold low at lag
  rounding

/-- The measurements and the command of a step are of moderate size. -/
structure Moderate (α : Type) [Exact α] (m : Motion Float) (c : Command Float) : Prop where
  speed : InInterval α m.speed (-50) 50
  steering : InInterval α m.steering (-10) 10
  scanAge : InInterval α m.scanAge 0 5
  commanded : InInterval α c.speed (-50) 50
  curvature : InInterval α c.curvature (-10) 10

theorem moderate_of_computable {i : Input Float} {c : Command Float} (h : Intervals α p)
    (usable : computable p i c = true) (capped : abs c.speed ≤ p.maxSpeed) :
    Moderate α i.motion c := by
  simp only [computable, possible, scanUsable, between, Bool.and_eq_true,
    decide_eq_true_eq] at usable
  obtain ⟨⟨⟨⟨⟨_, ⟨_, speed⟩, steering⟩, _, age⟩, _⟩, curvature⟩, _⟩ := usable
  exact ⟨inInterval_of_abs_le speed h.topSpeed,
    inInterval_of_abs_le steering (inInterval_constant 0 10),
    inInterval_between age (inInterval_constant 0 0) h.maxScanAge,
    inInterval_of_abs_le capped h.maxSpeed,
    inInterval_of_abs_le curvature (inInterval_constant 0 10)⟩

namespace Moderate
variable {m : Motion Float} {c : Command Float} (hm : Moderate α m c) (h : Intervals α p)
include hm h

theorem forward : Exceeds (stop p m c).forward
    (exactTravel (p.exact : Params α) (exact m.speed) (exact c.speed) (exact m.scanAge)) :=
  exceeds_travel h hm.speed hm.commanded hm.scanAge

theorem backward : Exceeds (stop p m c).backward
    (exactTravel (p.exact : Params α) (-exact m.speed) (-exact c.speed) (exact m.scanAge)) :=
  exceeds_travel h (hm.speed.neg.weaken rfl (by decide +kernel))
    (hm.commanded.neg.weaken rfl (by decide +kernel)) hm.scanAge

private theorem near_right : Near (sharpest p (-m.steering) (-c.curvature) m.scanAge)
    (exactSharpest (p.exact : Params α) (-exact m.steering) (-exact c.curvature) (exact m.scanAge) +
      slack) ⟨1e-5, 1300, 2e-11, true⟩ :=
  near_sharpest h (hm.steering.neg.weaken rfl (by decide +kernel))
    (hm.curvature.neg.weaken rfl (by decide +kernel)) hm.scanAge

theorem left : Exceeds (stop p m c).left
    (exactSharpest (p.exact : Params α) (exact m.steering) (exact c.curvature) (exact m.scanAge)) :=
  (near_sharpest h hm.steering hm.curvature hm.scanAge).weaken rfl (by decide +kernel)

theorem right : Exceeds (stop p m c).right (exactSharpest (p.exact : Params α)
    (-exact m.steering) (-exact c.curvature) (exact m.scanAge)) :=
  (near_right hm h).weaken rfl (by decide +kernel)

private theorem near_peak : Near (peakSpeed p (abs m.speed) (abs c.speed))
    (peakSpeed (p.exact : Params α) (abs (exact m.speed)) (abs (exact c.speed)))
    ⟨0, 57, 2e-13, true⟩ :=
  near_peakSpeed h (hm.speed.abs.weaken rfl (by decide +kernel))
    (hm.commanded.abs.weaken rfl (by decide +kernel))

theorem slip : Exceeds (stop p m c).slip
    (let fastest : α := fastest p.exact m.exact (exactCommand c)
    exact p.sideSlip + exact p.corneringSlip * (fastest * fastest) *
      max (exactSharpest p.exact (exact m.steering) (exact c.curvature) (exact m.scanAge) + slack)
        (exactSharpest p.exact (-exact m.steering) (-exact c.curvature) (exact m.scanAge) +
          slack)) := by
  have := near_peak hm h
  have := near_right hm h
  have := near_sharpest h hm.steering hm.curvature hm.scanAge
  cases hm
  cases h
  simp only [stop]
  rounding

theorem time : Exceeds (stop p m c).time
    (exact p.scanDuration + exact m.scanAge + reactionTime p.exact (abs (exact c.speed)) +
      brakingTime p.exact (peakSpeed p.exact (abs (exact m.speed)) (abs (exact c.speed))) : α) := by
  have := near_brakingTime h (near_peak hm h)
  cases hm
  cases h
  simp only [stop, reactionTime]
  rounding

theorem stopBounds :
    Stop.Bounds (p.exact : Params α) m.exact (exactCommand c) (stop p m c).exact := by
  have larger {base factor l r : α} (h : 0 ≤ factor) :
      base + factor * max l r ≤ base + factor * max (l + slack) (r + slack) := by
    have := Exact.mul_le_mul_left (a := max l r) (b := max (l + slack) (r + slack))
      (by have := tolerance_pos (α := α); rw [slack_eq]; grind [max]) h
    grind
  exact ⟨(hm.forward h).le, (hm.backward h).le, (hm.left h).le, (hm.right h).le,
    Std.le_trans (larger (Exact.mul_nonneg h.corneringSlip.ends.1 (Exact.square_nonneg _)))
      (hm.slip h).le, (hm.time h).le⟩

end Moderate
end Fieldproof.Guard
