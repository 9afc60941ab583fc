import Fieldproof.Proofs.Chain.Examples
import Fieldproof.Proofs.Guard.Launch.Room

/-! # The default vehicle sets off and cruises -/
namespace Fieldproof.Guard

/-- The default vehicle needs at most 15 m to set off. With 30 m clear, at 4 m/s and asked for
4 m/s, it gets that speed from the whole control step. -/
def DefaultsDrive : Prop :=
  launchClearance (defaults : Params Float) ≤ 15.0 ∧
    (Chain.step Chain.defaults Chain.cruisingStart (Chain.cruising 0.0 0.0 4.0)).command.speed = 4.0

theorem defaultsDrive : DefaultsDrive := by
  constructor <;> decide +kernel

end Fieldproof.Guard
