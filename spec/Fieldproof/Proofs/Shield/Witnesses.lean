import Fieldproof.Proofs.Shield

/-! # The hypotheses of each theorem about the shield can be met -/
namespace Fieldproof.Shield

private theorem accepted : WellFormed (defaults : Params Float) := by decide +kernel
private theorem acceptedExactly : WellFormed (defaults : Params Rat) := by decide +kernel

private instance (x : Rat) : Decidable (ExactRoot x) := inferInstanceAs (Decidable (_ ∧ _))

/-- Too fast, beyond the left fence, and steering further out towards an obstacle. -/
private def straying : Input Float :=
  { cruising with curvature := 0.3, speed := 7.0, crossTrack := 2.5, obstacleDistance := 10.0 }

private theorem strayingUsable : Usable straying := by decide +kernel
private theorem cruisingUsable : Usable (cruising : Input Float) := by decide +kernel

/-- A bend and an obstacle whose caps, 3 and 2 m/s, have rational roots. -/
private def cornering : Input Rat :=
  { cruising with curvature := 1 / 6, baseSpeed := 1, obstacleDistance := 5 }

theorem shield_actuator.witness : Witness :=
  .of (shield_actuator defaults straying accepted)

theorem limited_shield.witness : Witness :=
  .of (limited_shield defaults straying accepted)

theorem shield_stop_of_not_finite.witness : Witness :=
  .of (shield_stop_of_not_finite defaults { cruising with crossTrack := notANumber }
    (by decide +kernel))

theorem shield_stop_of_nan_obstacle.witness : Witness :=
  .of (shield_stop_of_nan_obstacle defaults { cruising with obstacleDistance := notANumber }
    (by decide +kernel))

theorem shield_nan_proposal.witness : Witness :=
  .of (shield_nan_proposal defaults { cruising with curvature := notANumber, speed := notANumber }
    (by decide +kernel))

theorem shield_inf_proposal.witness : Witness :=
  .of (shield_inf_proposal defaults { cruising with curvature := -1.0 / 0.0, speed := 1.0 / 0.0 }
    (by decide +kernel))

theorem shield_geofence_forward.witness : Witness :=
  .of (shield_geofence_forward defaults straying accepted (by decide +kernel))

theorem shield_geofence_backward.witness : Witness :=
  .of (shield_geofence_backward defaults { straying with direction := -1.0, baseSpeed := -1.0 }
    accepted (by decide +kernel))

theorem shield_geofence_speed.witness : Witness :=
  .of (shield_geofence_speed defaults straying accepted (by decide +kernel) (by decide +kernel))

theorem shield_corner.witness : Witness :=
  .of (shield_corner defaults straying accepted strayingUsable)

theorem shield_obstacle.witness : Witness :=
  .of (shield_obstacle defaults straying accepted (by decide +kernel))

theorem shield_speed_between.witness : Witness :=
  .of (shield_speed_between defaults straying accepted (by decide +kernel))

theorem shield_abs_speed_le.witness : Witness :=
  .of (shield_abs_speed_le defaults straying accepted (by decide +kernel))

theorem shield_satisfies.witness : Witness :=
  .of (shield_satisfies defaults straying accepted strayingUsable)

theorem stop_satisfies.witness : Witness :=
  .of (stop_satisfies defaults straying accepted (by decide +kernel) (by decide +kernel))

theorem shield_least_restrictive.witness : Witness :=
  .of (shield_least_restrictive defaults cruising accepted cruisingUsable (by decide +kernel))

theorem shield_idempotent.witness : Witness :=
  .of (shield_idempotent defaults straying accepted)

theorem shield_base.witness : Witness :=
  .of (shield_base defaults cruising accepted cruisingUsable rfl rfl)

theorem shield_base_fixed.witness : Witness :=
  .of (shield_base_fixed defaults cruising accepted cruisingUsable (by decide +kernel))

theorem shield_intervened_iff_violated.witness : Witness :=
  .of (shield_intervened_iff_violated defaults straying accepted strayingUsable)

theorem shield_curvature_eq.witness : Witness :=
  .of (shield_curvature_eq defaults straying (by decide +kernel))

theorem shield_speed_order_free.witness : Witness :=
  .of (shield_speed_order_free defaults straying accepted strayingUsable _ (List.reverse_perm _))

theorem shield_curvature_order_free.witness : Witness :=
  .of (shield_curvature_order_free defaults straying accepted 0.3 (by decide +kernel))

theorem shield_corner_lateral.witness : Witness :=
  .of (shield_corner_lateral defaults cornering acceptedExactly (by decide +kernel))

theorem shield_lateral_bound.witness : Witness :=
  .of (shield_lateral_bound defaults cornering acceptedExactly (by decide +kernel))

theorem le_stopCap_iff.witness : Witness :=
  .of (le_stopCap_iff defaults acceptedExactly 1.5 3.5 (by decide +kernel) (by decide +kernel)
    (by decide +kernel))

theorem shield_stop_distance.witness : Witness :=
  .of (shield_stop_distance defaults cornering acceptedExactly (by decide +kernel))

theorem obstacle_cap_greatest.witness : Witness :=
  .of (obstacle_cap_greatest defaults cornering acceptedExactly 2 (by decide +kernel)
    (by decide +kernel) (by decide +kernel))

theorem envelope_le.witness : Witness :=
  .of (envelope_le (defaults : Params Rat) [0, 11, 15] [5, 5, 2] [5, 4, 2] (by decide +kernel))

theorem envelope_eq_minimum.witness : Witness :=
  .of (envelope_eq_minimum (defaults : Params Rat) [0, 11, 15] [5, 5, 2] [5, 4, 2]
    (by decide +kernel) (by decide +kernel) 1 (by decide +kernel))

theorem envelope_reaches.witness : Witness :=
  .of (envelope_reaches (defaults : Params Rat) [0, 11, 15] [5, 5, 2] [5, 4, 2] (by decide +kernel)
    (by decide +kernel) 1 2 (by decide +kernel) (by decide +kernel) 4 (by decide +kernel))

theorem arc_lateral_sign.witness : Witness :=
  .of (arc_lateral_sign (0.2 : Rat) (-3) 1 (-1) (by decide +kernel) (by decide +kernel))

theorem stops_before_margin.witness : Witness :=
  .of (stops_before_margin defaults acceptedExactly 5 2 3 (by decide +kernel) (by decide +kernel)
    (by decide +kernel) (by decide +kernel))

theorem capRun_never_passes.witness : Witness :=
  .of (capRun_never_passes defaults acceptedExactly 0.1 5 [1.19, 1.17, 1.9] (by decide +kernel)
    (by decide +kernel) (by decide +kernel) (by decide +kernel) 5 (by decide +kernel))

theorem fence_one_step.witness : Witness :=
  .of (fence_one_step (defaults : Params Rat) { cruising with crossTrack := 1.9 } 0.3
    (by decide +kernel) (by decide +kernel) (by decide +kernel))

end Fieldproof.Shield
