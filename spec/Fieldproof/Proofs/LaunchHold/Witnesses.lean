import Fieldproof.Proofs.LaunchHold

/-! # The hypotheses of each theorem about the launch hold can be met -/
namespace Fieldproof.LaunchHold

/-- A vehicle that stands with straight wheels, while its command jumps from lock to lock. -/
private def jumping : Run Float :=
  ⟨0, fun n => ⟨if n % 2 = 0 then 0.2 else -0.2, 1.5, 0.0, 0.0⟩⟩

theorem launch_budget.witness : Witness :=
  .of (launch_budget defaults jumping 60 fun _ _ =>
    show ¬(0.2 : Float) ≤ abs 0.0 by decide +kernel)

theorem launch_rearms.witness : Witness :=
  .of (launch_rearms defaults 50 ⟨0.2, 1.5, 0.0, 0.3⟩ (by decide +kernel) (by decide +kernel))

end Fieldproof.LaunchHold
