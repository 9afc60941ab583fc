import Fieldproof.Proofs.CommandPath
import Fieldproof.Proofs.Shield.Examples

/-! # The hypotheses of each theorem about the command path can be met -/
namespace Fieldproof.CommandPath

/-- A vehicle at 4 m/s, with one command on its way. -/
private def driving : State Float :=
  ⟨[⟨6, ⟨0.05, 4.0⟩⟩], ⟨0.0, 4.0⟩, 11⟩

private def stop : Stamped Float :=
  ⟨18, ⟨0.05, zero⟩⟩

private theorem orderly : Orderly driving.queue := by decide

theorem queue_bounded.witness : Witness :=
  .of (queue_bounded driving (resend ⟨0.1, 3.0⟩ 18) orderly)

theorem applied_in_order.witness : Witness :=
  .of (applied_in_order driving [stop] orderly 3 (by decide))

theorem no_stretched_gaps.witness : Witness :=
  .of (no_stretched_gaps driving [stop] orderly ⟨6, ⟨0.05, 4.0⟩⟩ stop (.head _) (.tail _ (.head _)))

theorem carryOver_on_time.witness : Witness :=
  .of (carryOver_on_time driving [{ stop with due := 66 }] orderly { stop with due := 66 }
    (.tail _ (.head _)) (by decide))

theorem watchdog_no_timeout.witness : Witness :=
  .of (watchdog_no_timeout driving orderly ⟨0.1, 3.0⟩ ⟨0.1, 2.9⟩ 18 30 4 (by decide) (by decide))

theorem watchdog_disengages.witness : Witness :=
  .of (watchdog_disengages driving [] orderly ⟨6, ⟨0.05, 4.0⟩⟩ 2 rfl (by decide) (by decide))

theorem stop_reaches_ulc.witness : Witness :=
  .of (stop_reaches_ulc Shield.defaults (by decide +kernel)
    { Shield.cruising with obstacleDistance := 1.0 } (by decide +kernel) Gear.defaults ⟨.forward, 0⟩
    4.0)

theorem stop_applied_while_engaged.witness : Witness :=
  .of (stop_applied_while_engaged driving [stop] orderly stop 4 rfl rfl (by decide))

end Fieldproof.CommandPath
