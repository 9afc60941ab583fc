import Fieldproof.Proofs.Residual.Exact
import Fieldproof.Proofs.Residual.Rounded

/-!
# Theorems about the residual law

Whatever the policy asks for, NaN and infinities included, it moves the base command by a bounded
amount and cannot reverse it.
-/
namespace Fieldproof.Residual
open scoped Double.ByRank

/-- Unless the gain is above 0, the policy has no effect: the command is the base command, for any
action and any parameters.

Rules: `compose`, `clipGain`. -/
theorem compose_zero_gain (p : Params Float) (i : Input Float) (h : ¬zero < i.gain) :
    residualCommand p i = { curvature := i.baseCurvature, speed := i.baseSpeed } := by
  simp only [residualCommand, compose_of_not_pos h]

/-- When the gain is off (NaN, or at most 0), a channel keeps each bit of its base value. A base of
`-0.0` stays `-0.0`. Lean has one NaN, so this says nothing of a NaN's payload. -/
theorem compose_zero_gain_float (base gain action range : Float) (h : GainOff gain) :
    (compose base gain action range).toBits = base.toBits := by
  rw [compose_of_not_pos (by grind)]

/-- In exact numbers a channel ends no further from its base value than its range times the clipped
gain, for any action. The range must not be negative. -/
theorem compose_deviation {α : Type} [Exact α] (base gain action range : α) (h : 0 ≤ range) :
    abs (compose base gain action range - base) ≤ clipGain gain * range :=
  abs_compose_sub_le base gain action ⟨h, Std.le_refl range⟩

/-- In exact numbers, with accepted parameters and a clipped gain `g`, the policy changes the
curvature by at most `g` times the curvature range (0.05 by default). It changes the speed by at
most `g` times the smaller of the speed range (1 m/s) and a share (0.3) of the base speed's size.

Rules: `compose`, `speedAllowance`. -/
theorem residualCommand_deviation {α : Type} [Exact α] (p : Params α) (i : Input α)
    (h : WellFormed p) :
    abs ((residualCommand p i).curvature - i.baseCurvature) ≤ clipGain i.gain * p.curvatureRange ∧
      abs ((residualCommand p i).speed - i.baseSpeed) ≤
        clipGain i.gain * min p.speedRange (p.speedShare * abs i.baseSpeed) :=
  ⟨compose_deviation _ _ _ _ h.curvatureRange_nonneg,
    abs_compose_sub_le _ _ _ (speedAllowance_between h _ _)⟩

/-- The policy cannot reverse the vehicle, stop it, or undo a stop: a positive base speed gives a
positive speed, a negative one a negative speed, and zero gives zero. This holds for accepted
parameters and each finite base speed, down to the smallest double.

Rules: `compose`, `speedAllowance`. -/
theorem residualCommand_sign (p : Params Float) (i : Input Float) (h : WellFormed p)
    (finite : isFinite i.baseSpeed = true) : SameSign i.baseSpeed (residualCommand p i).speed :=
  compose_speed_sameSign h finite _ _ _

/-- While the vehicle is slower than the standstill speed (0.3 m/s by default), the policy leaves
the speed alone. The result equals any base speed but NaN as a number: `-0.0` may come back as
`0.0`.

Rules: `compose`, `speedAllowance`. -/
theorem residualCommand_standstill (p : Params Float) (i : Input Float) (h : Standing p i)
    (number : isNaN i.baseSpeed = false) : (residualCommand p i).speed == i.baseSpeed :=
  compose_of_range_zero _ _ number (by rw [speedAllowance_of_standing h]; decide +kernel)

/-- Raising the gain, with all else the same, never brings the curvature or the speed closer to the
base command, rounding included. The parameters must be accepted. The claim holds for each channel
whose base value is finite.

Rules: `compose`, `clipGain`. -/
theorem deviation_mono_gain (p : Params Float) (i : Input Float) (larger : Float) (h : WellFormed p)
    (raised : i.gain ≤ larger) :
    (isFinite i.baseCurvature = true →
      NoCloser i.baseCurvature (residualCommand p i).curvature
        (residualCommand p { i with gain := larger }).curvature) ∧
    (isFinite i.baseSpeed = true →
      NoCloser i.baseSpeed (residualCommand p i).speed
        (residualCommand p { i with gain := larger }).speed) :=
  ⟨fun finite => compose_noCloser _ finite raised h.bounds.1,
    fun finite => compose_noCloser _ finite raised (speedAllowance_nonNegative h _ _)⟩

/-- Counterexample: more gain can mean less speed once the shield has acted, because the tighter arc
has a lower corner limit. In a bend at 4 m/s under a cap of 5 m/s, gain 0.5 gives 4.472 m/s and
gain 1 gives 4 m/s.

Rules: `residualCommand`, `Shield.shield`, `Shield.cornerCap`. -/
theorem shielded_speed_not_monotone_in_gain :
    shieldedSpeed (fullActionInBend 0.5) 5.0 = 4.472135954999579 ∧
      shieldedSpeed (fullActionInBend 1.0) 5.0 = 4.0 ∧
      shieldedSpeed (fullActionInBend 1.0) 5.0 < shieldedSpeed (fullActionInBend 0.5) 5.0 := by
  decide +kernel

/-- In doubles a channel stays between its base value minus and plus its range times the clipped
gain, where both ends are themselves computed in doubles. The base must be finite, and the range
finite and not negative. -/
theorem compose_within_interval (base gain action range : Float) (finite : isFinite base = true)
    (h : nonNegative range = true) :
    base - clipGain gain * range ≤ compose base gain action range ∧
      compose base gain action range ≤ base + clipGain gain * range :=
  compose_between gain action finite h

/-- Counterexample: in doubles the distance from the base can exceed the range by a rounding error.
A base curvature of 0.1 at full gain and action moves by 0.05000000000000002, where the range is
0.05. -/
theorem deviation_rounding :
    let range : Float := defaults.curvatureRange
    let deviation := abs (compose 0.1 1.0 1.0 range - 0.1)
    deviation = 0.05000000000000002 ∧ clipGain 1.0 * range < deviation := by
  decide +kernel

end Fieldproof.Residual
