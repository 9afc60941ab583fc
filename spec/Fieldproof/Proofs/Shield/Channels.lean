import Fieldproof.Proofs.Double.Monotone
import Fieldproof.Proofs.Shield.Clamps

/-! # Each rule of the shield is a clamp, and so is each channel -/
namespace Fieldproof.Shield
open scoped Double.ByRank

variable {p : Params Float} {i : Input Float} {cap : Float}

theorem stopCap_ge_zero (p : Params Float) (room : Float) : zero ≤ stopCap p room := by
  have constants : (zero : Float) ≤ two ∧ isFinite (two : Float) = true ∧
      (zero : Float) < maxRoom ∧ isFinite (maxRoom : Float) = true ∧
      isFinite (maxRoom * two : Float) = true := by decide +kernel
  -- The numerator is finite, so an infinite denominator gives 0 and not NaN.
  have numerator {x : Float} (low : zero ≤ x) (high : x ≤ maxRoom) :
      zero ≤ two * x ∧ isFinite (two * x) = true := by
    have finite : isFinite x = true := by grind
    have above := Double.mul_nonneg low constants.1 finite constants.2.1
    have below := Double.mul_le_mul_right high constants.1 finite constants.2.2.2.1 constants.2.1
    rw [Double.mul_comm]
    exact ⟨above, Double.isFinite_of_between (by grind) constants.2.2.2.2 ⟨above, below⟩⟩
  have zero_le_zero : (zero : Float) ≤ zero := by grind
  simp only [stopCap]
  repeat' split
  · have := numerator (x := min room maxRoom) (by grind [min]) (by grind [min])
    exact Double.div_nonneg this.1 ‹_› (.inl this.2)
  all_goals exact zero_le_zero

theorem finiteOr_not_isNaN {x backup : Float} (h : isNaN backup = false) :
    isNaN (finiteOr x backup) = false := by
  grind [finiteOr]

theorem finiteOr_of_finite {x backup : Float} (h : isFinite x = true) : finiteOr x backup = x :=
  if_pos h

/-! ## Curvature -/

theorem backupCurvature_inLimits (h : Accepted p) (i : Input Float) :
    CurvatureInLimits p (backupCurvature p i) := by
  have := h.maxCurvature
  grind [backupCurvature, limitCurvature, clamp]

theorem backupCurvature_not_isNaN (h : Accepted p) (i : Input Float) :
    isNaN (backupCurvature p i) = false := by
  have := backupCurvature_inLimits h i
  grind

theorem not_outside_both (p : Params Float) (i : Input Float) :
    ¬(outsideLeft p i = true ∧ outsideRight p i = true) := by
  grind [outsideLeft, outsideRight, fence, max]

theorem backupCurvature_steersBack (h : Accepted p) (i : Input Float) :
    SteersBack p i (backupCurvature p i) := by
  simp [SteersBack, Double.le_refl (backupCurvature_not_isNaN h i)]

theorem clamps_limitCurvature (h : Accepted p) (i : Input Float) :
    Clamps (backupCurvature p i) (limitCurvature p) (CurvatureInLimits p) :=
  .of_clamp (backupCurvature_inLimits h i).1 (backupCurvature_inLimits h i).2

theorem clamps_geofenceCurvature (h : Accepted p) (i : Input Float) :
    Clamps (backupCurvature p i) (geofenceCurvature p i) (SteersBack p i) := by
  have number := backupCurvature_not_isNaN h i
  have := not_outside_both p i
  unfold geofenceCurvature SteersBack
  cases _ : outsideLeft p i <;> cases _ : outsideRight p i <;>
    by_cases backward : i.direction < zero <;>
    simp_all [Clamps.of_identity, Clamps.of_min, Clamps.of_max]

theorem clamps_curvature (h : Accepted p) (i : Input Float) :
    Clamps (backupCurvature p i) (fun x => limitCurvature p (geofenceCurvature p i x))
      (fun x => SteersBack p i x ∧ CurvatureInLimits p x) :=
  (clamps_geofenceCurvature h i).comp (clamps_limitCurvature h i)

theorem shieldCurvature_allowed (h : Accepted p) (i : Input Float) :
    SteersBack p i (shieldCurvature p i) ∧ CurvatureInLimits p (shieldCurvature p i) := by
  simp only [shieldCurvature]
  split
  · exact (clamps_curvature h i).allows_result (finiteOr_not_isNaN (backupCurvature_not_isNaN h i))
  · exact ⟨backupCurvature_steersBack h i, backupCurvature_inLimits h i⟩

theorem isFinite_of_curvatureInLimits (h : Accepted p) {x : Float}
    (inside : CurvatureInLimits p x) : isFinite x = true := by
  have := h.maxCurvature
  grind

theorem shieldCurvature_eq_self (h : Accepted p) (steer : canSteer i = true)
    (allowed : SteersBack p i i.curvature ∧ CurvatureInLimits p i.curvature) :
    shieldCurvature p i = i.curvature := by
  have finite := isFinite_of_curvatureInLimits h allowed.2
  simp only [shieldCurvature, steer, if_true, finiteOr_of_finite finite]
  exact (clamps_curvature h i).eq_self (Double.not_isNaN_of_isFinite finite) allowed

/-! ## Speed -/

theorem clamps_limitSpeed (h : Accepted p) : Clamps zero (limitSpeed p) (SpeedInLimits p) :=
  .of_clamp h.minSpeed.2 h.maxSpeed.2

theorem isFinite_of_speedInLimits (h : Accepted p) {x : Float} (inside : SpeedInLimits p x) :
    isFinite x = true :=
  Double.isFinite_of_between h.minSpeed.1 h.maxSpeed.1 inside

theorem baseSpeed_not_isNaN (known : PathKnown i) : isNaN i.baseSpeed = false := by
  grind [canSteer]

theorem backupSpeed_not_isNaN (h : Accepted p) (base : isNaN i.baseSpeed = false) :
    isNaN (backupSpeed p i) = false :=
  (clamps_limitSpeed h).not_isNaN base

theorem clamps_geofenceSpeed (h : Accepted p) (known : PathKnown i) :
    Clamps zero (geofenceSpeed p i) (AddsNoSpeed p i) := by
  have := backupSpeed_not_isNaN h (baseSpeed_not_isNaN known)
  unfold geofenceSpeed
  by_cases beyond : (outsideLeft p i || outsideRight p i) = true <;> simp only [beyond]
  · exact (Clamps.of_clamp (by grind [min]) (by grind [max])).congr (by grind [min, max])
  · exact (Clamps.of_identity (by grind)).congr (by grind)

theorem clamps_cap (h : zero ≤ cap) : Clamps zero (clamp · (-cap) cap) (abs · ≤ cap) :=
  (Clamps.of_clamp (by grind) h).congr (by grind)

theorem clamps_obstacleSpeed (p : Params Float) (i : Input Float) :
    Clamps zero (obstacleSpeed p i) (CanStop p i) := by
  have := stopCap_ge_zero p (i.obstacleDistance - p.obstacleMargin)
  unfold obstacleSpeed
  by_cases finite : isFinite i.obstacleDistance = true <;> simp only [finite]
  · exact (clamps_cap this).congr (by grind)
  · exact (Clamps.of_identity (by grind)).congr (by grind)

theorem abs_backupSpeed_le_cornerCap (h : Accepted p) (base : isNaN i.baseSpeed = false)
    (pathCap : isNaN i.speedCap = false) (curvature : Float) :
    abs (backupSpeed p i) ≤ cornerCap p i curvature := by
  have := backupSpeed_not_isNaN h base
  grind [cornerCap, min, max]

theorem cornerCap_ge_zero (h : Accepted p) (known : PathKnown i) (curvature : Float) :
    zero ≤ cornerCap p i curvature := by
  have := abs_backupSpeed_le_cornerCap h (baseSpeed_not_isNaN known)
    (Double.not_isNaN_of_isFinite known.2) curvature
  grind

theorem clamps_speed (h : Accepted p) (known : PathKnown i) (curvature : Float) :
    let cap := cornerCap p i curvature
    Clamps zero (fun x => limitSpeed p (obstacleSpeed p i (clamp (geofenceSpeed p i x) (-cap) cap)))
      (fun x => AddsNoSpeed p i x ∧ abs x ≤ cap ∧ CanStop p i x ∧ SpeedInLimits p x) :=
  (clamps_geofenceSpeed h known).comp <| (clamps_cap (cornerCap_ge_zero h known curvature)).comp <|
    (clamps_obstacleSpeed p i).comp (clamps_limitSpeed h)

theorem speedRules_clamp (h : Accepted p) (known : PathKnown i) :
    ∀ rule ∈ speedRules p i, ∃ allows, Clamps zero rule allows := by
  simp only [speedRules, List.forall_mem_cons]
  exact ⟨⟨_, clamps_geofenceSpeed h known⟩, ⟨_, clamps_cap (cornerCap_ge_zero h known _)⟩,
    ⟨_, clamps_obstacleSpeed p i⟩, ⟨_, clamps_limitSpeed h⟩, nofun⟩

/-- Each speed from 0 to the base speed passes the geofence and corner rules. -/
theorem allowed_of_between_backup (h : Accepted p) (base : isNaN i.baseSpeed = false)
    (pathCap : isNaN i.speedCap = false) (curvature : Float) {x : Float}
    (between : Between zero (backupSpeed p i) x) :
    AddsNoSpeed p i x ∧ abs x ≤ cornerCap p i curvature := by
  have := abs_backupSpeed_le_cornerCap h base pathCap curvature
  grind

theorem zero_allowed (h : Accepted p) (i : Input Float) :
    CanStop p i zero ∧ SpeedInLimits p zero := by
  have := stopCap_ge_zero p (i.obstacleDistance - p.obstacleMargin)
  exact ⟨by grind, h.minSpeed.2, h.maxSpeed.2⟩

end Fieldproof.Shield
