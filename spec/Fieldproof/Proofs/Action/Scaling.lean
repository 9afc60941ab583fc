import Fieldproof.Action
import Fieldproof.Proofs.Double.Monotone
import Fieldproof.Proofs.Shield.Rules

/-! # A clipped action times a range, in doubles -/
namespace Fieldproof.Action
open Double
open Residual (Command clipAction)
open Shield (Params Accepted CurvatureInLimits SpeedInLimits)
open scoped Double.ByRank

section
variable {α : Type} [Number α]

/-- The curvature and the speed are both inside the actuator limits, and so neither is NaN. -/
abbrev InLimits (p : Params α) (c : Command α) : Prop :=
  CurvatureInLimits p c.curvature ∧ SpeedInLimits p c.speed

/-- Both numbers are from -1 to 1, and so neither is NaN. -/
abbrev InBox (a : Normalised α) : Prop :=
  (-one ≤ a.curvature ∧ a.curvature ≤ one) ∧ -one ≤ a.speed ∧ a.speed ≤ one

end

variable {p : Params Float} {a b range : Float}

theorem one_facts : isFinite (one : Float) = true ∧ (zero : Float) < one := by decide +kernel

theorem clipAction_facts (a : Float) :
    isFinite (clipAction a) = true ∧ abs (clipAction a) ≤ one ∧
      (clipAction a < zero ↔ a < zero) := by
  have := one_facts
  unfold clipAction clamp
  repeat' split
  all_goals grind

theorem clipAction_mono (h : a ≤ b) : clipAction a ≤ clipAction b := by
  have := one_facts
  grind [clipAction, clamp]

/-- The product is no larger than the range, and on the action's side of 0. -/
theorem scaled_between (a : Float) (h : isFinite range = true ∧ zero ≤ range) :
    let scaled := clipAction a * range
    if a < zero then -range ≤ scaled ∧ scaled ≤ zero else zero ≤ scaled ∧ scaled ≤ range := by
  obtain ⟨finite, size, side⟩ := clipAction_facts a
  have := abs_mul_le size h.1
  have := signRule_mul (not_isNaN_mul finite h.1)
  grind [SignRule]

theorem scaled_mono (hab : a ≤ b) (h : isFinite range = true ∧ zero ≤ range) :
    clipAction a * range ≤ clipAction b * range :=
  mul_le_mul_right (clipAction_mono hab) h.2 (clipAction_facts a).1 (clipAction_facts b).1 h.1

theorem speedRange_facts (hp : Accepted p) (a : Float) :
    isFinite (speedRange p a) = true ∧ zero ≤ speedRange p a := by
  have := hp.minSpeed
  have := hp.maxSpeed
  grind [speedRange]

theorem speed_between (hp : Accepted p) (a : Float) :
    let speed := clipAction a * speedRange p a
    if a < zero then p.minSpeed ≤ speed ∧ speed ≤ zero else zero ≤ speed ∧ speed ≤ p.maxSpeed := by
  have := scaled_between a (speedRange_facts hp a)
  grind [speedRange]

theorem speed_mono (hp : Accepted p) (h : a ≤ b) :
    clipAction a * speedRange p a ≤ clipAction b * speedRange p b := by
  by_cases same : a < zero ↔ b < zero
  · rw [show speedRange p a = speedRange p b by simp only [speedRange, same]]
    exact scaled_mono h (speedRange_facts hp b)
  · have := speed_between hp a
    have := speed_between hp b
    grind

theorem share_between (x range : Float) : -one ≤ share x range ∧ share x range ≤ one := by
  have := one_facts
  have := (clipAction_facts (x / range)).2.1
  grind [share]

theorem clip_eq_self {c : Command Float} (h : InLimits p c) : clip p c = c := by
  have numbers : isNaN c.curvature = false ∧ isNaN c.speed = false := by grind
  simp only [clip, numberOrZero, numbers, Bool.false_eq_true, if_false, Shield.limitCurvature,
    Shield.limitSpeed, clamp_eq_self h.1, clamp_eq_self h.2]

end Fieldproof.Action
