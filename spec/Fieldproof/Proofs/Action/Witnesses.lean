import Fieldproof.Proofs.Action

/-! # The hypotheses of each theorem about the action limits can be met -/
namespace Fieldproof.Action
open Shield (defaults)

private theorem accepted : Shield.WellFormed (defaults : Shield.Params Float) := by decide +kernel

theorem toCommand_bounds.witness : Witness :=
  .of (toCommand_bounds defaults accepted ⟨1.5, -0.5⟩)

theorem toCommand_order.witness : Witness :=
  .of (toCommand_order defaults accepted ⟨-0.5, -0.1⟩ ⟨0.25, 0.1⟩)

theorem toCommand_toAction.witness : Witness :=
  .of (toCommand_toAction (α := Rat) defaults ⟨0.05, -1⟩ (by decide +kernel))

theorem clip_bounds.witness : Witness :=
  .of (clip_bounds defaults accepted ⟨0.3, 7.0⟩)

theorem clip_order.witness : Witness :=
  .of (clip_order defaults accepted ⟨0.1, -2.0⟩ ⟨0.3, 7.0⟩)

theorem clip_changes_nothing.witness : Witness :=
  .of (clip_changes_nothing defaults accepted Shield.cruising ⟨0.5, 0.5⟩)

end Fieldproof.Action
