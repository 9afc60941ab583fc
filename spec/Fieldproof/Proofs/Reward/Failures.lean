import Fieldproof.Proofs.Reward.Run

/-! # Failures under any parameters that `checkFailures` accepts -/
namespace Fieldproof.Reward
open Shaping (discountedReturn forever)

variable {α : Type} [Exact α] {p : Params α} {shaping : Shaping.Params α}

/-- Both sets of parameters pass their own check, and together they pass `checkFailures`. -/
abbrev FailuresChecked (p : Params α) (shaping : Shaping.Params α) : Prop :=
  WellFormed p ∧ Shaping.WellFormed shaping ∧ (checkFailures p shaping).isOk = true

/-- The value of steps at the floor, each with an intervention, without end. -/
def worstValue (p : Params α) (shaping : Shaping.Params α) : α :=
  forever shaping.discount (stepFloor p)

/-- The most that a failing step can earn before its penalty: the best dense sum after the bounded
map, and the larger bonus of those that a failing step is paid. -/
def bestBeforePenalty (p : Params α) : α :=
  bounded p (bestDense p) + max p.entryBonus p.scoutedBonus

/-- The discounted return of a run without shaping, where the last state is worth `final`. -/
def returnOf (p : Params α) (shaping : Shaping.Params α) (run : Run α) (final : α) : α :=
  discountedReturn shaping.discount (fun i => stepReward p (run.step i) 0) run.length final

/-- The discounted return of a run with its shaping terms, where the last state is worth `final`. -/
def shapedReturnOf (p : Params α) (shaping : Shaping.Params α) (t : Shaping.Table α) (run : Run α)
    (final : α) : α :=
  discountedReturn shaping.discount
    (fun i => stepReward p (run.step i) <|
      Shaping.shapingStep shaping t (run.progress i) (run.progress (i + 1)) (run.step i).terminates)
    run.length final

theorem penalty_le_stuck {failure : Failure} (fails : failure ≠ .none) :
    (penalty .residual failure : α) ≤ penalty .residual .stuck := by
  rw [penalty_residual fails, penalty_residual (by decide)]
  grind

theorem checkFailures_isOk :
    (checkFailures p shaping).isOk = true ↔
      p.variant = .residual ∧ penalty .residual .stuck ≤ worstValue p shaping ∧
        bestBeforePenalty p + penalty .residual .stuck < worstValue p shaping := by
  have isOk {β} (holds reason) (rest : Unit → Except String β) :
      (require holds reason >>= rest).isOk = true ↔ holds = true ∧ (rest ()).isOk = true := by
    cases holds <;> simp [require, bind, Except.bind, Except.isOk, Except.toBool]
  simp only [checkFailures, isOk, beq_iff_eq, decide_eq_true_eq]
  exact and_congr_right' (and_congr_right' (and_iff_left rfl))

theorem le_returnOf (h : FailuresChecked p shaping) {run : Run α} (never : run.NeverFails)
    {low final : α} (hlow : low ≤ worstValue p shaping) (hfinal : low ≤ final) :
    low ≤ returnOf p shaping run final := by
  refine Shaping.le_discountedReturn h.2.1.isDiscount hlow (fun i hi => ?_) hfinal
  have := stepFloor_lt h.1 (denseSum (termsOf p (run.step i).quantities)) (run.step i).intervened
  have := (bonus_range h.1 (run.step i).milestone .none (run.step i).wholeMission).1
  rw [stepReward_eq (checkFailures_isOk.mp h.2.2).1, never i hi, penalty_none]
  clear h never
  grind

theorem stepReward_le_bestBeforePenalty (hp : WellFormed p) (residual : p.variant = .residual)
    {s : Step α} (accepted : Accepted p s.quantities) (fails : s.failure ≠ .none) :
    stepReward p s 0 ≤ bestBeforePenalty p + penalty .residual s.failure := by
  have dense : bounded p (denseSum (termsOf p s.quantities)) ≤ bounded p (bestDense p) := by
    rcases Std.le_iff_lt_or_eq.mp (denseSum_le_bestDense hp (.inl residual) accepted) with lt | eq
    · exact Std.le_of_lt (bounded_lt_bounded hp lt)
    · exact Std.le_of_eq (congrArg _ eq)
  have gain : bonus p s.milestone s.failure s.wholeMission ≤ max p.entryBonus p.scoutedBonus := by
    have := hp.signs.entryBonus
    clear hp accepted dense
    cases s.milestone <;> simp only [bonus, fails, Exact.zero_eq, max] <;> grind
  have := (shieldTerm_range hp s.intervened).2
  rw [stepReward_eq residual, bestBeforePenalty]
  clear hp accepted
  grind

theorem penalty_le_discounted_returnOf (h : FailuresChecked p shaping) {failure : Failure}
    (fails : failure ≠ .none) {run : Run α} (never : run.NeverFails) {final : α}
    (hfinal : penalty .residual failure + stepFloor p ≤ final) :
    penalty .residual failure ≤ shaping.discount * returnOf p shaping run final := by
  have severe := Std.le_trans (penalty_le_stuck fails) (checkFailures_isOk.mp h.2.2).2.1
  have ⟨low, high⟩ := h.2.1.isDiscount
  have negative : stepFloor p ≤ 0 := by
    have := h.1.signs.floor
    have := h.1.signs.knee
    have := h.1.signs.shieldCost
    clear h never
    grind [stepFloor]
  have continues := le_returnOf h never (by clear h never; grind) hfinal
  clear h never
  have := Exact.mul_le_mul_left continues low
  have := Exact.mul_le_mul_left (c := 1 - shaping.discount) negative (by grind)
  have := (Exact.le_div_iff (by grind)).mp severe
  grind

/-- Shaping takes the first potential off a run that is cut off. -/
theorem shapedReturnOf_truncated (residual : p.variant = .residual) (t : Shaping.Table α)
    {run : Run α} (h : run.Truncated) (final : α) :
    shapedReturnOf p shaping t run (final - Shaping.potential shaping t (run.progress run.length)) =
      returnOf p shaping run final - Shaping.potential shaping t (run.progress 0) := by
  rw [shapedReturnOf, Shaping.discountedReturn_telescope
    (Φ := fun i => Shaping.potential shaping t (run.progress i))
    fun i hi => by rw [stepReward_shaped residual, h i hi]; rfl]
  congr 2
  grind

end Fieldproof.Reward
