import Fieldproof.Proofs.Reward.Run

/-! # Three things that a policy may settle on: to fail, to stand, or to drive the lane -/
namespace Fieldproof.Reward
open Shaping (potential Table)

variable {α : Type} [Exact α]

/-- An accepted step with no progress, no checkpoint and no event. -/
abbrev Step.Stands (s : Step α) : Prop :=
  Accepted defaults s.quantities ∧ s.quantities.progress = 0 ∧ s.quantities.checkpoints = 0 ∧
    s.milestone = .none ∧ s.failure = .none

/-- A step outside crop that gains at least 0.4 m, which is 4 m/s, for at most 1.2 times the
reference energy. It loses at most 0.1 on its conduct and does not terminate. The shield may
intervene. -/
abbrev Step.DrivesLane (s : Step α) : Prop :=
  s.quantities.inCrop = false ∧ 0.4 ≤ s.quantities.progress ∧
    WithinEnergy defaults 1.2 s.quantities ∧ -0.1 ≤ conduct (termsOf defaults s.quantities) ∧
    s.terminates = false

/-- Three runs from the same progress. The first is one accepted step that fails. The other two have
the same length, of at least one step: one stands throughout, and one drives the lane. -/
structure Alternatives (failing stop lane : Run α) : Prop where
  sameStart : failing.progress 0 = stop.progress 0 ∧ lane.progress 0 = stop.progress 0
  lengths : failing.length = 1 ∧ 0 < stop.length ∧ lane.length = stop.length
  fails : Accepted defaults (failing.step 0).quantities ∧ (failing.step 0).failure ≠ .none
  stands : ∀ i < stop.length, (stop.step i).Stands
  drives : ∀ i < lane.length, (lane.step i).DrivesLane

theorem Step.Stands.stepReward_le {s : Step α} (h : s.Stands) :
    stepReward defaults s 0 ≤ -defaults.timeCost := by
  obtain ⟨accepted, progress, checkpoints, milestone, failure⟩ := h
  have dense := denseSum_le defaults_wellFormed accepted (Std.le_of_eq progress)
    (Nat.le_of_eq checkpoints)
  have := bounded_le (limit := -defaults.timeCost) defaults_wellFormed
    (by simp only [defaults]; grind) (Std.le_trans dense (by simp only [Number.ofNat]; grind))
  have := (shieldTerm_range (α := α) defaults_wellFormed s.intervened).2
  simp only [stepReward_eq (p := (defaults : Params α)) rfl, milestone, failure, penalty_none,
    bonus, Exact.zero_eq]
  clear dense
  grind

theorem Step.DrivesLane.lt_stepReward {s : Step α} (h : s.DrivesLane) :
    -defaults.timeCost < stepReward defaults s 0 := by
  obtain ⟨outside, progress, energy, conducts, running⟩ := h
  have failure : s.failure = .none := by simp [Step.terminates] at running; exact running.1
  have dense := le_denseSum defaults_wellFormed outside energy
  have shield := (shieldTerm_range (α := α) defaults_wellFormed s.intervened).1
  have bonuses := (bonus_range (α := α) defaults_wellFormed s.milestone .none s.wholeMission).1
  rw [stepReward_eq rfl, failure, penalty_none]
  generalize termsOf defaults s.quantities = terms at *
  generalize shieldTerm (defaults : Params α) s.intervened = cost at *
  generalize bonus (defaults : Params α) s.milestone .none s.wholeMission = gain at *
  clear energy
  rw [bounded_of_knee_le] <;> simp only [defaults] at dense shield ⊢ <;> grind

variable {failing stop lane : Run α} {stopFinal laneFinal : α}

theorem Alternatives.plain_order (h : Alternatives failing stop lane)
    (hstop : worstContinuation ≤ stopFinal) (hlane : stopFinal ≤ laneFinal) :
    plainReturn failing 0 < plainReturn stop stopFinal ∧
      plainReturn stop stopFinal < plainReturn lane laneFinal := by
  obtain ⟨one, positive, same⟩ := h.lengths
  constructor
  · rw [plainReturn, one, Shaping.discountedReturn_succ, Shaping.discountedReturn_zero,
      Lean.Grind.Semiring.mul_zero, Lean.Grind.Semiring.add_zero]
    exact failing_lt_plainReturn h.fails.1 h.fails.2 (fun i hi => (h.stands i hi).2.2.2.2) hstop
  · rw [plainReturn, plainReturn, same]
    exact Shaping.discountedReturn_lt isDiscount.1 positive (fun i hi =>
      Std.lt_of_le_of_lt (h.stands i hi).stepReward_le (h.drives i (same ▸ hi)).lt_stepReward) hlane

/-- Shaping lowers all three returns by the same amount. -/
theorem Alternatives.shaped_order (h : Alternatives failing stop lane) (t : Table α)
    (hstop : worstContinuation ≤ stopFinal) (hlane : stopFinal ≤ laneFinal) :
    shapedReturn t failing 0 < shapedReturn t stop (shapedBootstrap t stop stopFinal) ∧
      shapedReturn t stop (shapedBootstrap t stop stopFinal) <
        shapedReturn t lane (shapedBootstrap t lane laneFinal) := by
  have terminated : failing.episode.Terminated := by
    simp [Shaping.Episode.Terminated, Run.episode, h.lengths.1, Step.terminates, h.fails.2]
  have stops : stop.Truncated := fun i hi => by simp [Step.terminates, (h.stands i hi).2.2.2]
  have failed : shapedReturn t failing 0 =
      plainReturn failing 0 - potential Shaping.defaults t (failing.progress 0) :=
    (shapedReturn_eq ..).trans (Shaping.shaped_return_terminal _ t _ terminated)
  rw [failed, shapedReturn_of_truncated t stops,
    shapedReturn_of_truncated t fun i hi => (h.drives i hi).2.2.2.2, h.sameStart.1, h.sameStart.2]
  simpa only [← Std.not_le, Exact.sub_le_sub_right_iff] using h.plain_order hstop hlane

end Fieldproof.Reward
