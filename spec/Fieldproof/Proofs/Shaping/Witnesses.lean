import Fieldproof.Proofs.Shaping

/-! # The hypotheses of the shaping theorems can be met -/
namespace Fieldproof.Shaping

/-- Three points of the lane, and a ditch beside it. -/
inductive Place
  | start
  | middle
  | home
  | ditch

/-- The two ways to drive. -/
inductive Pace
  | slow
  | fast

/-- Driving slowly may slip back to the start, and driving fast may end in the ditch. -/
def slipperyLane : World Rat Place Pace where
  states := [.start, .middle, .home, .ditch]
  actions := [.slow, .fast]
  allStates s := by cases s <;> simp
  allActions a := by cases a <;> simp
  terminal s := s matches .home | .ditch
  next s a :=
    let ahead : Place := if s matches .start then .middle else .home
    match a with
    | .slow => ⟨[(ahead, 0.5), (.start, 0.5)], by simp; decide +kernel, by simp; decide +kernel⟩
    | .fast => ⟨[(ahead, 0.9), (.ditch, 0.1)], by simp; decide +kernel, by simp; decide +kernel⟩

/-- The arc length of a place. -/
def Place.position : Place → Rat
  | .start => 0
  | .middle | .ditch => 40
  | .home => 80

/-- The reward for arriving at a place. -/
def Place.reward : Place → Rat
  | .start | .middle => -0.25
  | .home => 50
  | .ditch => -1200

/-- The slippery lane, with the position as its progress. -/
def slipperyTask : Process Rat Place Pace :=
  { slipperyLane with reward := fun _ _ next => next.reward, progress := Place.position }

/-- Either pace, with equal chances. -/
def eitherPace : Distribution Rat Pace :=
  ⟨[(.slow, 0.5), (.fast, 0.5)], by decide +kernel, by decide +kernel⟩

/-- The values are the expected ones: driving fast from the middle earns 0.9 × 50 − 0.1 × 1200. -/
example : value 0.995 slipperyTask (.fixed fun _ => .fast) .middle = -75 := by
  have solves : IsValue 0.995 slipperyTask (.fixed fun _ => .fast) fun
      | .start => -187.3875
      | .middle => -75
      | .home | .ditch => 0 := fun s => by cases s <;> decide +kernel
  rw [solves.value_eq (by decide +kernel)]

theorem shaped_return_telescope.witness : Witness :=
  .of (shaped_return_telescope defaults laneTable (tenSteps 0.45 0.4) (by decide +kernel))

theorem shaped_return_terminal.witness : Witness :=
  .of (shaped_return_terminal defaults laneTable (tenSteps 0.45 8).asTerminated (by decide +kernel))

theorem shaped_boot_return.witness : Witness :=
  .of (shaped_boot_return defaults laneTable (tenSteps 0.45 0.4) (by decide +kernel) 90)

theorem shaped_boot_return_critic_error.witness : Witness :=
  .of (shaped_boot_return_critic_error defaults laneTable (tenSteps 0.45 0.4) (by decide +kernel)
    90 2)

theorem value_shape.witness : Witness :=
  .of (value_shape defaults_wellFormed laneTable slipperyTask (fun _ => eitherPace) .start)

theorem isOptimal_shape.witness : Witness :=
  .of (isOptimal_shape defaults_wellFormed laneTable slipperyTask (.fixed fun _ => .slow))

theorem optQ_shape.witness : Witness :=
  .of (optQ_shape defaults_wellFormed laneTable slipperyTask .middle .fast)

theorem advantage_shape.witness : Witness :=
  .of (advantage_shape defaults_wellFormed laneTable slipperyTask (fun _ => eitherPace) .middle
    .slow)

theorem objective_shape_le_iff.witness : Witness :=
  .of (objective_shape_le_iff defaults_wellFormed laneTable slipperyTask (.certain .start)
    (fun _ => eitherPace) (.fixed fun _ => .slow))

theorem augmented_isOptimal_shape.witness : Witness :=
  .of (augmented_isOptimal_shape defaults_wellFormed laneTable slipperyLane Place.position
    (fun _ _ next => next.now.reward) (.fixed fun _ => .slow))

theorem shapingStep_eq_aug.witness : Witness :=
  .of (shapingStep_eq_aug defaults laneTable slipperyLane Place.position
    (fun _ _ next => next.now.reward) ⟨.start, .middle⟩ .middle rfl)

theorem costToGoOfSteps_wellFormed.witness : Witness :=
  .of (costToGoOfSteps_wellFormed (α := Rat) defaults_wellFormed [0, 40, 40, 80] [10, 0, 12.5]
    (by decide +kernel))

theorem costToGo_wellFormed.witness : Witness :=
  .of (costToGo_wellFormed (α := Rat) defaults_wellFormed [0, 40, 80] [4, 4, 4] [200, 100, 0]
    (by decide +kernel))

theorem remaining_isCostToGo.witness : Witness :=
  .of (remaining_isCostToGo laneTable laneTable_wellFormed)

theorem shaping_eq_step.witness : Witness :=
  .of (shaping_eq_step defaults ⟨[0, 4], [10, 0]⟩ 0 4 5.5 false (by decide +kernel))

end Fieldproof.Shaping
