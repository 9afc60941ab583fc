import Fieldproof.Reward
import Fieldproof.Proofs.Basic
import Fieldproof.Proofs.Exact

/-! # What the check of the reward's parameters gives, and the limits that follow from them -/
namespace Fieldproof.Reward

section
variable {α : Type} [Number α]

/-- The model's own check accepts the parameters. -/
abbrev WellFormed (p : Params α) : Prop :=
  check p = .ok ()

/-- The default weights in the bounded variant. -/
def boundedDefaults : Params α :=
  { defaults with variant := .bounded }

/-- The floor of the bounded map, less the cost of an intervention. -/
def stepFloor (p : Params α) : α :=
  p.floor - p.shieldCost

/-- The dense sum of a step with the most progress and checkpoints, and no cost but time. -/
def bestDense (p : Params α) : α :=
  p.progressWeight * p.maxProgress + p.checkpointBonus * Number.ofNat p.maxCheckpoints - p.timeCost

/-- The largest bonus of a milestone. -/
def bestBonus (p : Params α) : α :=
  max (max p.entryBonus p.scoutedBonus) p.homeBonus

end

variable {α : Type} [Exact α]

/-- The conditions of `check`, each under the name of its parameter. -/
structure Signs (p : Params α) : Prop where
  progressWeight : 0 ≤ p.progressWeight
  checkpointBonus : 0 ≤ p.checkpointBonus
  timeCost : 0 ≤ p.timeCost
  energyWeight : 0 ≤ p.energyWeight
  groundWeight : 0 ≤ p.groundWeight
  referenceEnergy : 0 < p.referenceEnergy
  cropWeight : 0 ≤ p.cropWeight
  edgeWeight : 0 ≤ p.edgeWeight
  referenceArea : 0 < p.referenceArea
  presenceCost : 0 ≤ p.presenceCost
  trackingWeight : 0 ≤ p.trackingWeight
  vehicleMargin : 0 ≤ p.vehicleMargin
  smoothnessWeight : 0 ≤ p.smoothnessWeight
  safetyWeight : 0 ≤ p.safetyWeight
  safetyDistance : 0 ≤ p.safetyDistance
  safetyRange : 0 < p.safetyRange
  gearCost : 0 ≤ p.gearCost
  knee : p.knee ≤ 0
  floor : p.floor < p.knee
  shieldCost : 0 ≤ p.shieldCost
  maxProgress : 0 ≤ p.maxProgress
  entryBonus : 0 ≤ p.entryBonus
  scoutedBonus : 0 ≤ p.scoutedBonus
  homeBonus : 0 ≤ p.homeBonus

theorem wellFormed_iff {p : Params α} : WellFormed p ↔ Signs p := by
  simp only [WellFormed, check, require_bind_eq_ok, require_eq_ok, nonNegative, nonPositive,
    positive, Exact.isFinite_eq, Bool.true_and, decide_eq_true_eq, Exact.zero_eq]
  constructor <;> intro h
  · constructor <;> simp only [h]
  · cases h
    and_intros <;> assumption

theorem WellFormed.signs {p : Params α} (h : WellFormed p) : Signs p :=
  wellFormed_iff.mp h

theorem defaults_wellFormed : WellFormed (defaults : Params α) := by
  rw [wellFormed_iff]
  constructor <;> simp only [defaults] <;> grind

theorem boundedDefaults_wellFormed : WellFormed (boundedDefaults : Params α) :=
  defaults_wellFormed (α := α)

theorem stepFloor_defaults : stepFloor (defaults : Params α) = -5.5 := by
  simp only [stepFloor, defaults]
  grind

theorem bestDense_defaults : bestDense (defaults : Params α) = 36.75 := by
  simp only [bestDense, defaults, Number.ofNat]
  grind

theorem bestBonus_defaults : bestBonus (defaults : Params α) = 50 := by
  simp only [bestBonus, defaults, max]
  grind

end Fieldproof.Reward
