import Fieldproof.Proofs.Guard.Motion.Path

/-!
# The region holds the body on each path

The ends and the wedges of a region are each a bound on one linear function of a point, which grows
by a bounded amount with each metre. The width follows the parabola of the sharpest track.
-/
namespace Fieldproof.Guard
open Exact
variable {α : Type} [Exact α] {p : Params α} {s : Stop α} {r : Region α} {F B L R T : α}
  {pose : Pose α} {q : Point α}

/-- At each heading of a stop, `u * x + v * y` grows by at most `ahead` for a metre ahead, `behind`
for a metre back, and `across` for a metre to either side. -/
private def Gains (L R u v ahead behind across : α) : Prop :=
  0 ≤ ahead ∧ 0 ≤ behind ∧ ∀ h, Turned L R h →
    u * h.x + v * h.y ≤ ahead ∧ -(u * h.x + v * h.y) ≤ behind ∧ abs (v * h.x - u * h.y) ≤ across

private theorem Path.axle_le {u v ahead behind across : α} (path : Path s F B pose)
    (turns : s.Turns L R T) (gains : Gains L R u v ahead behind across) :
    u * pose.position.x + v * pose.position.y ≤
      ahead * F + behind * B + across * (s.slip * (F + B)) := by
  induction path with
  | start => grind
  | stride path step _ _ ih =>
    have ⟨forward, backward, sideways⟩ := gains.2.2 _ (path.turned turns)
    have := mul_le_mul_left forward step.forward_nonneg
    have := mul_le_mul_left backward step.backward_nonneg
    have := product_le_of_abs_le sideways step.slides
    simp only [Pose.moved, toMap]
    grind

private theorem Path.slip_le (path : Path s F B pose) (nonneg : s.Nonneg) :
    s.slip * (F + B) ≤ drift s :=
  have := path.distances nonneg
  mul_le_mul_left (by grind) nonneg.slip

private theorem Path.body_le {u v ahead behind across : α} (path : Path s F B pose) (sane : Sane p)
    (turns : s.Turns L R T) (body : OnBody p q) (gains : Gains L R u v ahead behind across) :
    u * (toMap pose q).x + v * (toMap pose q).y ≤
      ahead * (p.front + s.forward) + behind * (p.rear + s.backward) +
        across * (p.halfWidth + drift s) := by
  have ⟨_, _, hF, hB⟩ := path.distances turns.nonneg
  have ⟨forward, backward, sideways⟩ := gains.2.2 _ (path.turned turns)
  have := path.axle_le turns gains
  have := mul_le_mul_left hF gains.1
  have := mul_le_mul_left hB gains.2.1
  have := mul_le_mul_left (path.slip_le turns.nonneg) (Std.le_trans (abs_nonneg _) sideways)
  have := product_le_of_abs_le sideways (abs_le.mpr body.2.2)
  have : (u * pose.heading.x + v * pose.heading.y) * q.x ≤ ahead * p.front + behind * p.rear := by
    have := product_le_max (d := p.rear) forward backward body.2.1 (by have := body.1; grind)
      gains.1 gains.2.1
    have := mul_nonneg gains.1 sane.front
    have := mul_nonneg gains.2.1 sane.rear
    grind [max]
  simp only [toMap]
  grind

/-- The axle stays inside the parabola of the sharpest track, but for its slip. -/
private theorem Path.track_le (path : Path s F B pose) (turns : s.Turns L R T) :
    2 * pose.position.y ≤ s.left * (F * F + B * B) + 2 * (s.right * F * B + s.slip * (F + B)) := by
  induction path with
  | start => grind
  | @stride F B f b sideways pose _ path step _ _ ih =>
    have heading := path.sines turns
    have := mul_le_mul_left heading.left step.forward_nonneg
    have := mul_le_mul_left heading.right step.backward_nonneg
    have := scaled_le (abs_le.mp step.slides).2 (Std.le_trans (abs_nonneg _) step.slides)
      heading.ahead heading.cosine_le
    have := mul_nonneg turns.nonneg.left (add_nonneg (square_nonneg f) (square_nonneg b))
    have := mul_nonneg turns.nonneg.right (mul_nonneg step.forward_nonneg step.backward_nonneg)
    simp only [Pose.moved, toMap]
    grind

private theorem Path.within_width {f : Flank α} (path : Path s F B pose) (sane : Sane p)
    (turns : s.Turns f.slope R T) (bounds : f.Bounds p s R T) (body : OnBody p q) :
    (toMap pose q).y ≤ f.width := by
  have nonneg := turns.nonneg
  have ⟨F0, B0, hF, hB⟩ := path.distances nonneg
  have heading := path.turned turns
  have := path.track_le turns
  have := path.slip_le nonneg
  have := mul_le_mul_left (square_le_square F0 hF) nonneg.left
  have := mul_le_mul_left (square_le_square B0 hB) nonneg.left
  have := mul_le_mul_left (product_le hF hB nonneg.forward B0) nonneg.right
  have := product_le_max (b := p.rear) body.2.1 (by have := body.1; grind) heading.left
    heading.right sane.front sane.rear
  have := scaled_le body.2.2.2 sane.halfWidth heading.ahead heading.cosine_le
  have := bounds.width
  simp only [toMap]
  grind

theorem cosineLoss_eq : 8 * (cosineLoss : α) = 5 := by
  unfold cosineLoss
  grind

theorem maxTurn_eq : 4 * (maxTurn : α) = 3 := by
  unfold maxTurn
  grind

private theorem wedge_gains (turns : s.Turns L R T) {bend : α} (hb : 8 * bend = 5 * (T * T)) :
    Gains L R (-L) 1 (L * bend) (L + R) (1 + bend) := by
  have ⟨L0, R0⟩ := turns.slopes_nonneg
  have := square_nonneg T
  refine ⟨mul_nonneg L0 (by grind), add_nonneg L0 R0, fun h turned => ⟨?_, ?_, ?_⟩⟩
  · have cosine := (turned.cosine_ge turns.left_le turns.right_le turns.small).1
    have := mul_le_mul_left (a := 1 - h.x) (b := bend) (by grind) L0
    have := turned.left
    grind
  · have := mul_le_mul_left turned.cosine_le L0
    have := turned.right
    grind
  · have : _ = _ := turned.unit
    have := square_le_square L0 turns.left_le
    have := square_nonneg (h.y - L)
    have := square_nonneg (h.y + L)
    have := square_nonneg (h.x - 1)
    have := square_nonneg (h.x + 1)
    rw [abs_le]
    grind

private theorem Path.within_flank {f : Flank α} (path : Path s F B pose) (sane : Sane p)
    (turns : s.Turns f.slope R T) (bounds : f.Bounds p s R T) (body : OnBody p q) :
    f.Holds (toMap pose q).x (toMap pose q).y := by
  refine ⟨path.within_width sane turns bounds body, ?_⟩
  have := path.body_le sane turns body
    (wedge_gains turns (bend := cosineLoss * (T * T)) (by have := cosineLoss_eq (α := α); grind))
  have := bounds.wedge
  grind

private theorem end_gains (turns : s.Turns L R T) :
    Gains L R 1 0 1 0 T ∧ Gains L R (-1) 0 0 1 T := by
  constructor <;> refine ⟨by grind, by grind, fun h turned => ?_⟩ <;>
  · have := turned.ahead
    have := turned.cosine_le
    have := abs_le.mp (turned.abs_sine turns.left_le turns.right_le)
    rw [abs_le]
    grind

/-- The region of a stop holds the body at each pose that a path within the stop reaches. -/
theorem Path.in_region (path : Path s F B pose) (sane : Sane p) (nonneg : s.Nonneg)
    (bounds : r.Bounds p s) (body : OnBody p q) : r.Holds (toMap pose q) := by
  have turns : s.Turns r.left.slope r.right.slope r.turn :=
    ⟨nonneg, bounds.left.slope, bounds.right.slope, le_max (.inl (Std.le_refl _)),
      le_max (.inr (Std.le_refl _)), by have := bounds.turn; have := maxTurn_eq (α := α); grind⟩
  refine ⟨?_, ?_, path.within_flank sane turns bounds.left body, ?_⟩
  · have := path.body_le sane turns body (end_gains turns).2
    have := bounds.behind
    grind
  · have := path.body_le sane turns body (end_gains turns).1
    have := bounds.ahead
    grind
  · have image := path.mirrored.within_flank (q := q.mirrored) sane turns.mirrored bounds.right
      (by simp only [OnBody, Point.mirrored] at *; grind)
    simp only [Flank.Holds, toMap, Point.mirrored] at *
    grind

end Fieldproof.Guard
