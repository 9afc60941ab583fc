import Fieldproof.Proofs.Reward.Bounded
import Fieldproof.Proofs.Reward.Terms

/-! # One control step with its events, and the range of its reward -/
namespace Fieldproof.Reward

/-- All that the reward of one control step depends on, the shaping term aside. -/
structure Step (α : Type) where
  quantities : Quantities α
  milestone : Milestone := .none
  failure : Failure := .none
  wholeMission : Bool := true
  intervened : Bool := false

variable {α : Type}

/-- A failure or the stop at home terminates an episode. -/
def Step.terminates (s : Step α) : Bool :=
  s.failure != .none || s.milestone == .homeStopped

variable [Exact α] {p : Params α}

/-- The model's reward for a step, with the given shaping term. -/
def stepReward (p : Params α) (s : Step α) (shaping : α) : α :=
  total p (termsOf p s.quantities) (eventReward p s.milestone s.failure s.wholeMission) s.intervened
    shaping

theorem bonus_range (hp : WellFormed p) (milestone : Milestone) (failure : Failure)
    (wholeMission : Bool) :
    0 ≤ bonus p milestone failure wholeMission ∧
      bonus p milestone failure wholeMission ≤ bestBonus p := by
  have := hp.signs.entryBonus
  have := hp.signs.scoutedBonus
  have := hp.signs.homeBonus
  have le_max (a b : α) : a ≤ max a b ∧ b ≤ max a b :=
    ⟨Exact.le_max (.inl (Std.le_refl a)), Exact.le_max (.inr (Std.le_refl b))⟩
  have := le_max p.entryBonus p.scoutedBonus
  have := le_max (max p.entryBonus p.scoutedBonus) p.homeBonus
  clear le_max
  cases milestone <;> simp only [bonus, bestBonus, Exact.zero_eq] <;> grind

theorem bonus_le_bonus_none (hp : WellFormed p) (milestone : Milestone) (failure : Failure)
    (wholeMission : Bool) :
    bonus p milestone failure wholeMission ≤ bonus p milestone .none wholeMission := by
  have := hp.signs.homeBonus
  cases milestone <;> simp only [bonus, Exact.zero_eq] <;> grind

theorem penalty_none (variant : Variant) : (penalty variant .none : α) = 0 := by
  cases variant <;> rfl

theorem penalty_residual {failure : Failure} (h : failure ≠ .none) :
    (penalty .residual failure : α) = if failure = .collision then -1500.0 else -1200.0 := by
  cases failure <;> first | rfl | contradiction

theorem penalty_bounded {failure : Failure} (h : failure ≠ .none) :
    (penalty .bounded failure : α) = if failure = .collision then -1250.0 else -1000.0 := by
  cases failure <;> first | rfl | contradiction

theorem stepReward_eq (residual : p.variant = .residual) (s : Step α) (shaping : α) :
    stepReward p s shaping =
      bounded p (denseSum (termsOf p s.quantities)) + shieldTerm p s.intervened +
        bonus p s.milestone s.failure s.wholeMission + penalty .residual s.failure + shaping := by
  rw [stepReward, total_residual _ _ _ _ residual, eventReward, residual,
    ← Lean.Grind.Semiring.add_assoc]

theorem stepReward_shaped (residual : p.variant = .residual) (s : Step α) (shaping : α) :
    stepReward p s shaping = stepReward p s 0 + shaping := by
  rw [stepReward_eq residual, stepReward_eq residual, Lean.Grind.Semiring.add_zero]

theorem lt_stepReward (s : Step α) :
    stepFloor defaults + penalty .residual s.failure < stepReward defaults s 0 := by
  have := stepFloor_lt defaults_wellFormed (denseSum (termsOf defaults s.quantities)) s.intervened
  have := (bonus_range (α := α) defaults_wellFormed s.milestone s.failure s.wholeMission).1
  rw [stepReward_eq rfl]
  grind

theorem stepReward_le {s : Step α} (h : Accepted defaults s.quantities) :
    stepReward defaults s 0 ≤
      bestDense defaults + bestBonus defaults + penalty .residual s.failure := by
  have knee : (defaults : Params α).knee ≤ bestDense defaults := by
    rw [bestDense_defaults]; simp only [defaults]; grind
  have := bounded_le defaults_wellFormed knee
    (denseSum_le_bestDense defaults_wellFormed (.inl rfl) h)
  have := (shieldTerm_range (α := α) defaults_wellFormed s.intervened).2
  have := (bonus_range (α := α) defaults_wellFormed s.milestone s.failure s.wholeMission).2
  rw [stepReward_eq rfl]
  grind

theorem stepReward_failing_le {s : Step α} (h : Accepted defaults s.quantities)
    (fails : s.failure ≠ .none) : stepReward defaults s 0 ≤ -1113.25 := by
  have := stepReward_le h
  rw [bestDense_defaults, bestBonus_defaults, penalty_residual fails] at this
  grind

theorem abs_stepReward_le {s : Step α} (h : Accepted defaults s.quantities) {shaping most : α}
    (range : 0 ≤ shaping ∧ shaping ≤ most) :
    abs (stepReward defaults s shaping) ≤
      max 1505.5 (bestDense defaults + bestBonus defaults + most) := by
  have penalties : -1500 ≤ (penalty .residual s.failure : α) ∧
      (penalty .residual s.failure : α) ≤ 0 := by
    by_cases fails : s.failure = .none
    · rw [fails, penalty_none]; grind
    · rw [penalty_residual fails]; grind
  have low := lt_stepReward s
  have high := stepReward_le h
  rw [stepFloor_defaults] at low
  rw [stepReward_shaped rfl, Exact.abs_eq, max]
  grind

end Fieldproof.Reward
