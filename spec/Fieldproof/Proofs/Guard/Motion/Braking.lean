import Fieldproof.Proofs.Guard.Motion.Order

/-!
# The distance under the brakes

Over a tick under the contract's brakes, `brakingDistance` falls by at least the distance driven. So
it bounds the distance over any number of ticks.
-/
namespace Fieldproof.Guard
open Exact
open Monitor (deceleration)
variable {α : Type} [Exact α] {p : Params α} {a b gap : α}

theorem finalBraking_le_deceleration (sane : Sane p) (speed : α) :
    p.finalBraking ≤ deceleration p speed := by
  have := sane.braking
  grind [deceleration, min, max]

/-- The brakes give what the lag asks for at any lower speed, up to full braking. -/
theorem lag_le_deceleration (sane : Sane p) (lower : b ≤ a) (lagging : b ≤ p.braking * p.speedLag) :
    b ≤ deceleration p a * p.speedLag := by
  have lag := sane.speedLag
  have h1 : b / p.speedLag ≤ p.braking := (div_le_iff lag).mpr lagging
  have h2 : b / p.speedLag ≤ a / p.speedLag := (div_le_iff lag).mpr (by rwa [div_mul_cancel a lag])
  rw [← div_le_iff lag, deceleration]
  generalize b / p.speedLag = x, a / p.speedLag = y at h1 h2
  grind [min, max]

theorem braking_le_deceleration (sane : Sane p) (fast : p.braking * p.speedLag ≤ a) :
    p.braking ≤ deceleration p a := by
  have h := (le_div_iff sane.speedLag).mpr fast
  rw [deceleration]
  generalize a / p.speedLag = y at h
  grind [min, max]

/-- Over a tick of length `gap`, the brakes take a speed from `a` to `b`. -/
structure Brakes (p : Params α) (a b gap : α) : Prop where
  gap_nonneg : 0 ≤ gap
  end_nonneg : 0 ≤ b
  falls : b ≤ a - gap * deceleration p a

theorem Brakes.falls_by (h : Brakes p a b gap) {rate : α} (weaker : rate ≤ deceleration p a) :
    gap * rate ≤ a - b := by
  have := mul_le_mul_left weaker h.gap_nonneg
  have := h.falls
  grind

theorem Brakes.slower (h : Brakes p a b gap) (sane : Sane p) : b ≤ a := by
  have := h.falls_by (Std.le_trans (Std.le_of_lt sane.finalBraking)
    (finalBraking_le_deceleration sane a))
  grind

/-- Any fall in speed is that of a tick which takes no time. -/
theorem Brakes.instant (h0 : 0 ≤ b) (h : b ≤ a) : Brakes p a b 0 :=
  ⟨Std.le_refl _, h0, by grind⟩

private theorem Brakes.steady (h : Brakes p a b gap) (sane : Sane p) {rate : α} (h0 : 0 < rate)
    (weaker : rate ≤ deceleration p a) : gap * (a + b) / 2 ≤ (a * a - b * b) / (2 * rate) := by
  have := h.slower sane
  have := h.end_nonneg
  have := mul_le_mul_left (c := a + b) (h.falls_by weaker) (by grind)
  rw [le_div_iff (by grind)]
  grind

/-- The distance to rest at full braking, until the lag asks for less. -/
private def lagDistance (p : Params α) (speed : α) : α :=
  p.speedLag * speed + max 0 (speed - p.braking * p.speedLag) *
    max 0 (speed - p.braking * p.speedLag) / (2 * p.braking)

private theorem Brakes.lagDistance (h : Brakes p a b gap) (sane : Sane p) :
    gap * (a + b) / 2 + lagDistance p b ≤ lagDistance p a := by
  have slower := h.slower sane
  have full : 0 < p.braking := Std.lt_of_lt_of_le sane.finalBraking sane.braking
  unfold Guard.lagDistance
  by_cases slow : a ≤ p.braking * p.speedLag
  · have := mul_le_mul_left (lag_le_deceleration sane (Std.le_refl a) slow) h.gap_nonneg
    have := mul_le_mul_left h.falls (Std.le_of_lt sane.speedLag)
    have := mul_le_mul_left slower h.gap_nonneg
    rw [show max 0 (a - p.braking * p.speedLag) = 0 by grind [max],
      show max 0 (b - p.braking * p.speedLag) = 0 by grind [max]]
    grind
  · have steady := h.steady sane full (braking_le_deceleration sane (by grind))
    rw [show max 0 (a - p.braking * p.speedLag) = a - p.braking * p.speedLag by grind [max]]
    generalize knee : p.braking * p.speedLag = v
    have excess : max 0 (b - v) * max 0 (b - v) ≤ (b - v) * (b - v) := by
      have := square_nonneg (b - v)
      unfold max
      split <;> grind
    generalize max 0 (b - v) = e at excess
    have spare := div_nonneg (a := (b - v) * (b - v) - e * e) (b := 2 * p.braking)
      (by grind) (by grind)
    have inverse := div_mul_cancel 1 (b := 2 * p.braking) (by grind)
    have : p.speedLag * a + (a - v) * (a - v) / (2 * p.braking) =
        p.speedLag * b + e * e / (2 * p.braking) + (a * a - b * b) / (2 * p.braking) +
          ((b - v) * (b - v) - e * e) / (2 * p.braking) := by
      clear steady spare excess slow
      simp only [Lean.Grind.Field.div_eq_mul_inv] at inverse ⊢
      generalize (2 * p.braking)⁻¹ = half at inverse
      grind
    clear inverse knee
    grind

/-- `brakingDistance` falls by at least the distance of a tick. -/
theorem Brakes.distance (h : Brakes p a b gap) (sane : Sane p) :
    gap * (a + b) / 2 + brakingDistance p b ≤ brakingDistance p a := by
  have lag := h.lagDistance sane
  have final : gap * (a + b) / 2 + b * b / (2 * p.finalBraking) ≤ a * a / (2 * p.finalBraking) := by
    have := h.steady sane sane.finalBraking (finalBraking_le_deceleration sane a)
    grind
  show _ + min (b * b / (2 * p.finalBraking)) (Guard.lagDistance p b) ≤
    min (a * a / (2 * p.finalBraking)) (Guard.lagDistance p a)
  generalize gap * (a + b) / 2 = d, b * b / (2 * p.finalBraking) = x,
    a * a / (2 * p.finalBraking) = y at lag final
  grind [min]

theorem brakingDistance_le (sane : Sane p) (h0 : 0 ≤ b) (h : b ≤ a) :
    brakingDistance p b ≤ brakingDistance p a := by
  have := (Brakes.instant h0 h).distance sane
  grind

theorem brakingDistance_nonneg (sane : Sane p) (h : 0 ≤ a) : 0 ≤ brakingDistance p a := by
  have := sane.finalBraking
  have := sane.braking
  have final := div_nonneg (square_nonneg a) (b := 2 * p.finalBraking) (by grind)
  have lag : 0 ≤ lagDistance p a := add_nonneg (mul_nonneg (Std.le_of_lt sane.speedLag) h)
    (div_nonneg (square_nonneg _) (by grind))
  show 0 ≤ min (a * a / (2 * p.finalBraking)) (lagDistance p a)
  unfold min
  split <;> assumption

end Fieldproof.Guard
