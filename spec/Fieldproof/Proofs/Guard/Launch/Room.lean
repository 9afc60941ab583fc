import Fieldproof.Proofs.Guard.Launch.Exact
import Fieldproof.Proofs.Guard.Launch.Range

/-! # The room that a launch needs, in exact numbers -/
namespace Fieldproof.Guard

section
variable {α : Type} [Number α]

/-- The furthest that a side of a region's box is from the axle. -/
abbrev Region.extent (r : Region α) : α :=
  max (max r.ahead r.behind) (max r.left.width r.right.width)

/-- The clear distance that is enough to set off: three times the extent of the launch's region,
twice the error of the position, a person's way in the time of its stop, the error of a range, and
1 m. -/
def launchClearance (p : Params α) : α :=
  (two + one) * (launchRegion p leastGain).extent + two * p.positionError +
    personReach p (launchStop p leastGain) + p.rangeError + one

end

variable {p : Params Rat} {r larger : Region Rat} {origin length : Rat}

theorem NoLonger.min {x y other : Rat} (first : NoLonger x y length) (second : NoLonger x y other) :
    NoLonger x y (min length other) := by
  unfold Fieldproof.min
  split <;> assumption

theorem Region.UpTo.noLonger (h : r.UpTo larger)
    (fits : NoLonger (larger.along origin) larger.across length) :
    NoLonger (r.along origin) r.across length := by
  obtain ⟨⟨_, _⟩, ⟨_, _⟩, ⟨_, _⟩, ⟨_, _⟩⟩ := h
  rw [show length = length + 2 * 0 by grind]
  refine fits.grown 0 (Std.le_refl _) ?_ ?_ <;> clear fits <;>
    simp only [Region.along, Region.across, Exact.abs_eq] <;> grind [max]

theorem Region.UpTo.extent (h : r.UpTo larger) :
    (0 ≤ r.ahead ∧ r.ahead ≤ larger.extent) ∧ (0 ≤ r.behind ∧ r.behind ≤ larger.extent) ∧
      0 ≤ r.across ∧ r.across ≤ larger.extent := by
  obtain ⟨⟨_, _⟩, ⟨_, _⟩, ⟨_, _⟩, ⟨_, _⟩⟩ := h
  simp only [Region.extent, Region.across]
  grind [max]

theorem extent_le (fits : NoLonger (r.along origin) r.across length)
    (inside : -20 ≤ origin ∧ origin ≤ 20) : r.extent ≤ length + 20 := by
  have parts := fits.parts
  simp only [Exact.abs_le, Region.along, Region.across] at parts
  simp only [Region.extent]
  clear fits
  grind [max]

theorem Region.UpTo.fromScanner (h : r.UpTo larger)
    (inside : -r.behind ≤ origin ∧ origin ≤ r.ahead) :
    NoLonger (r.along origin) r.across (1.5 * (2 * larger.extent)) := by
  have bounds := h.extent
  generalize larger.extent = extent, r.across = across at bounds ⊢
  apply NoLonger.of_parts <;> simp only [Exact.abs_le, Region.along] <;> grind [max]

theorem Region.UpTo.onMap (h : r.UpTo larger) (position : 0 ≤ p.positionError)
    (heading : 0 ≤ p.headingError ∧ p.headingError ≤ 0.25) :
    NoLonger ((padded r (mapError p r)).along zero) (padded r (mapError p r)).across
      (1.5 * (2 * larger.extent + 1.25 * p.positionError + 0.1)) := by
  have bounds := h.extent
  simp only [Region.across] at bounds
  generalize larger.extent = extent at bounds ⊢
  have size : Guard.UpTo (max r.ahead r.behind + max r.left.width r.right.width) (2 * extent) := by
    constructor <;> grind [max]
  have tilt : Guard.UpTo p.headingError 0.25 := ⟨heading.1, heading.2⟩
  obtain ⟨low, high⟩ := ((Guard.UpTo.refl position).add (tilt.mul size)).mul
    ((Guard.UpTo.refl (a := (1 : Rat)) (by decide)).add tilt)
  have := slack_between
  have error : 0 ≤ mapError p r ∧ mapError p r ≤ extent + 1.25 * p.positionError + 0.01 := by
    simp only [mapError, Exact.one_eq]
    grind only
  clear low high size
  generalize mapError p r = pad at error
  apply NoLonger.of_parts <;>
    simp only [Exact.abs_le, Region.along, Region.across, padded, Exact.zero_eq] <;> grind [max]

end Fieldproof.Guard
