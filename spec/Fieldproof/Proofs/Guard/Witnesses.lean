import Fieldproof.Proofs.Guard
import Fieldproof.Proofs.Guard.Scene

/-! # The hypotheses of each theorem about the guard can be met -/
namespace Fieldproof.Guard
open Scene

private theorem accepted : WellFormed (defaults : Params Float) := by decide +kernel

/-- What the guard is told at a speed, with 30 m clear. -/
private def onOpenGround (speed : Float) : Input Float :=
  Chain.guardInput (Chain.cruising 0.0 0.0 speed) none

private theorem cruises : Accepts defaults ⟨0.0, false⟩ (onOpenGround 4.0) ⟨0.0, 4.0⟩ := by
  decide +kernel

theorem guard_passes_when_clear.witness : Witness :=
  .of (guard_passes_when_clear _ _ _ _ (accepts_iff.mp cruises).1 (accepts_iff.mp cruises).2.1
    (accepts_iff.mp cruises).2.2.1 (accepts_iff.mp cruises).2.2.2.1
    (accepts_iff.mp cruises).2.2.2.2)

private theorem far : launchClearance defaults ≤ 30.0 :=
  Double.le_trans defaultsDrive.1 (show (15.0 : Float) ≤ 30.0 by decide +kernel)

theorem guard_lets_move.witness : Witness :=
  .of (guard_lets_move defaults accepted ⟨0.0, false⟩ (onOpenGround 0.0)
    ⟨rfl, by decide +kernel, rfl, Nat.le_refl _⟩ ⟨⟨far, rfl⟩, far, rfl, rfl⟩ 0.05
    (by decide +kernel))

/-- The second command of the scene, and the stop that follows it. -/
theorem stop_region_covers.witness : Witness :=
  .of (stop_region_covers defaults (Chain.guardInput (input 1) none) ⟨0.0, 2.0⟩
    ⟨soundParams.guard, by decide +kernel, by decide +kernel, by decide +kernel⟩ truth inForce
    ⟨1, 1, 1⟩ 3 moves (arrives 1) (measures 1 (by decide))
    (fun | 1, _, _ | 2, _, _ => by decide +kernel) 1 3 (by decide) (by decide) _ (covers 3))

theorem never_hits_standing.witness : Witness :=
  .of (never_hits_standing Chain.defaults run drive soundParams withinContract startsFree post
    scansShow 3 (by decide) _ post_is_thing)

theorem never_enters_forbidden.witness : Witness :=
  .of (never_enters_forbidden Chain.defaults run drive soundParams withinContract startsFree _ pond
    mapShows starts_dry 3 (by decide) _ (covers 3))

theorem contact_only_at_creep.witness : Witness :=
  .of (contact_only_at_creep Chain.defaults run drive soundParams withinContract startsFree rfl
    person noticed 13 (by decide) contact)

end Fieldproof.Guard
