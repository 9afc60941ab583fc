import Fieldproof.Proofs.Reward

/-! # The hypotheses of the reward's theorems can be met -/
namespace Fieldproof.Reward
open Shaping (laneTable laneTable_wellFormed)

/-- A step through standing crop that passes a checkpoint and uses less fuel than the lane. -/
def throughCrop : Quantities Rat :=
  { onLane with inCrop := true, checkpoints := 1, fuelEnergy := 2000, cropArea := 0.636 }

/-- A step at a standstill, with the engine idling. -/
def idling : Quantities Rat :=
  { onLane with progress := 0, speed := 0, fuelEnergy := 538 }

/-- A step at both limits that completes a field and gets stuck. -/
def bestFailure : Step Rat where
  quantities := { onLane with progress := 14, checkpoints := 4, fuelEnergy := 0 }
  milestone := .fieldScouted
  failure := .stuck

/-- The same step, `length` times, from the start of the lane. -/
def repeated (s : Step Rat) (length : Nat) : Run Rat :=
  ⟨length, fun _ => s, fun i => s.quantities.progress * i⟩

theorem bounded_strictMono.witness : Witness :=
  .of (bounded_strictMono (α := Rat) defaults_wellFormed)

theorem residualReward_eq.witness : Witness :=
  .of (residualReward_eq (p := defaults) rfl (termsOf defaults throughCrop) 10 true 1.1)

theorem penaltyOutside_gt.witness : Witness :=
  .of (penaltyOutside_gt (α := Rat) defaults_wellFormed (-29) true)

theorem dense_le_of_limits.witness : Witness :=
  .of (dense_le_of_limits boundedDefaults_wellFormed bestFailure.quantities (by decide +kernel)
    (by decide +kernel))

theorem spec_reward_bound.witness : Witness :=
  .of (spec_reward_bound laneTable_wellFormed bestFailure (by decide +kernel) 10 24
    (by decide +kernel))

theorem presence_term_fix.witness : Witness :=
  .of (presence_term_fix defaults_wellFormed 1.2 throughCrop onLane (by decide +kernel))

theorem spec_crop_never_pays.witness : Witness :=
  .of (spec_crop_never_pays defaults_wellFormed 3.3 throughCrop onLane (by decide +kernel)
    (by decide +kernel) (by decide +kernel) 0 false 1.1)

theorem failure_never_pays.witness : Witness :=
  .of (failure_never_pays boundedDefaults_wellFormed rfl (γ := 0.99) (by decide +kernel) (-500)
    (by decide +kernel) (fun _ => termsOf boundedDefaults throughCrop) (fun _ => 0) 20
    (by decide +kernel) (-500) (by decide +kernel))

theorem failure_never_pays_v2.witness : Witness :=
  .of (failure_never_pays_v2 .stuck nofun (fun _ => termsOf boundedDefaults throughCrop)
    (fun _ => 0) 20 (by decide +kernel) (-1000) (by decide +kernel))

theorem spec_failure_inequalities.witness : Witness :=
  .of (spec_failure_inequalities .stuck nofun)

theorem spec_failure_event_never_pays.witness : Witness :=
  .of (spec_failure_event_never_pays bestFailure nofun (repeated { quantities := offLane 8 } 20)
    (by decide +kernel) (-1205.5) (by decide +kernel))

theorem spec_failure_cross_step.witness : Witness :=
  .of (spec_failure_cross_step bestFailure (by decide +kernel) nofun
    (repeated { quantities := offLane 8, intervened := true } 20) (by decide +kernel) (-1100)
    (by decide +kernel))

/-- A shorter horizon, which leaves room for a larger bonus and a lower floor. -/
private theorem othersChecked :
    FailuresChecked (α := Rat) { defaults with scoutedBonus := 200, floor := -8 }
      { Shaping.defaults with discount := 0.99 } := by
  decide +kernel

theorem checked_failure_never_pays.witness : Witness :=
  .of (checked_failure_never_pays othersChecked bestFailure nofun
    (repeated { quantities := offLane 8 } 20) (by decide +kernel) (-1208.5) (by decide +kernel))

theorem checked_failure_cross_step.witness : Witness :=
  .of (checked_failure_cross_step othersChecked bestFailure (by decide +kernel) nofun
    (repeated { quantities := offLane 8 } 20) (by decide +kernel) (-850) (by decide +kernel))

theorem checked_failure_shaped.witness : Witness :=
  .of (checked_failure_shaped othersChecked laneTable bestFailure (by decide +kernel) nofun 44
    (repeated { quantities := idling } 5) (by decide +kernel) (-850) (by decide +kernel))

theorem spec_attractor_order.witness : Witness :=
  .of (spec_attractor_order laneTable (repeated bestFailure 1) (repeated { quantities := idling } 5)
    (repeated { quantities := onLane } 5) (by constructor <;> decide +kernel) (-62) 90
    (by decide +kernel) (by decide +kernel))

theorem spec_potential_bounds.witness : Witness :=
  .of (spec_potential_bounds Shaping.defaults_wellFormed laneTable_wellFormed 30)

theorem spec_truncation.witness : Witness :=
  .of (spec_truncation laneTable (repeated { quantities := onLane } 20) (by decide +kernel) 90)

theorem spec_shaped_step_difference.witness : Witness :=
  .of (spec_shaped_step_difference (p := defaults) rfl Shaping.defaults laneTable
    { quantities := onLane } { quantities := idling } 30 30.4)

theorem spec_failure_step_shaped.witness : Witness :=
  .of (spec_failure_step_shaped laneTable .stuck nofun .none true 30 30.4)

end Fieldproof.Reward
