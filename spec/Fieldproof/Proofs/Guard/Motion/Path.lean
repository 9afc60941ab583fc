import Fieldproof.Proofs.Guard.Motion.Order

/-!
# The paths within a stop

The poses that a vehicle reaches by strides within the curvatures, the slip and the distances of a
`Stop`, in the frame in which it set out. Neither time nor speed appears here.
-/
namespace Fieldproof.Guard
open Exact
variable {α : Type} [Exact α]

/-- No bound on the path of a stop is negative. -/
structure Stop.Nonneg (s : Stop α) : Prop where
  forward : 0 ≤ s.forward
  backward : 0 ≤ s.backward
  left : 0 ≤ s.left
  right : 0 ≤ s.right
  slip : 0 ≤ s.slip

/-- A heading points ahead, and its sine is at most `left` to the left and `right` to the right. -/
structure Turned (left right : α) (heading : Point α) : Prop where
  unit : IsUnit heading
  ahead : 0 ≤ heading.x
  left : heading.y ≤ left
  right : -heading.y ≤ right

/-- The motion of one tick, within the curvatures and the slip of a stop. -/
structure Stride (s : Stop α) (forward backward sideways : α) (turn : Point α) : Prop where
  forward_nonneg : 0 ≤ forward
  backward_nonneg : 0 ≤ backward
  slides : abs sideways ≤ s.slip * (forward + backward)
  turns :
    Turned (s.left * forward + s.right * backward) (s.right * forward + s.left * backward) turn

/-- A pose after it has gone `along` and `sideways`, and has then turned. -/
def Pose.moved (pose : Pose α) (along sideways : α) (turn : Point α) : Pose α :=
  ⟨toMap pose ⟨along, sideways⟩, toMap ⟨⟨0, 0⟩, pose.heading⟩ turn⟩

/-- Strides that go `forward` and `backward` in all, within the distances of a stop, lead to a
pose. -/
inductive Path (s : Stop α) : (forward backward : α) → Pose α → Prop
  | start : Path s 0 0 ⟨⟨0, 0⟩, ⟨1, 0⟩⟩
  | stride {F B f b sideways : α} {pose : Pose α} {turn : Point α} : Path s F B pose →
    Stride s f b sideways turn → F + f ≤ s.forward → B + b ≤ s.backward →
    Path s (F + f) (B + b) (pose.moved (f - b) sideways turn)

/-- The sine of a stop's turn is at most `left` to the left and `right` to the right, and both are
at most `turn`, which is small. -/
structure Stop.Turns (s : Stop α) (left right turn : α) : Prop where
  nonneg : s.Nonneg
  toLeft : s.left * s.forward + s.right * s.backward ≤ left
  toRight : s.right * s.forward + s.left * s.backward ≤ right
  left_le : left ≤ turn
  right_le : right ≤ turn
  small : 4 * turn ≤ 3

/-- A point in a mirror, with left and right exchanged. -/
def Point.mirrored (q : Point α) : Point α :=
  ⟨q.x, -q.y⟩

variable {s : Stop α} {F B L R T : α} {pose : Pose α} {heading turn : Point α}

theorem IsUnit.rotated (h : IsUnit heading) (ht : IsUnit turn) :
    IsUnit (toMap ⟨⟨0, 0⟩, heading⟩ turn) := by
  simp only [IsUnit, toMap] at *
  grind

theorem Turned.mono {left right : α} (h : Turned left right heading) (hl : left ≤ L)
    (hr : right ≤ R) : Turned L R heading :=
  ⟨h.unit, h.ahead, Std.le_trans h.left hl, Std.le_trans h.right hr⟩

theorem Turned.cosine_le (h : Turned L R heading) : heading.x ≤ 1 := by
  have := h.unit
  have := square_nonneg heading.y
  have := square_nonneg (heading.x - 1)
  grind [IsUnit]

theorem Turned.abs_sine (h : Turned L R heading) (hl : L ≤ T) (hr : R ≤ T) : abs heading.y ≤ T := by
  have := h.left
  have := h.right
  rw [abs_le]
  grind

/-- Up to `maxTurn`, the cosine loses at most `cosineLoss` times the square of the sine. -/
theorem Turned.cosine_ge (h : Turned L R heading) (hl : L ≤ T) (hr : R ≤ T) (small : 4 * T ≤ 3) :
    8 * (1 - heading.x) ≤ 5 * (T * T) ∧ 3 ≤ 5 * heading.x := by
  have unit : _ = _ := h.unit
  have sine := square_le_of_abs_le (h.abs_sine hl hr)
  have large : 3 ≤ 5 * heading.x := Std.not_lt.mp fun less => by
    have := square_lt_square (a := 5 * heading.x) (by have := h.ahead; grind) less
    have := abs_le.mp (h.abs_sine hl hr)
    have := square_le_square (a := 4 * T) (by grind) small
    grind
  have := mul_nonneg (a := 1 - heading.x) (b := 5 * heading.x - 3)
    (by have := h.cosine_le; grind) (by grind)
  grind

private theorem product_le_quarter {a b : α} (h0 : 0 ≤ a + b) (h1 : a + b ≤ 1) :
    4 * (a * b) ≤ 1 := by
  have := square_le_square h0 h1
  have := square_nonneg (a - b)
  grind

/-- The sines of two small turns add up to a bound on that of both. -/
theorem Turned.rotated {left right : α} (h : Turned L R heading) (ht : Turned left right turn)
    (nonneg : 0 ≤ L ∧ 0 ≤ R ∧ 0 ≤ left ∧ 0 ≤ right) (hl : L + left ≤ T) (hr : R + right ≤ T)
    (small : 4 * T ≤ 3) : Turned (L + left) (R + right) (toMap ⟨⟨0, 0⟩, heading⟩ turn) := by
  obtain ⟨L0, R0, left0, right0⟩ := nonneg
  refine ⟨h.unit.rotated ht.unit, ?_, ?_, ?_⟩ <;> simp only [toMap]
  · have sines := product_le_max h.left h.right ht.left ht.right L0 R0
    have cosines := product_le (h.cosine_ge (by grind) (by grind) small).2
      (ht.cosine_ge (by grind) (by grind) small).2 (by have := h.ahead; grind) (by grind)
    have := product_le_quarter (a := L) (b := left) (by grind) (by grind)
    have := product_le_quarter (a := R) (b := right) (by grind) (by grind)
    grind [max]
  · have := scaled_le h.left L0 ht.ahead ht.cosine_le
    have := scaled_le ht.left left0 h.ahead h.cosine_le
    grind
  · have := scaled_le h.right R0 ht.ahead ht.cosine_le
    have := scaled_le ht.right right0 h.ahead h.cosine_le
    grind

theorem Stop.Nonneg.sines (h : s.Nonneg) (hF : 0 ≤ F) (hB : 0 ≤ B) :
    0 ≤ s.left * F + s.right * B ∧ 0 ≤ s.right * F + s.left * B :=
  ⟨add_nonneg (mul_nonneg h.left hF) (mul_nonneg h.right hB),
    add_nonneg (mul_nonneg h.right hF) (mul_nonneg h.left hB)⟩

theorem Stop.Turns.slopes_nonneg (h : s.Turns L R T) : 0 ≤ L ∧ 0 ≤ R :=
  have := h.nonneg.sines h.nonneg.forward h.nonneg.backward
  ⟨Std.le_trans this.1 h.toLeft, Std.le_trans this.2 h.toRight⟩

theorem Stop.Turns.shorter (h : s.Turns L R T) (hF : F ≤ s.forward) (hB : B ≤ s.backward) :
    s.left * F + s.right * B ≤ L ∧ s.right * F + s.left * B ≤ R := by
  have := mul_le_mul_left hF h.nonneg.left
  have := mul_le_mul_left hF h.nonneg.right
  have := mul_le_mul_left hB h.nonneg.left
  have := mul_le_mul_left hB h.nonneg.right
  have := h.toLeft
  have := h.toRight
  grind

theorem Stop.Turns.mirrored (h : s.Turns L R T) : (mirrored s).Turns R L T :=
  have ⟨forward, backward, left, right, slip⟩ := h.nonneg
  ⟨⟨forward, backward, right, left, slip⟩, h.toRight, h.toLeft, h.right_le, h.left_le, h.small⟩

namespace Path

theorem distances (path : Path s F B pose) (nonneg : s.Nonneg) :
    0 ≤ F ∧ 0 ≤ B ∧ F ≤ s.forward ∧ B ≤ s.backward := by
  induction path with
  | start => exact ⟨Std.le_refl _, Std.le_refl _, nonneg.forward, nonneg.backward⟩
  | stride _ step hF hB ih =>
    exact ⟨add_nonneg ih.1 step.forward_nonneg, add_nonneg ih.2.1 step.backward_nonneg, hF, hB⟩

/-- The mirror image of a path is a path of the mirrored stop. -/
theorem mirrored (path : Path s F B pose) :
    Path (mirrored s) F B ⟨pose.position.mirrored, pose.heading.mirrored⟩ := by
  induction path with
  | start => simpa [Point.mirrored, Lean.Grind.AddCommGroup.neg_zero] using Path.start
  | @stride F B f b sideways pose turn _ step hF hB ih =>
    have ⟨hf, hb, slides, unit, ahead, left, right⟩ := step
    have image : Stride (Guard.mirrored s) f b (-sideways) turn.mirrored := by
      refine ⟨hf, hb, ?_, ?_, ahead, right, ?_⟩ <;>
        simp only [Guard.mirrored, Point.mirrored, IsUnit, abs_le] at * <;> grind
    refine cast (congrArg _ ?_) (ih.stride image hF hB)
    simp only [Pose.moved, toMap, Point.mirrored, Pose.mk.injEq, Point.mk.injEq]
    grind

/-- The sine of the heading grows by at most the curvature for each metre. -/
theorem sines (path : Path s F B pose) (turns : s.Turns L R T) :
    Turned (s.left * F + s.right * B) (s.right * F + s.left * B) pose.heading := by
  induction path with
  | start => constructor <;> grind [IsUnit]
  | stride path step hF hB ih =>
    have ⟨F0, B0, _⟩ := path.distances turns.nonneg
    have before := turns.nonneg.sines F0 B0
    have := turns.shorter hF hB
    have := turns.left_le
    have := turns.right_le
    exact (ih.rotated step.turns
      ⟨before.1, before.2, turns.nonneg.sines step.forward_nonneg step.backward_nonneg⟩
      (by grind) (by grind) turns.small).mono (by grind) (by grind)

theorem turned (path : Path s F B pose) (turns : s.Turns L R T) : Turned L R pose.heading :=
  have ⟨_, _, hF, hB⟩ := path.distances turns.nonneg
  (path.sines turns).mono (turns.shorter hF hB).1 (turns.shorter hF hB).2

end Path
end Fieldproof.Guard
