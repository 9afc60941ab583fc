import Bridge.Scalar
import Fieldproof.Reward

namespace Bridge.Reward
open Fieldproof.Reward

variable {α : Type} [Scalar α]

@[inline] instance : Get Variant := ⟨Variant.ofNat <$> next Nat⟩
@[inline] instance : Get Milestone := ⟨Milestone.ofNat <$> next Nat⟩
@[inline] instance : Get Failure := ⟨Failure.ofNat <$> next Nat⟩

instance : Defaults (Params α) := ⟨defaults⟩
instance : Get (Params α) := ⟨call (Params.mk (α := α))⟩
instance : Put (Params α) where
  put p := put (p.variant.ctorIdx, p.progressWeight, p.checkpointBonus, p.timeCost, p.energyWeight,
    p.groundWeight, p.referenceEnergy, p.cropWeight, p.edgeWeight, p.referenceArea, p.presenceCost,
    p.trackingWeight, p.vehicleMargin, p.smoothnessWeight, p.safetyWeight, p.safetyDistance,
    p.safetyRange, p.gearCost, p.knee, p.floor, p.shieldCost, p.maxProgress, p.maxCheckpoints,
    p.entryBonus, p.scoutedBonus, p.homeBonus)
@[inline] instance : Get (Quantities α) := ⟨call (Quantities.mk (α := α))⟩
@[inline] instance : Get (Terms α) := ⟨call (Terms.mk (α := α))⟩
@[inline] instance : Put (Terms α) where
  put t := put (t.progress, t.coverage, t.time, t.energy, t.crop, t.presence, t.tracking,
    t.smoothness, t.safety, t.gear)
@[inline] instance : Put (Margins α) := ⟨fun m => put (m.sameStep, m.anyStep)⟩

def entries : List Entry := [
  entry "reward_params" fun α _ => checkParams (check (α := α)),
  entry "dense_terms" fun α _ => withParams (denseTerms (α := α)),
  entry "bound" fun α _ => withParams fun p (dense : α) => (bounded p dense, bound p dense),
  entry "events" fun α _ => withParams (eventReward (α := α)),
  entry "reward" fun α _ => withParams (reward (α := α)),
  entry "failure_margins" fun α _ => withParams fun p (discount : α) => do
    let shaping := { Fieldproof.Shaping.defaults with discount }
    Fieldproof.Shaping.check shaping
    checkFailures p shaping]

end Bridge.Reward
