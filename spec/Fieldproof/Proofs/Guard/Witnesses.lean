import Fieldproof.Proofs.Guard
import Fieldproof.Proofs.Guard.Scene

/-! # The hypotheses of each theorem about the guard can be met -/
namespace Fieldproof.Guard
open Scene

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
