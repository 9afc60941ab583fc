import Fieldproof.Proofs.Chain
import Fieldproof.Proofs.Chain.Examples

/-! # The hypotheses of each theorem about the whole control step can be met -/
namespace Fieldproof.Chain

private theorem accepted : WellFormed (defaults : Params Float) := by decide +kernel

/-- From its second step on, the vehicle has a scan that is 9 s old. -/
private def goingStale : Run where
  start := cruisingStart
  input
    | 0 => cruising 0.0 0.0 4.0
    | _ + 1 => { cruising 0.1 0.4 4.0 with scanAge := 9.0 }

/-- The brakes have been found weak, and the vehicle still moves. -/
private def weakBrakes : Run where
  start := { cruisingStart with monitor.breach := some .brakes }
  input
    | 0 => cruising 0.0 0.0 4.0
    | _ + 1 => cruising 0.1 0.4 3.9

theorem chain_within_limits.witness : Witness :=
  .of (chain_within_limits defaults cruisingStart (cruising 0.0 0.0 4.0) accepted)

theorem chain_never_faster.witness : Witness :=
  .of (chain_never_faster defaults cruisingStart (cruising 0.0 0.0 4.0) accepted)

theorem chain_stop_of_unusable.witness : Witness :=
  .of (chain_stop_of_unusable defaults cruisingStart { cruising 0.0 0.0 4.0 with scanAge := 9.0 }
    accepted (.stale (by decide +kernel)))

theorem chain_holds_last_stop.witness : Witness :=
  .of (chain_holds_last_stop defaults accepted goingStale 0 1 (by decide) fun l _ _ => by
    obtain rfl : l = 1 := by omega
    exact (Unusable.stale (by decide +kernel)).not_accepts accepted.stages.2)

theorem chain_breach_stops.witness : Witness :=
  .of (chain_breach_stops defaults weakBrakes 0 1 (by decide) (by decide +kernel) fun l _ _ => by
    obtain rfl : l = 1 := by omega
    decide +kernel)

end Fieldproof.Chain
