import Fieldproof.Proofs.Basic
import Fieldproof.Residual
import Fieldproof.Shield

/-! # The terms in which the theorems about the residual law are stated -/
namespace Fieldproof.Residual
variable {α : Type} [Number α]

/-- The parameters pass `check`. -/
abbrev WellFormed (p : Params α) : Prop :=
  check p = .ok ()

/-- The measured speed, forwards or backwards, is below the standstill speed. -/
abbrev Standing (p : Params α) (i : Input α) : Prop :=
  abs i.measuredSpeed < p.standstillSpeed

/-- The gain is zero of either sign, negative or NaN. -/
abbrev GainOff (gain : α) : Prop :=
  gain ≤ zero ∨ isNaN gain = true

/-- The two numbers are both positive, both negative or both zero. -/
def SameSign (a b : α) : Prop :=
  zero < a ∧ zero < b ∨ a < zero ∧ b < zero ∨ a == zero ∧ b == zero

/-- `far` is at least as far from `base` as `near` is. This holds both for the true distances,
since `near` lies between the other two, and for the distances as they are computed. -/
def NoCloser (base near far : α) : Prop :=
  (base ≤ near ∧ near ≤ far ∨ far ≤ near ∧ near ≤ base) ∧ abs (near - base) ≤ abs (far - base)

/-- The speed that leaves the shield when the residual law proposes the command. Both have their
default parameters, and the vehicle drives forwards along the middle of a clear road 6 m wide. -/
def shieldedSpeed (i : Input Float) (speedCap : Float) : Float :=
  let proposal := residualCommand defaults i
  (Shield.shield Shield.defaults
    { curvature := proposal.curvature, speed := proposal.speed
      baseCurvature := i.baseCurvature, baseSpeed := i.baseSpeed
      crossTrack := 0.0, halfWidthLeft := 3.0, halfWidthRight := 3.0, direction := 1.0
      speedCap, obstacleDistance := 1.0 / 0.0 }).speed

/-- A left bend of curvature 0.05 at 4 m/s, with a policy that asks for all the curvature and all
the speed that it may add. -/
def fullActionInBend (gain : α) : Input α :=
  { baseCurvature := 0.05, baseSpeed := 4.0, actionCurvature := 1.0, actionSpeed := 1.0, gain
    measuredSpeed := 4.0 }

theorem WellFormed.bounds {p : Params α} (h : WellFormed p) :
    nonNegative p.curvatureRange = true ∧ nonNegative p.speedRange = true ∧
      nonNegative p.speedShare = true ∧ p.speedShare ≤ 0.5 := by
  simp only [WellFormed, check, require_bind_eq_ok, require_eq_ok, Bool.and_eq_true,
    decide_eq_true_eq] at h
  exact ⟨h.1, h.2.1, h.2.2.1⟩

end Fieldproof.Residual
