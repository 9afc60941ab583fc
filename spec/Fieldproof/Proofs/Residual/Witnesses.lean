import Fieldproof.Proofs.Residual

/-! # The hypotheses of each theorem about the residual law can be met -/
namespace Fieldproof.Residual

theorem compose_zero_gain.witness : Witness :=
  .of (compose_zero_gain defaults (fullActionInBend 0.0) (by decide +kernel))

theorem compose_zero_gain_float.witness : Witness :=
  .of (compose_zero_gain_float (-0.0) (0.0 / 0.0) 1.0 0.05 (by decide +kernel))

theorem compose_deviation.witness : Witness :=
  .of (compose_deviation (0.1 : Rat) 0.55 (-0.8) 0.05 (by decide +kernel))

theorem residualCommand_deviation.witness : Witness :=
  .of (residualCommand_deviation defaults (fullActionInBend (0.55 : Rat)) (by decide +kernel))

theorem residualCommand_sign.witness : Witness :=
  .of (residualCommand_sign defaults (fullActionInBend 1.0) (by decide +kernel) (by decide +kernel))

theorem residualCommand_standstill.witness : Witness :=
  .of (residualCommand_standstill defaults { fullActionInBend 1.0 with measuredSpeed := 0.1 }
    (by decide +kernel) (by decide +kernel))

theorem deviation_mono_gain.witness : Witness :=
  .of (deviation_mono_gain defaults (fullActionInBend 0.5) 1.0 (by decide +kernel)
    (by decide +kernel))

theorem compose_within_interval.witness : Witness :=
  .of (compose_within_interval 0.1 0.55 (-0.8) 0.05 (by decide +kernel) (by decide +kernel))

end Fieldproof.Residual
