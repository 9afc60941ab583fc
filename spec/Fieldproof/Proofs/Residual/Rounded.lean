import Fieldproof.Proofs.Double.Monotone
import Fieldproof.Proofs.Residual.Definitions

/-! # The correction in doubles: its size, its sign, and how it grows with the gain -/
namespace Fieldproof.Residual
open Double
open scoped Double.ByRank
variable {p : Params Float} {base gain gain' action range measured : Float}

private theorem one_facts : isFinite (one : Float) = true ∧ (zero : Float) < one := by
  decide +kernel

private theorem clipGain_between (gain : Float) : zero ≤ clipGain gain ∧ clipGain gain ≤ one := by
  have := one_facts
  grind [clipGain, clamp]

private theorem clipGain_mono (h : gain ≤ gain') : clipGain gain ≤ clipGain gain' := by
  have := one_facts
  grind [clipGain, clamp]

private theorem abs_clipAction_le (action : Float) : abs (clipAction action) ≤ one := by
  have := one_facts
  grind [clipAction, clamp]

private theorem isFinite_of_abs_le {x y : Float} (h : abs x ≤ abs y) (hy : isFinite y = true) :
    isFinite x = true := by
  grind

private theorem isFinite_clipGain (gain : Float) : isFinite (clipGain gain) = true :=
  isFinite_of_between (by decide +kernel) one_facts.1 (clipGain_between gain)

private theorem abs_scaledAction_le (gain action : Float) :
    abs (clipGain gain * clipAction action) ≤ abs (clipGain gain) :=
  mul_comm _ _ ▸ abs_mul_le (abs_clipAction_le action) (isFinite_clipGain gain)

private theorem isFinite_scaledAction (gain action : Float) :
    isFinite (clipGain gain * clipAction action) = true :=
  isFinite_of_abs_le (abs_scaledAction_le gain action) (isFinite_clipGain gain)

/-- What `compose` adds to the base. -/
private abbrev correction (gain action range : Float) : Float :=
  clipGain gain * clipAction action * range

private theorem abs_correction_le (gain action : Float) (h : isFinite range = true) :
    abs (correction gain action range) ≤ abs (clipGain gain * range) ∧
      abs (clipGain gain * range) ≤ abs range :=
  ⟨abs_mul_le_abs_mul (abs_scaledAction_le gain action) (isFinite_clipGain gain) h,
    abs_mul_le (by have := clipGain_between gain; grind) h⟩

theorem compose_of_not_pos (h : ¬zero < gain) : compose base gain action range = base :=
  if_neg (by grind [clipGain, clamp])

/-- The branch without gain changes nothing but the sign of a zero. -/
private theorem compose_beq (gain action : Float) (hb : isNaN base = false)
    (hr : isFinite range = true) :
    compose base gain action range == base + correction gain action range := by
  have bounds := abs_correction_le gain action hr
  unfold compose
  split
  · have := @isNaN_add base (correction gain action range)
    grind
  · have off : clipGain gain == zero := by have := clipGain_between gain; grind
    have := mul_comm _ _ ▸ mul_zero hr off
    have := add_zero (b := correction gain action range) hb (by grind)
    grind

theorem compose_of_range_zero (gain action : Float) (hb : isNaN base = false) (hr : range == zero) :
    compose base gain action range == base := by
  have := compose_beq (range := range) gain action hb (by grind)
  have := add_zero hb (mul_zero (isFinite_scaledAction gain action) hr)
  grind

theorem compose_between (gain action : Float) (hb : isFinite base = true)
    (hr : nonNegative range = true) :
    base - clipGain gain * range ≤ compose base gain action range ∧
      compose base gain action range ≤ base + clipGain gain * range := by
  simp only [nonNegative, Bool.and_eq_true, decide_eq_true_eq] at hr
  have size := (abs_correction_le gain action hr.1).1
  have reach := mul_nonneg (clipGain_between gain).1 hr.2 (isFinite_clipGain gain) hr.1
  have low : -(clipGain gain * range) ≤ correction gain action range := by grind
  have high : correction gain action range ≤ clipGain gain * range := by grind
  have := compose_beq gain action (not_isNaN_of_isFinite hb) hr.1
  have := add_le_add_left low hb
  have := add_le_add_left high hb
  rw [sub_eq_add_neg]
  grind

theorem compose_sameSign (gain action : Float) (h : abs range < abs base) :
    SameSign base (compose base gain action range) := by
  have finite : isFinite range = true := by have := rank_bounds base; grind
  have size := abs_correction_le gain action finite
  have same := compose_beq (base := base) gain action (by grind) finite
  have := sign_add (a := base) (b := correction gain action range) (by grind)
  grind [SameSign]

private theorem correction_mono (action : Float) (h : gain ≤ gain')
    (hr : nonNegative range = true) :
    let small := correction gain action range
    let large := correction gain' action range
    zero ≤ small ∧ small ≤ large ∨ large ≤ small ∧ small ≤ zero := by
  simp only [nonNegative, Bool.and_eq_true, decide_eq_true_eq] at hr
  have clipped := abs_clipAction_le action
  have ha : isFinite (clipAction action) = true := by have := one_facts; grind
  have hg := isFinite_clipGain gain
  have hg' := isFinite_clipGain gain'
  have hs := isFinite_scaledAction gain action
  have hs' := isFinite_scaledAction gain' action
  have nonneg := (clipGain_between gain).1
  by_cases sign : zero ≤ clipAction action
  · exact .inl ⟨mul_nonneg (mul_nonneg nonneg sign hg ha) hr.2 hs hr.1,
      mul_le_mul_right (mul_le_mul_right (clipGain_mono h) sign hg hg' ha) hr.2 hs hs' hr.1⟩
  · have sign : clipAction action ≤ zero := by grind
    have scaled := (signRule_mul (not_isNaN_mul hg ha)).2 (.inl ⟨nonneg, sign⟩)
    have reversed := mul_le_mul_right_of_nonpos (clipGain_mono h) sign hg hg' ha
    exact .inr ⟨mul_le_mul_right reversed hr.2 hs' hs hr.1,
      (signRule_mul (not_isNaN_mul hs hr.1)).2 (.inr ⟨scaled, hr.2⟩)⟩

private theorem noCloser_of_between {near far : Float} (hb : isFinite base = true)
    (h : base ≤ near ∧ near ≤ far ∨ far ≤ near ∧ near ≤ base) : NoCloser base near far := by
  have := sub_self hb
  refine ⟨h, ?_⟩
  rcases h with ⟨first, second⟩ | ⟨first, second⟩
  all_goals
    have := sub_le_sub_right first hb
    have := sub_le_sub_right second hb
    grind

theorem compose_noCloser (action : Float) (hb : isFinite base = true) (h : gain ≤ gain')
    (hr : nonNegative range = true) :
    NoCloser base (compose base gain action range) (compose base gain' action range) := by
  have finite : isFinite range = true := (Bool.and_eq_true_iff.mp hr).1
  have number := not_isNaN_of_isFinite hb
  have := compose_beq gain action number finite
  have := compose_beq gain' action number finite
  have := add_zero (b := zero) number (by decide +kernel)
  apply noCloser_of_between hb
  rcases correction_mono action h hr with ⟨first, second⟩ | ⟨first, second⟩
  all_goals
    have := add_le_add_left first hb
    have := add_le_add_left second hb
    grind

theorem speedAllowance_of_standing (h : abs measured < p.standstillSpeed) :
    speedAllowance p base measured = zero := by
  simp [speedAllowance, h]

theorem speedAllowance_nonNegative (h : WellFormed p) (base measured : Float) :
    nonNegative (speedAllowance p base measured) = true := by
  obtain ⟨-, range, share, -⟩ := h.bounds
  have := @mul_nonneg p.speedShare (abs base)
  simp only [nonNegative, Bool.and_eq_true, decide_eq_true_eq] at range share ⊢
  grind [speedAllowance, Fieldproof.min]

/-- This is why `check` keeps the share at or below a half. -/
private theorem speedAllowance_small (h : WellFormed p) (hb : isFinite base = true)
    (measured : Float) :
    abs (speedAllowance p base measured) < abs base ∨
      base == zero ∧ speedAllowance p base measured == zero := by
  have nonneg := speedAllowance_nonNegative h base measured
  obtain ⟨-, -, share, atMostHalf⟩ := h.bounds
  simp only [nonNegative, Bool.and_eq_true, decide_eq_true_eq] at share nonneg
  have size : zero ≤ abs base ∧ isFinite (abs base) = true := by grind
  have := mul_nonneg share.2 size.1 share.1 size.2
  have capped : speedAllowance p base measured ≤ p.speedShare * abs base := by
    grind [speedAllowance, Fieldproof.min]
  by_cases stopped : base == zero
  · have := mul_zero (b := abs base) share.1 (by grind)
    grind
  · have := mul_le_mul_right atMostHalf size.1 share.1 (by decide +kernel) size.2
    have := half_mul_lt (by grind) size.2
    grind

theorem compose_speed_sameSign (h : WellFormed p) (hb : isFinite base = true)
    (gain action measured : Float) :
    SameSign base (compose base gain action (speedAllowance p base measured)) := by
  rcases speedAllowance_small h hb measured with small | ⟨stopped, none⟩
  · exact compose_sameSign gain action small
  · have := compose_of_range_zero gain action (not_isNaN_of_isFinite hb) none
    exact .inr (.inr ⟨stopped, by grind⟩)

end Fieldproof.Residual
