import Fieldproof.Proofs.Gear

/-! # The hypotheses of each theorem about the gear logic can be met -/
namespace Fieldproof.Gear

/-- A vehicle that is asked to back up, and rolls on for five steps before it stands. -/
private def backingUp : Run Float where
  start := ⟨.forward, 0⟩
  speed _ := -1.0
  measuredSpeed n := if n < 5 then 0.5 else 0.05

theorem gear_band_keeps.witness : Witness :=
  .of (gear_band_keeps defaults ⟨.forward, 0⟩ (-0.2) 0.0 (by decide +kernel))

theorem gear_no_dither.witness : Witness :=
  .of (gear_no_dither defaults backingUp 5 15 (by decide +kernel) (by decide +kernel))

theorem gear_liveness.witness : Witness :=
  .of (gear_liveness defaults (by decide +kernel) backingUp .reverse 5 16
    (fun _ => show (-1.0 : Float) < -0.2 by decide +kernel) (by decide) (by decide +kernel)
    (by decide +kernel))

end Fieldproof.Gear
