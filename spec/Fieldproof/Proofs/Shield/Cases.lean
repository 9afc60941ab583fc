import Fieldproof.Proofs.Shield.Rules

/-! # The three branches of the shield, for any kind of number -/
namespace Fieldproof.Shield

variable {α : Type} [Number α] {p : Params α} {i : Input α}

theorem shield_of_unknown_path (h : ¬PathKnown i) :
    shield p i = verdict i (backupCurvature p i) zero 64 := by
  grind [shield]

theorem shield_of_blind (known : PathKnown i) (blind : canSee i = false) :
    shield p i = verdict i (shieldCurvature p i) zero 64 := by
  simp [shield, known.1, known.2, blind]

theorem shield_of_usable (h : Usable i) :
    shield p i =
      let cap := cornerCap p i (shieldCurvature p i)
      verdict i (shieldCurvature p i) (shieldSpeed p i cap) (violations p i cap) := by
  simp [shield, h.1.1, h.1.2, h.2]

theorem speed_of_usable (h : Usable i) :
    (shield p i).speed = shieldSpeed p i (cornerCap p i (shieldCurvature p i)) := by
  rw [shield_of_usable h]; rfl

theorem shieldSpeed_eq_rules :
    shieldSpeed p i (cornerCap p i (shieldCurvature p i)) =
      applyInOrder (speedRules p i) (finiteOr i.speed (backupSpeed p i)) := rfl

theorem speed_of_unusable (h : ¬Usable i) : (shield p i).speed = zero := by
  grind [shield, verdict]

theorem violated_of_unusable (h : ¬Usable i) : (shield p i).violated = 64 := by
  grind [shield, verdict]

theorem curvature_of_finite_cap (h : isFinite i.speedCap = true) :
    (shield p i).curvature = shieldCurvature p i := by
  grind [shield, verdict, shieldCurvature]

theorem intervened_eq (p : Params α) (i : Input α) :
    (shield p i).intervened =
      !((shield p i).curvature == i.curvature && (shield p i).speed == i.speed) := by
  simp only [shield]
  repeat' split
  all_goals rfl

/-- The command depends on the proposal only through what rule 1 makes of it. -/
theorem command_congr {curvature speed : α}
    (hk : finiteOr i.curvature (backupCurvature p i) = finiteOr curvature (backupCurvature p i))
    (hv : finiteOr i.speed (backupSpeed p i) = finiteOr speed (backupSpeed p i)) :
    (shield p i).command = (shield p (i.proposing curvature speed)).command := by
  have curvatures : shieldCurvature p (i.proposing curvature speed) = shieldCurvature p i := by
    simp only [shieldCurvature, hk]; rfl
  have speeds (cap) : shieldSpeed p (i.proposing curvature speed) cap = shieldSpeed p i cap := by
    simp only [shieldSpeed, hv]; rfl
  simp only [shield, apply_ite Output.command, curvatures, speeds]
  rfl

theorem command_of_curvature_not_finite (h : isFinite i.curvature = false) :
    (shield p i).command = (shield p (i.proposing (backupCurvature p i) i.speed)).command :=
  command_congr (by simp [finiteOr, h]) rfl

theorem command_of_speed_not_finite (h : isFinite i.speed = false) :
    (shield p i).command = (shield p (i.proposing i.curvature (backupSpeed p i))).command :=
  command_congr rfl (by simp [finiteOr, h])

end Fieldproof.Shield
