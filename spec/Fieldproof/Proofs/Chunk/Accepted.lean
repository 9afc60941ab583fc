import Fieldproof.Proofs.Chunk.Rules
import Fieldproof.Proofs.Double.Arithmetic
import Fieldproof.Proofs.Exact

/-! # What follows for a chunk that keeps the rules -/
namespace Fieldproof.Chunk
open Shield (Params fence)
open Double

variable {p : Params Float} {i : Input Float} {n : Nat} {a b c : Float}

private theorem numbers_of_le (h : a ≤ b) : isNaN a = false ∧ isNaN b = false :=
  ⟨(le_iff_rank.mp h).1, (le_iff_rank.mp h).2.1⟩

theorem Near.centre (h : Near a b c) : isNaN b = false := by
  have := (numbers_of_le h.2).2
  have := @isNaN_add b c
  grind

private theorem curvature_of_offsetCurvature {slope bend : Float}
    (h : abs (offsetCurvature a b slope bend) ≤ c) : isNaN a = false := by
  refine Bool.eq_false_iff.mpr fun nan => ?_
  have spreads : isNaN (offsetCurvature a b slope bend) = true :=
    isNaN_div.mpr (.inl (isNaN_add.mpr (.inl (isNaN_mul.mpr (.inl nan)))))
  have := (numbers_of_le h).1
  rw [(rank_abs _).1, spreads] at this
  contradiction

open scoped ByRank in
private theorem first_of_min (h : isNaN (min a b) = false) : isNaN a = false := by
  grind [min]

theorem SlowEnoughAt.cap (h : SlowEnoughAt p i n) : isNaN (i.groundAt n).speedCap = false := by
  have limit : isNaN (i.speedLimit p n) = false := by
    have := h.1
    split at this
    · exact (rank_neg _).1 ▸ (numbers_of_le this.1).1
    · exact (numbers_of_le this.2).2
  exact first_of_min limit

theorem CanStopAt.distance (h : CanStopAt p i n) :
    isNaN (i.groundAt n).obstacleDistance = false := by
  unfold CanStopAt at h
  split at h <;> exact (numbers_of_le h).2

theorem KeepsRules.vehicle (h : KeepsRules p i) :
    NoNaN [i.vehicle.arc, i.vehicle.offset, i.vehicle.slope, i.vehicle.speed, i.vehicle.endArc,
      i.vehicle.maxAcceleration] := by
  obtain ⟨-, ⟨two, -⟩, -, ⟨arc, offset, slope, speed⟩, corridor, -, -, smooth, -⟩ := h
  simp only [NoNaN, List.forall_mem_cons]
  exact ⟨arc.centre, offset.centre, slope.centre, speed.centre,
    (numbers_of_le (corridor 0 (by omega)).1).2, (numbers_of_le (smooth 1 (by omega)).2).2, nofun⟩

theorem KeepsRules.ground (h : KeepsRules p i) (hn : n < i.stations.size) :
    NoNaN [(i.groundAt n).leastCurvature, (i.groundAt n).mostCurvature,
      (i.groundAt n).halfWidthLeft, (i.groundAt n).halfWidthRight, (i.groundAt n).speedCap,
      (i.groundAt n).obstacleDistance] := by
  obtain ⟨-, -, -, -, corridor, curvature, speed, -, stop⟩ := h
  obtain ⟨-, left, right, -⟩ := corridor n hn
  obtain ⟨-, least, most⟩ := curvature n hn
  simp only [NoNaN, List.forall_mem_cons]
  exact ⟨curvature_of_offsetCurvature least, curvature_of_offsetCurvature most,
    not_isNaN_of_isFinite left, not_isNaN_of_isFinite right, (speed n hn).cap,
    (stop n hn).distance, nofun⟩

theorem KeepsRules.hasGround (h : KeepsRules p i) (hn : n < i.stations.size) :
    n < i.ground.size := by
  refine Decidable.by_contra fun missing => ?_
  have known := (h.2.2.2.2.1 n hn).2.1
  rw [Input.groundAt, Array.getD, dif_neg missing] at known
  exact absurd known (by decide +kernel)

open scoped ByRank in
private theorem max_mul_eq {fence own left : Float} (hf : zero ≤ fence) (ho : own ≤ zero)
    (hl : zero ≤ left) : max fence (own * left) = fence := by
  have := fun h => (@signRule_mul own left h).2 (.inr ⟨ho, hl⟩)
  grind [max]

open scoped ByRank in
private theorem zero_le_max (x : Float) : zero ≤ max zero x := by
  grind [max]

open scoped ByRank in
private theorem own_nonpos {fence margin out : Float} (h : out ≤ zero) :
    (if fence < out then out else min out margin) ≤ zero := by
  grind [min]

theorem room_eq_fence {side : Ground Float → Float} {out : Float} (h : out ≤ zero) :
    i.room p n side out = fence p (side (i.groundAt n)) :=
  max_mul_eq (zero_le_max _) (own_nonpos h) (zero_le_max _)

open scoped ByRank in
theorem neg_nonpos (h : zero ≤ a) : -a ≤ zero := by
  have := rank_neg a
  grind

/-- The curvature of a smooth line beside a path of steady curvature. `length` is how long the line
is for each metre of the path. -/
def trueCurvature {α : Type} [Exact α] (curvature offset slope bend length : α) : α :=
  let scale := 1 - curvature * offset
  (curvature * (scale * scale + 2 * slope * slope) + scale * bend) / (length * length * length)

theorem abs_div_cube_le {α : Type} [Exact α] {x short long : α} (positive : 0 < short)
    (h : short ≤ long) : abs (x / (long * long * long)) ≤ abs (x / (short * short * short)) := by
  have small := Lean.Grind.OrderedRing.mul_pos (Lean.Grind.OrderedRing.mul_pos positive positive)
    positive
  have cubes : short * short * short ≤ long * long * long := by
    have := Exact.mul_le_mul_left (Exact.square_le_square (by grind) h) (c := short) (by grind)
    have := Exact.mul_le_mul_left h (Exact.square_nonneg long)
    grind
  generalize short * short * short = s at *
  generalize long * long * long = l at *
  have large : 0 < l := by grind
  have bound := Exact.abs_le.mp (Std.le_refl (abs (x / s)))
  have grows := Exact.mul_le_mul_left cubes (Exact.abs_nonneg (x / s))
  rw [Exact.abs_le]
  generalize abs (x / s) = m at *
  rw [Exact.le_div_iff small, Exact.div_le_iff small] at bound
  rw [Exact.le_div_iff large, Exact.div_le_iff large]
  grind

end Fieldproof.Chunk
