import Fieldproof.Proofs.Guard.Motion.Braking

/-!
# The time under the brakes

Over a tick under the contract's brakes, `brakingTime` falls by at least the time taken: in each of
its three phases it counts on no more deceleration than the brakes give at the start of the tick.
-/
namespace Fieldproof.Guard
open Exact
open Monitor (deceleration)
variable {α : Type} [Exact α] {p : Params α} {a b gap : α}

private theorem logBound_mul {x : α} (h : 1 ≤ x) :
    logBound x * (2 * (2 * x + 1)) = (x - 1) * (x + 5) := by
  simp only [logBound, one_eq, two_eq]
  rw [div_mul_cancel _ (by grind)]
  grind

/-- `logBound` rises at least as fast as the logarithm. -/
theorem logBound_rises {x y : α} (hy : 1 ≤ y) (h : y ≤ x) :
    x - y ≤ (logBound x - logBound y) * x := by
  have scale := Lean.Grind.OrderedRing.mul_pos (a := 2 * x + 1) (b := 2 * y + 1)
    (by grind) (by grind)
  have spare : 0 ≤ (x - 4) * ((2 * x + 1) * (2 * y + 1)) + 27 * x := by
    by_cases large : 4 ≤ x
    · exact add_nonneg (mul_nonneg (by grind) (Std.le_of_lt scale)) (by grind)
    · have := mul_nonneg (a := x - 1) (by grind) (square_nonneg (x - 1))
      have := mul_nonneg (a := 4 - x) (by grind)
        (mul_nonneg (a := x - y) (b := 2 * x + 1) (by grind) (by grind))
      grind
  have product := mul_nonneg (a := x - y) (by grind) spare
  have hx := logBound_mul (Std.le_trans hy h)
  have hy := logBound_mul hy
  generalize logBound x = gx, logBound y = gy at hx hy
  apply le_of_mul_le_mul _ scale
  have : 4 * ((2 * x + 1) * (2 * y + 1) * ((gx - gy) * x) - (2 * x + 1) * (2 * y + 1) * (x - y)) =
      (x - y) * ((x - 4) * ((2 * x + 1) * (2 * y + 1)) + 27 * x) := by
    clear spare product scale
    grind
  clear hx hy
  grind

private theorem steady_phase {x y rate d : α} (h0 : 0 < rate) (h : y ≤ x) (hd : y = x ∨ rate ≤ d) :
    x - y ≤ d * (x / rate - y / rate) := by
  rcases hd with rfl | hd
  · grind
  · have := mul_le_mul_left hd (div_nonneg (a := x - y) (by grind) h0)
    rw [div_mul_cancel _ h0] at this
    simp only [Lean.Grind.Field.div_eq_mul_inv] at *
    grind

private theorem lag_phase {x y low lag d : α} (h0 : 0 < low) (hy : low ≤ y) (h : y ≤ x)
    (hd : y = x ∨ x ≤ d * lag) :
    x - y ≤ d * (lag * logBound (x / low) - lag * logBound (y / low)) := by
  rcases hd with rfl | hd
  · grind
  have ratios : y / low ≤ x / low := (le_div_iff h0).mpr (by rwa [div_mul_cancel y h0])
  have rises := mul_le_mul_left (logBound_rises ((le_div_iff h0).mpr (by grind)) ratios)
    (Std.le_of_lt h0)
  clear ratios
  generalize logBound (x / low) = gx, logBound (y / low) = gy at rises
  have rises : x - y ≤ x * (gx - gy) := by
    rw [← div_mul_cancel x h0, ← div_mul_cancel y h0]
    generalize x / low = u, y / low = v at rises
    grind
  have gain : 0 ≤ gx - gy :=
    le_of_mul_le_mul (a := x) (by grind) (by grind)
  have := mul_le_mul_left hd gain
  grind

/-- `brakingTime` falls by at least the length of a tick that does not end below the creep. -/
theorem Brakes.time (h : Brakes p a b gap) (sane : Sane p) (fast : p.creepSpeed ≤ b) :
    gap + brakingTime p b ≤ brakingTime p a := by
  have slower := h.slower sane
  have final := finalBraking_le_deceleration sane a
  have lag := Lean.Grind.OrderedRing.mul_pos sane.finalBraking sane.speedLag
  simp only [brakingTime, zero_eq]
  generalize hlow : max (max p.creepSpeed leastLagSpeed) (p.finalBraking * p.speedLag) = low
  have low0 : 0 < low := Std.lt_of_lt_of_le lag (hlow ▸ le_max (.inr (Std.le_refl _)))
  have creep : p.creepSpeed ≤ low := hlow ▸ le_max (.inl (le_max (.inl (Std.le_refl _))))
  clear hlow lag
  generalize hhigh : max low (p.braking * p.speedLag) = high
  have ordered : low ≤ high := by grind [max]
  have phases : a - b = max 0 (a - high) - max 0 (b - high) +
      (max low (min a high) - max low (min b high)) +
      (max 0 (min a low - p.creepSpeed) - max 0 (min b low - p.creepSpeed)) := by
    have split (v : α) (hv : p.creepSpeed ≤ v) : max 0 (v - high) + max low (min v high) +
        max 0 (min v low - p.creepSpeed) = v + low - p.creepSpeed := by grind [min, max]
    have := split a (Std.le_trans fast slower)
    have := split b fast
    clear split
    grind
  have full := steady_phase (x := max 0 (a - high)) (y := max 0 (b - high)) (d := deceleration p a)
    (Std.lt_of_lt_of_le sane.finalBraking sane.braking) (by clear phases; grind [max])
    (by have := braking_le_deceleration (a := a) sane; clear phases; grind [max])
  have lagging := lag_phase (x := max low (min a high)) (y := max low (min b high))
    (d := deceleration p a) (lag := p.speedLag) low0 (le_max (.inl (Std.le_refl _)))
    (by clear phases full; grind [min, max])
    (by have := lag_le_deceleration (a := a) (b := max low (min a high)) sane
        clear phases full
        grind [min, max])
  have last := steady_phase (x := max 0 (min a low - p.creepSpeed))
    (y := max 0 (min b low - p.creepSpeed)) sane.finalBraking
    (by clear phases full lagging; grind [min, max]) (.inr final)
  have := h.falls
  apply le_of_mul_le_mul _ (Std.lt_of_lt_of_le sane.finalBraking final)
  grind

theorem brakingTime_le (sane : Sane p) (fast : p.creepSpeed ≤ b) (h : b ≤ a) :
    brakingTime p b ≤ brakingTime p a := by
  have := (Brakes.instant (Std.le_trans sane.creepSpeed fast) h).time sane fast
  grind

theorem brakingTime_nonneg (sane : Sane p) (speed : α) : 0 ≤ brakingTime p speed := by
  have lag := Lean.Grind.OrderedRing.mul_pos sane.finalBraking sane.speedLag
  have log (x : α) (h : 1 ≤ x) : 0 ≤ logBound x := by
    simp only [logBound, one_eq, two_eq]
    exact div_nonneg (mul_nonneg (by grind) (by grind)) (by grind)
  have left (x y : α) : x ≤ max x y := le_max (.inl (Std.le_refl _))
  refine add_nonneg (add_nonneg (div_nonneg (left _ _) ?_)
    (mul_nonneg (Std.le_of_lt sane.speedLag) (log _ ((le_div_iff ?_).mpr ?_))))
    (div_nonneg (left _ _) sane.finalBraking)
  · exact Std.lt_of_lt_of_le sane.finalBraking sane.braking
  · exact Std.lt_of_lt_of_le lag (le_max (.inr (Std.le_refl _)))
  · rw [Lean.Grind.Semiring.one_mul]
    exact left _ _

end Fieldproof.Guard
