import Fieldproof.Proofs.Shield.Cases
import Fieldproof.Proofs.Shield.Channels

/-!
# The output of the shield in doubles

A goal about `==` is closed by `with_reducible exact`: plain unification unfolds the arithmetic.
-/
namespace Fieldproof.Shield
open scoped Double.ByRank

variable {p : Params Float} {i : Input Float}

theorem not_finite_of_isNaN {x : Float} (h : isNaN x = true) : isFinite x = false := by grind

theorem cannot_see (h : Blind i) : canSee i = false := by
  grind [canSee]

theorem proposedSpeed_not_isNaN (h : Accepted p) (known : PathKnown i) :
    isNaN (finiteOr i.speed (backupSpeed p i)) = false :=
  finiteOr_not_isNaN (backupSpeed_not_isNaN h (baseSpeed_not_isNaN known))

theorem curvature_allowed (h : Accepted p) (i : Input Float) :
    SteersBack p i (shield p i).curvature ∧ CurvatureInLimits p (shield p i).curvature := by
  by_cases known : PathKnown i
  · rw [curvature_of_finite_cap known.2]
    exact shieldCurvature_allowed h i
  · rw [shield_of_unknown_path known]
    exact ⟨backupCurvature_steersBack h i, backupCurvature_inLimits h i⟩

theorem satisfies_of_usable (h : Accepted p) (usable : Usable i) :
    Satisfies p i (shield p i).curvature (shield p i).speed := by
  refine ⟨curvature_allowed h i, ?_⟩
  simp only [shield_of_usable usable, verdict, shieldSpeed]
  exact (clamps_speed h usable.1 _).allows_result (proposedSpeed_not_isNaN h usable.1)

theorem speed_allowed (h : Accepted p) (i : Input Float) :
    CanStop p i (shield p i).speed ∧ SpeedInLimits p (shield p i).speed := by
  by_cases usable : Usable i
  · exact (satisfies_of_usable h usable).2.2.2
  · rw [speed_of_unusable usable]
    exact zero_allowed h i

theorem satisfies_stop (h : Accepted p) (base : isNaN i.baseSpeed = false)
    (pathCap : isNaN i.speedCap = false) : Satisfies p i (backupCurvature p i) zero :=
  have := backupSpeed_not_isNaN h base
  have passes := allowed_of_between_backup (x := zero) h base pathCap (backupCurvature p i)
    (by grind)
  ⟨⟨backupCurvature_steersBack h i, backupCurvature_inLimits h i⟩, passes.1, passes.2,
    zero_allowed h i⟩

theorem speed_addsNoSpeed (h : Accepted p) (base : isNaN i.baseSpeed = false) :
    AddsNoSpeed p i (shield p i).speed := by
  by_cases usable : Usable i
  · exact (satisfies_of_usable h usable).2.1
  · have := backupSpeed_not_isNaN h base
    rw [speed_of_unusable usable]
    exact fun _ => by clear usable; grind

theorem speed_between (h : Accepted p) (finite : isFinite i.speed = true) :
    Between zero i.speed (shield p i).speed := by
  by_cases usable : Usable i
  · simp only [speed_of_usable usable, shieldSpeed, finiteOr_of_finite finite]
    exact (clamps_speed h usable.1 _).between (Double.not_isNaN_of_isFinite finite)
  · rw [speed_of_unusable usable]
    clear usable
    grind

theorem abs_le_of_between {limit x : Float} (h : Between zero limit x) : abs x ≤ abs limit := by
  grind

theorem command_eq_self (h : Accepted p) (usable : Usable i)
    (ok : Satisfies p i i.curvature i.speed) : (shield p i).command = (i.curvature, i.speed) := by
  have finite := isFinite_of_speedInLimits h ok.2.2.2.2
  simp only [shield_of_usable usable, verdict, shieldSpeed, finiteOr_of_finite finite,
    shieldCurvature_eq_self h usable.1.1 ok.1, Output.command, Prod.mk.injEq, true_and]
  exact (clamps_speed h usable.1 _).eq_self (Double.not_isNaN_of_isFinite finite) ok.2

theorem not_intervened_of_command_eq (h : Accepted p)
    (same : (shield p i).command = (i.curvature, i.speed)) : (shield p i).intervened = false := by
  have curvature := (curvature_allowed h i).2
  have speed := (speed_allowed h i).2
  rw [intervened_eq]
  grind

theorem intervened_of_isNaN (h : isNaN i.curvature = true ∨ isNaN i.speed = true) :
    (shield p i).intervened = true := by
  rw [intervened_eq]
  grind

theorem intervened_of_not_finite (h : Accepted p)
    (bad : isFinite i.curvature = false ∨ isFinite i.speed = false) :
    (shield p i).intervened = true := by
  have curvature := isFinite_of_curvatureInLimits h (curvature_allowed h i).2
  have speed := isFinite_of_speedInLimits h (speed_allowed h i).2
  rw [intervened_eq]
  grind

theorem command_idempotent (h : Accepted p) (i : Input Float) :
    (shield p (i.proposing (shield p i).curvature (shield p i).speed)).command =
      (shield p i).command := by
  by_cases known : PathKnown i
  · cases sees : canSee i
    · simp only [shield_of_blind known sees, verdict]
      rw [shield_of_blind (i := i.proposing (shieldCurvature p i) zero) known sees, verdict,
        shieldCurvature_eq_self (i := i.proposing (shieldCurvature p i) zero) h known.1
          (shieldCurvature_allowed h i)]
    · exact command_eq_self (i := i.proposing (shield p i).curvature (shield p i).speed) h
        ⟨known, sees⟩ (satisfies_of_usable (i := i) h ⟨known, sees⟩)
  · simp only [shield_of_unknown_path known, verdict]
    rw [shield_of_unknown_path (i := i.proposing (backupCurvature p i) zero) known]
    rfl

theorem satisfies_backup (h : Accepted p) (known : PathKnown i)
    (stops : CanStop p i (backupSpeed p i)) :
    Satisfies p i (backupCurvature p i) (backupSpeed p i) :=
  have base := baseSpeed_not_isNaN known
  have passes := allowed_of_between_backup (x := backupSpeed p i) h base
    (Double.not_isNaN_of_isFinite known.2) (backupCurvature p i)
    (by have := backupSpeed_not_isNaN h base; clear stops; grind)
  ⟨⟨backupCurvature_steersBack h i, backupCurvature_inLimits h i⟩, passes.1, passes.2, stops,
    (clamps_limitSpeed h).allows_result base⟩

theorem curvature_of_base (h : Accepted p) (known : PathKnown i)
    (base : i.curvature = i.baseCurvature) : (shield p i).curvature = backupCurvature p i := by
  have finite : isFinite i.baseCurvature = true := by grind [canSteer]
  have limited : limitCurvature p i.baseCurvature = backupCurvature p i := (if_pos finite).symm
  have fixed := Double.clamp_eq_self (backupCurvature_inLimits h i)
  have either : geofenceCurvature p i i.baseCurvature = i.baseCurvature ∨
      geofenceCurvature p i i.baseCurvature = backupCurvature p i := by
    simp only [geofenceCurvature, min, max]
    repeat' split
    all_goals simp
  simp only [curvature_of_finite_cap known.2, shieldCurvature, known.1, if_true, base,
    finiteOr_of_finite finite]
  rcases either with same | same <;> rw [same] <;> assumption

theorem speed_of_base (h : Accepted p) (usable : Usable i) (base : i.speed = i.baseSpeed) :
    ((shield p i).speed == obstacleSpeed p i (backupSpeed p i)) = true := by
  have finite : isFinite i.baseSpeed = true := by grind [canSteer]
  have number := Double.not_isNaN_of_isFinite finite
  have all := clamps_speed h usable.1 (shieldCurvature p i)
  have pair := (clamps_limitSpeed h).comp (clamps_obstacleSpeed p i)
  have passes := allowed_of_between_backup h number (Double.not_isNaN_of_isFinite usable.1.2)
    (shieldCurvature p i) ((clamps_obstacleSpeed p i).between (backupSpeed_not_isNaN h number))
  have agree := all.beq_of_allows pair number ⟨passes.1, passes.2, (pair.allows_result number).symm⟩
    (all.allows_result number).2.2.symm
  rw [speed_of_usable usable, shieldSpeed, base, finiteOr_of_finite finite, backupSpeed]
  with_reducible exact agree

theorem code_eq_zero {broken : Bool} {value : Nat} :
    code broken (value + 1) = 0 ↔ broken = false := by
  cases broken <;> simp [code]

theorem not_intervened_iff (h : Accepted p) (usable : Usable i) :
    (shield p i).intervened = false ↔ (shield p i).violated = 0 := by
  by_cases finite : isFinite i.curvature = true ∧ isFinite i.speed = true
  · have k := Double.not_isNaN_of_isFinite finite.1
    have v := Double.not_isNaN_of_isFinite finite.2
    have cap := cornerCap_ge_zero h usable.1 (shieldCurvature p i)
    have curvature := (clamps_curvature h i).beq_self_iff k
    have speed := (clamps_speed h usable.1 (shieldCurvature p i)).beq_self_iff v
    simp only [shield_of_usable usable]
    generalize cornerCap p i _ = c at cap speed
    have corner : outside i.speed (-c) c = false ↔ abs i.speed ≤ c := by
      clear curvature speed; grind [outside]
    simp only [verdict, violations, shieldSpeed, shieldCurvature, usable.1.1, finiteOr, finite,
      if_true, Nat.add_eq_zero_iff, code_eq_zero, Double.bne_eq_not_beq, Bool.not_eq_false',
      Bool.or_eq_false_iff, Bool.and_eq_true, curvature, speed, corner, true_and,
      (clamps_geofenceCurvature h i).beq_self_iff k, (clamps_limitCurvature h i).beq_self_iff k,
      (clamps_geofenceSpeed h usable.1).beq_self_iff v, (clamps_limitSpeed h).beq_self_iff v,
      (clamps_obstacleSpeed p i).beq_self_iff v]
    exact ⟨fun ⟨⟨a, b⟩, c, d, e, f⟩ => ⟨⟨⟨⟨a, c⟩, d⟩, e⟩, b, f⟩,
      fun ⟨⟨⟨⟨a, c⟩, d⟩, e⟩, b, f⟩ => ⟨⟨a, b⟩, c, d, e, f⟩⟩
  · rw [intervened_of_not_finite h (by simpa [Decidable.imp_iff_not_or] using finite)]
    simp [shield_of_usable usable, verdict, violations, code_eq_zero, finite]

theorem speed_order_free (h : Accepted p) (usable : Usable i) {order : List (Float → Float)}
    (perm : order.Perm (speedRules p i)) :
    (applyInOrder order (finiteOr i.speed (backupSpeed p i)) == (shield p i).speed) = true := by
  rw [speed_of_usable usable, shieldSpeed_eq_rules]
  have agree := Clamps.order_free Double.rank_zero.1 (speedRules_clamp h usable.1) perm
    (proposedSpeed_not_isNaN h usable.1)
  with_reducible exact agree

theorem curvature_order_free (h : Accepted p) (i : Input Float) {x : Float}
    (number : isNaN x = false) :
    (geofenceCurvature p i (limitCurvature p x) == limitCurvature p (geofenceCurvature p i x)) =
      true := by
  have given := clamps_curvature h i
  have other := (clamps_limitCurvature h i).comp (clamps_geofenceCurvature h i)
  have agree := other.beq_of_allows given number (given.allows_result number).symm
    (other.allows_result number).symm
  with_reducible exact agree

end Fieldproof.Shield
