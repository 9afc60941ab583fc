import Fieldproof.Proofs.Basic
import Fieldproof.Proofs.Chunk

/-! # The hypotheses of each theorem about chunks can be met -/
namespace Fieldproof.Chunk
open Shield (defaults)

/-- A drift to the left in a bend, with an obstacle some way after its end. -/
private def drift (free : Float) : Input Float where
  vehicle := ⟨5.0, 0.0, 0.0, 2.0, false, 90.0, 1.5⟩
  stations := #[⟨5.0, 0.0, 2.0⟩, ⟨7.0, 0.2, 2.0⟩]
  ground := #[⟨0.0, 0.1, 3.0, 3.0, 3.0, free + 2.0⟩, ⟨0.0, 0.1, 3.0, 3.0, 3.0, free⟩]

private theorem accepted : firstBreach defaults (drift 10.0) = none :=
  Option.isNone_iff_eq_none.mp (by decide +kernel)

private theorem refused : (firstBreach defaults (drift 4.0)).isSome = true := by decide +kernel

theorem chunk_refusal_is_first.witness : Witness :=
  .of (chunk_refusal_is_first defaults (drift 4.0) _ (Option.some_get refused).symm)

theorem chunk_refusal_breaks_limit.witness : Witness :=
  .of (chunk_refusal_breaks_limit defaults (drift 4.0) _ (Option.some_get refused).symm)

theorem chunk_no_nan.witness : Witness :=
  .of (chunk_no_nan defaults (drift 10.0) accepted)

theorem chunk_inside_fence.witness : Witness :=
  .of (chunk_inside_fence defaults (drift 10.0) 1 accepted (by decide))

theorem chunk_curvature_is_cautious.witness : Witness :=
  .of (chunk_curvature_is_cautious (0.1 : Rat) 2 0.6 0.05 1 (by decide +kernel) (by decide +kernel)
    (by decide +kernel))

end Fieldproof.Chunk
