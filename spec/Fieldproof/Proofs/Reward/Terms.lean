import Fieldproof.Proofs.Reward.Params

/-! # The signs and the sizes of the dense terms -/
namespace Fieldproof.Reward
open Lean.Grind
open Exact (add_nonneg add_nonpos div_nonpos square_nonneg abs_nonneg le_max count_nonneg)

variable {α : Type} [Exact α] {p : Params α} {q : Quantities α}

/-- The model's guards accept the step. No energy or area is negative, and in the residual variant
the progress and the checkpoints are within the limits of one step. -/
abbrev Accepted (p : Params α) (q : Quantities α) : Prop :=
  (denseTerms p q).isOk = true

/-- The progress and the checkpoints are within the limits of one step: 14 m and 4 by default. In
the residual variant this holds for each accepted step, since the guards refuse the others. -/
abbrev WithinStepLimits (p : Params α) (q : Quantities α) : Prop :=
  p.variant = .residual ∨ q.progress ≤ p.maxProgress ∧ q.checkpoints ≤ p.maxCheckpoints

/-- The step uses at most `k` times the reference energy. -/
abbrev WithinEnergy (p : Params α) (k : α) (q : Quantities α) : Prop :=
  q.fuelEnergy + p.groundWeight * q.groundEnergy ≤ k * p.referenceEnergy

/-- The terms for crushed crop, tracking, smoothness, safety and gear changes, added up. -/
def conduct (t : Terms α) : α :=
  t.crop + t.tracking + t.smoothness + t.safety + t.gear

/-- The step `crop` is in crop, where the step `lane` is not, and the guards accept it. The lane
step uses at most `k` times the reference energy, which costs less than being in crop. -/
abbrev CropAgainstLane (p : Params α) (k : α) (crop lane : Quantities α) : Prop :=
  crop.inCrop = true ∧ lane.inCrop = false ∧ Accepted p crop ∧ WithinEnergy p k lane ∧
    p.energyWeight * k < p.presenceCost

theorem denseSum_eq (t : Terms α) :
    denseSum t = t.progress + t.coverage + t.time + (t.energy + t.presence) + conduct t := by
  simp only [denseSum, conduct, Exact.zero_eq]
  grind

theorem Accepted.guards (h : Accepted p q) :
    (0 ≤ q.fuelEnergy ∧ 0 ≤ q.groundEnergy) ∧ (0 ≤ q.cropArea ∧ 0 ≤ q.edgeArea) ∧
      (p.variant = .residual → q.progress ≤ p.maxProgress ∧ q.checkpoints ≤ p.maxCheckpoints) := by
  cases accepted : denseTerms p q with
  | error _ => rw [Accepted, accepted] at h; cases h
  | ok _ =>
    simp only [denseTerms, require_bind_eq_ok] at accepted
    obtain ⟨-, -, energy, area, progress, checkpoints, -⟩ := accepted
    exact ⟨by simpa using energy, by simpa using area,
      fun h => ⟨by simpa [h] using progress, by simpa [h] using checkpoints⟩⟩

theorem cost_nonpos {weight amount : α} (hw : 0 ≤ weight) (ha : 0 ≤ amount) :
    -weight * amount ≤ 0 :=
  OrderedRing.mul_nonpos_of_nonpos_of_nonneg (by grind) ha

theorem energy_nonpos (hp : WellFormed p) (h : Accepted p q) : (termsOf p q).energy ≤ 0 :=
  have ⟨fuel, ground⟩ := h.guards.1
  div_nonpos (cost_nonpos hp.signs.energyWeight
    (add_nonneg fuel (Exact.mul_nonneg hp.signs.groundWeight ground))) hp.signs.referenceEnergy

theorem WithinEnergy.le_energy (hp : WellFormed p) {k : α} (h : WithinEnergy p k q) :
    -(p.energyWeight * k) ≤ (termsOf p q).energy := by
  refine (Exact.le_div_iff hp.signs.referenceEnergy).mpr ?_
  have := Exact.mul_le_mul_left h hp.signs.energyWeight
  clear h
  grind

theorem presence_nonpos (hp : WellFormed p) : (termsOf p q).presence ≤ 0 := by
  have := hp.signs.presenceCost
  simp only [termsOf, Exact.zero_eq]
  grind

theorem conduct_nonpos (hp : WellFormed p) (h : Accepted p q) : conduct (termsOf p q) ≤ 0 := by
  have s := hp.signs
  have ⟨crop, edge⟩ := h.guards.2.1
  refine add_nonpos (add_nonpos (add_nonpos (add_nonpos ?crop ?tracking) ?smoothness) ?safety) ?gear
  case crop =>
    exact div_nonpos (OrderedAdd.neg_le_iff.mp <| by
      rw [AddCommGroup.neg_zero]
      exact add_nonneg (Exact.mul_nonneg s.cropWeight crop) (Exact.mul_nonneg s.edgeWeight edge))
      s.referenceArea
  case tracking => exact cost_nonpos s.trackingWeight (square_nonneg _)
  case smoothness =>
    exact cost_nonpos s.smoothnessWeight (add_nonneg (square_nonneg _) (square_nonneg _))
  case safety =>
    exact OrderedRing.mul_nonpos_of_nonpos_of_nonneg (cost_nonpos s.safetyWeight (abs_nonneg _))
      (le_max (.inl (Std.le_refl _)))
  case gear => exact cost_nonpos s.gearCost (count_nonneg _)

theorem coverage_range (hp : WellFormed p) :
    0 ≤ (termsOf p q).coverage ∧
      (termsOf p q).coverage ≤ p.checkpointBonus * Number.ofNat q.checkpoints := by
  have := Exact.mul_nonneg hp.signs.checkpointBonus (count_nonneg q.checkpoints)
  simp only [termsOf, Exact.zero_eq]
  split
  · exact ⟨this, Std.le_refl _⟩
  · exact ⟨Std.le_refl _, this⟩

/-- Only progress and checkpoints add to the dense sum. -/
theorem denseSum_le (hp : WellFormed p) (h : Accepted p q) {progress : α} {checkpoints : Nat}
    (hprogress : q.progress ≤ progress) (hcheckpoints : q.checkpoints ≤ checkpoints) :
    denseSum (termsOf p q) ≤
      p.progressWeight * progress + p.checkpointBonus * Number.ofNat checkpoints - p.timeCost := by
  have : (termsOf p q).progress ≤ p.progressWeight * progress :=
    Exact.mul_le_mul_left hprogress hp.signs.progressWeight
  have : (termsOf p q).coverage ≤ p.checkpointBonus * Number.ofNat checkpoints :=
    Std.le_trans (coverage_range hp).2 (Exact.mul_le_mul_left
      (OrderedRing.natCast_le_natCast_of_le _ _ hcheckpoints) hp.signs.checkpointBonus)
  have : (termsOf p q).time = -p.timeCost := rfl
  have := add_nonpos (add_nonpos (energy_nonpos hp h) (presence_nonpos (q := q) hp))
    (conduct_nonpos hp h)
  rw [denseSum_eq]
  generalize (Number.ofNat checkpoints : α) = count at *
  grind

theorem denseSum_le_bestDense (hp : WellFormed p) (limits : WithinStepLimits p q)
    (h : Accepted p q) : denseSum (termsOf p q) ≤ bestDense p :=
  have ⟨progress, checkpoints⟩ := limits.elim h.guards.2.2 id
  denseSum_le hp h progress checkpoints

theorem le_denseSum (hp : WellFormed p) {k : α} (outside : q.inCrop = false)
    (h : WithinEnergy p k q) :
    p.progressWeight * q.progress - p.timeCost - p.energyWeight * k + conduct (termsOf p q) ≤
      denseSum (termsOf p q) := by
  have : (termsOf p q).progress = p.progressWeight * q.progress := rfl
  have : (termsOf p q).time = -p.timeCost := rfl
  have : (termsOf p q).presence = 0 := if_neg (by simp [outside])
  have := (coverage_range (q := q) hp).1
  have := h.le_energy hp
  rw [denseSum_eq]
  clear h
  grind

variable {k : α} {crop lane : Quantities α}

theorem CropAgainstLane.energy_presence_lt (hp : WellFormed p) (h : CropAgainstLane p k crop lane) :
    (termsOf p crop).energy + (termsOf p crop).presence <
      (termsOf p lane).energy + (termsOf p lane).presence := by
  obtain ⟨inside, outside, accepted, energy, weights⟩ := h
  have : (termsOf p crop).presence = -p.presenceCost := if_pos inside
  have : (termsOf p lane).presence = 0 := if_neg (by simp [outside])
  have := energy_nonpos hp accepted
  have := energy.le_energy hp
  clear energy
  grind

theorem CropAgainstLane.denseSum_lt (hp : WellFormed p) (h : CropAgainstLane p k crop lane)
    (progress : crop.progress ≤ lane.progress)
    (noWorse : conduct (termsOf p crop) ≤ conduct (termsOf p lane)) :
    denseSum (termsOf p crop) < denseSum (termsOf p lane) := by
  have : (termsOf p crop).progress ≤ (termsOf p lane).progress :=
    Exact.mul_le_mul_left progress hp.signs.progressWeight
  have : (termsOf p crop).coverage = 0 := if_neg (by simp [h.1])
  have : (termsOf p crop).time = (termsOf p lane).time := rfl
  have := (coverage_range (q := lane) hp).1
  have := h.energy_presence_lt hp
  rw [denseSum_eq, denseSum_eq]
  clear h
  grind

end Fieldproof.Reward
