import Fieldproof.Proofs.Guard.Motion.Path
import Fieldproof.Proofs.Guard.Motion.Speed

/-!
# Curvature and slip in a stop

From the scan on, each tick of the true motion is a stride within the bounds of the stop. So the
vehicle follows a path of that stop.
-/
namespace Fieldproof.Guard
open Exact
open Residual (Command)
variable {α : Type} [Exact α] {p : Params α} {truth : Nat → Truth α} {inForce : Nat → Command α}
  {t : Timing} {m : Motion α} {c : Command α} {s : Stop α} {j k last : Nat} {sign : α}

theorem trackCurvature_nonneg (sane : Sane p) (sign steering : α) :
    0 ≤ trackCurvature p sign steering :=
  add_nonneg (mul_nonneg sane.steeringGain (part_nonneg _ _)) sane.steeringOffset

theorem exactSharpest_nonneg (sane : Sane p) {measured commanded age : α} :
    0 ≤ exactSharpest p measured commanded age :=
  add_nonneg (mul_nonneg sane.steeringGain (le_max (.inl (Std.le_refl _)))) sane.steeringOffset

theorem Stop.Bounds.nonneg (bounds : s.Bounds p m c) (sane : Sane p) (age : 0 ≤ m.scanAge) :
    s.Nonneg where
  forward := Std.le_trans (exactTravel_nonneg sane age) bounds.forward
  backward := Std.le_trans (exactTravel_nonneg sane age) bounds.backward
  left := Std.le_trans (exactSharpest_nonneg sane) bounds.left
  right := Std.le_trans (exactSharpest_nonneg sane) bounds.right
  slip := Std.le_trans (add_nonneg sane.sideSlip (mul_nonneg
    (mul_nonneg sane.corneringSlip (square_nonneg _)) (le_max (.inl (exactSharpest_nonneg sane)))))
    bounds.slip

/-- The steering keeps to its rate over any number of ticks. -/
theorem Moves.steering_change (moves : Moves p truth inForce) (hjk : j ≤ k) :
    abs ((truth k).steering - (truth j).steering) ≤
      p.steeringRate * ((truth k).time - (truth j).time) := by
  rw [abs_le]
  induction k, hjk using tick_induction with
  | start => grind
  | step k _ ih =>
    have := abs_le.mp (moves.steeringRate k)
    grind

theorem PoseFollows.moved {a b : Truth α} {forward backward sideways : α} {turn : Point α}
    (follows : PoseFollows p a b forward backward sideways turn) :
    b.pose = a.pose.moved (forward - backward) sideways turn := by
  rw [Pose.moved, ← follows.position, ← follows.heading]

theorem toMap_origin (q : Point α) : toMap ⟨⟨0, 0⟩, ⟨1, 0⟩⟩ q = q := by
  cases q
  simp only [toMap, Point.mk.injEq]
  grind

private theorem toMap_moved (pose : Pose α) (along sideways : α) (turn q : Point α) :
    toMap (pose.moved along sideways turn) q = toMap pose (toMap ⟨⟨along, sideways⟩, turn⟩ q) := by
  simp only [Pose.moved, toMap, Point.mk.injEq]
  grind

private theorem odometer_step {total start step : α} (h : total ≤ odometer truth sign k - start)
    (short : step ≤ ((truth (k + 1)).time - (truth k).time) *
      (part sign (truth k).speed + part sign (truth (k + 1)).speed) / 2) :
    total + step ≤ odometer truth sign (k + 1) - start := by
  rw [odometer]
  grind

namespace Stepping
variable (h : Stepping p truth inForce t m) (stops : OneStepThenStop p truth inForce t c last)
include h

theorem steering_until_arrival (hs : IsSign sign) (scanned : t.scanned ≤ k)
    (early : k ≤ t.arrived) : sign * (truth k).steering ≤
      sign * m.steering + p.steeringError + p.steeringRate * (m.scanAge + p.delay) := by
  have := abs_le.mp h.measures.steering
  have rate := h.sane.steeringRate
  have := mul_nonneg rate h.sane.delay
  have := mul_nonneg rate (h.measures.scanAge_nonneg h.moves)
  rcases Nat.le_total k t.read with order | order <;>
    have := abs_le.mp (h.moves.steering_change order)
  · have := mul_le_mul_left (h.moves.time_le scanned) rate
    have := mul_le_mul_left h.measures.scanAge rate
    rcases hs with rfl | rfl <;> grind
  · have := mul_le_mul_left (Std.le_trans (h.moves.time_le early) h.arrives.delay) rate
    rcases hs with rfl | rfl <;> grind

include stops

/-- The track curves no more than `sharpest`. -/
theorem curvature_le (hs : IsSign sign) (scanned : t.scanned ≤ k) (hk : k ≤ last) :
    trackCurvature p sign (truth k).steering ≤
      exactSharpest p (sign * m.steering) (sign * c.curvature) m.scanAge := by
  have steering : sign * (truth k).steering ≤
      max (sign * m.steering + p.steeringError + p.steeringRate * (m.scanAge + p.delay))
        (sign * c.curvature) + p.steeringOvershoot := by
    rcases Nat.le_total k t.arrived with early | late
    · have := le_max (c := sign * c.curvature) (.inl (h.steering_until_arrival hs scanned early))
      have := h.sane.steeringOvershoot
      grind
    · refine h.moves.overshoot sign hs _ _ _ late (le_max (.inl (h.steering_until_arrival hs
        (Nat.le_trans h.measures.scanOrder h.arrives.order) (Nat.le_refl _)))) fun l h1 h2 => ?_
      rw [(stops l h1 (by omega)).1]
      exact le_max (.inr (Std.le_refl _))
  exact Lean.Grind.OrderedAdd.add_le_add
    (mul_le_mul_left (max_le_max (Std.le_refl _) steering) h.sane.steeringGain) (Std.le_refl _)

theorem abs_speed_le (scanned : t.scanned ≤ k) (hk : k ≤ last) :
    abs (truth k).speed ≤ fastest p m c := by
  have ⟨sign, hs, size⟩ := exists_part_eq_abs (truth k).speed
  rw [← size, fastest]
  rcases Nat.le_total k t.read with early | read
  · exact Std.le_trans (h.until_reading hs (hs.mul_le_abs _) scanned early)
      (Lean.Grind.OrderedAdd.add_le_add startSpeed_le_peakSpeed (Std.le_refl _))
  · have := h.speed_le_peak stops hs (hs.mul_le_abs _) (hs.mul_le_abs _) read hk
    have := mul_nonneg h.sane.hardestBraking (h.measures.scanAge_nonneg h.moves)
    generalize peakSpeed p (abs m.speed) (abs c.speed) = peak at *
    grind

/-- Each tick from the scan on is a stride of the stop. -/
theorem stride (bounds : s.Bounds p m c) (scanned : t.scanned ≤ k) (hk : k ≤ last)
    {f b sideways : α} {turn : Point α}
    (follows : PoseFollows p (truth k) (truth (k + 1)) f b sideways turn) :
    Stride s f b sideways turn := by
  have left := h.curvature_le stops .one scanned hk
  have right := h.curvature_le stops .neg_one scanned hk
  simp only [Lean.Grind.Ring.neg_mul, Lean.Grind.Semiring.one_mul] at left right
  have f0 := follows.forward_bounds.1
  have b0 := follows.backward_bounds.1
  have ⟨unit, ahead⟩ := follows.turn_small
  refine ⟨f0, b0, Std.le_trans follows.slides ?_, unit, ahead, ?_, ?_⟩
  · have cornering := product_le
      (mul_le_mul_left (square_le_of_abs_le (h.abs_speed_le stops scanned hk)) h.sane.corneringSlip)
      (max_le_max left right) (mul_nonneg h.sane.corneringSlip (square_nonneg _))
      (le_max (.inl (trackCurvature_nonneg h.sane _ _)))
    rw [Lean.Grind.CommSemiring.mul_comm s.slip]
    exact mul_le_mul_left (Std.le_trans
      (Lean.Grind.OrderedAdd.add_le_add (Std.le_refl _) cornering) bounds.slip) (add_nonneg f0 b0)
  · have := follows.turns 1 .one
    have := mul_le_mul_left (Std.le_trans left bounds.left) f0
    have := mul_le_mul_left (Std.le_trans right bounds.right) b0
    grind
  · have turns := follows.turns (-1) .neg_one
    rw [Lean.Grind.AddCommGroup.neg_neg] at turns
    have := mul_le_mul_left (Std.le_trans left bounds.left) b0
    have := mul_le_mul_left (Std.le_trans right bounds.right) f0
    grind

/-- Seen from any tick since the scan, the vehicle follows a path of the stop. -/
theorem path (bounds : s.Bounds p m c) (scanned : t.scanned ≤ j) (hjk : j ≤ k) (hk : k ≤ last) :
    ∃ F B pose, Path s F B pose ∧ F ≤ odometer truth 1 k - odometer truth 1 j ∧
      B ≤ odometer truth (-1) k - odometer truth (-1) j ∧
      ∀ q, toMap (truth k).pose q = toMap (truth j).pose (toMap pose q) := by
  induction k, hjk using tick_induction with
  | start => exact ⟨0, 0, _, .start, by grind, by grind, fun q => by rw [toMap_origin]⟩
  | step k hjk ih =>
    have ⟨F, B, pose, path, hF, hB, frame⟩ := ih (by omega)
    have ⟨f, b, sideways, turn, follows⟩ := h.moves.pose k
    have forward := h.travel_le stops .one scanned hk
    have backward := h.travel_le stops .neg_one scanned hk
    simp only [Lean.Grind.Ring.neg_mul, Lean.Grind.Semiring.one_mul] at forward backward
    have hF := odometer_step hF follows.forward_bounds.2
    have hB := odometer_step hB follows.backward_bounds.2
    refine ⟨_, _, _, path.stride (h.stride stops bounds (by omega) (by omega) follows)
      (Std.le_trans hF (Std.le_trans forward bounds.forward))
      (Std.le_trans hB (Std.le_trans backward bounds.backward)), hF, hB, fun q => ?_⟩
    rw [follows.moved, toMap_moved, toMap_moved, frame]

end Stepping
end Fieldproof.Guard
