import Fieldproof.Proofs.Guard.Scene.Steps

/-! # The scene meets each assumption of the theorems about the motion -/
namespace Fieldproof.Guard.Scene
open Exact
open Double (exact)

private theorem both_steps {n : Nat} (taken : n < 2) : n = 0 ∨ n = 1 := by
  omega

theorem soundParams : SoundParams Chain.defaults :=
  ⟨by decide +kernel, show _ = _ by decide +kernel⟩

theorem startsFree : StartsFree Chain.defaults run drive :=
  ⟨by decide, by decide +kernel⟩

theorem arrives (n : Nat) : Arrives contract truth ⟨n, n, n⟩ where
  order := Nat.le_refl _
  delay := le_add sane.delay
  surge k _ _ after before := by
    cases Nat.le_antisymm after before
    exact le_add sane.surge
where
  le_add {a b : Rat} (h : 0 ≤ b) : a ≤ a + b := by grind

theorem measures : ∀ n, n < 2 →
    Measures contract truth ⟨n, n, n⟩ (Chain.guardInput (input n) none).motion.exact
  | 0, _ | 1, _ => by constructor <;> decide +kernel

theorem withinContract : WithinContract Chain.defaults run drive where
  moves := moves
  measures n h _ := measures n h
  obeys := by
    refine ⟨fun _ _ h _ => h, fun n _ => arrives n, fun k _ => ?_⟩
    have first := sends 0 (by decide)
    have second := sends 1 (by decide)
    simp only [drive, exactCommand]
    match k with
    | 0 => exact ⟨0, by decide, by decide, fun _ _ h => h, first.1.symm,
        .inr ⟨first.2.symm, by decide +kernel⟩⟩
    | 1 => exact ⟨1, by decide, by decide, fun _ _ h => h, second.1.symm,
        .inr ⟨second.2.symm, by decide +kernel⟩⟩
    | k + 2 => exact ⟨1, by decide, by omega, by omega, second.1.symm, .inl rfl⟩

/-- A point within 1/8 m of the x axis, at least 8 m along a beam on that axis, is shown by it. -/
private theorem shown {b : Beam Float} {q : Point Rat} (range : Rat)
    (beam : usable b = true ∧ (exact b.direction.y : Rat) = 0) (far : 8 ≤ range)
    (behind : exact b.range - contract.rangeError ≤ range)
    (along : q.x = contract.scanOrigin + range * exact b.direction.x)
    (beside : -0.125 ≤ q.y ∧ q.y ≤ 0.125) : ShownBy defaults b q := by
  have spread := product_le (show 0.015625 ≤ contract.beamSpread by decide +kernel) far
    (by decide +kernel) (by decide +kernel)
  refine ⟨beam.1, range, ?_, ?_⟩
  · unfold max
    split
    · exact behind
    · exact Std.le_trans (by decide +kernel) far
  · show Within q ⟨contract.scanOrigin + range * exact b.direction.x, range * exact b.direction.y⟩
      (contract.beamSpread * range)
    rw [← along, beam.2]
    clear along behind beam
    generalize contract.beamSpread * range = radius at spread
    have := square_le_of_abs_le (a := q.y) (b := radius) (abs_le.mpr (by grind))
    simp only [Within]
    grind

private theorem toVehicle_truth (k : Nat) (q : Point Rat) :
    toVehicle (truth k).pose q = ⟨q.x - position k, q.y⟩ := by
  simp only [toVehicle, truth, Truth.straight, Point.mk.injEq]
  grind

/-- The post is a thing of the stated size. -/
theorem post_is_thing : InThingOfSize contract.smallestThing post ⟨12.125, 0⟩ := by
  have size : 0 ≤ contract.smallestThing / 2 ∧ contract.smallestThing / 2 ≤ 0.125 := by
    decide +kernel
  rw [InThingOfSize]
  generalize contract.smallestThing / 2 = radius at size
  have := square_nonneg radius
  refine ⟨⟨12.125, 0⟩, by simp only [Within]; grind, fun ⟨x, y⟩ ⟨_, near⟩ => ?_⟩
  have := square_le_square size.1 size.2
  have := square_nonneg (x - 12)
  have := square_nonneg (x - 12.25)
  have := square_nonneg (x - 12.125)
  have := square_nonneg (y - 0.125)
  have := square_nonneg (y + 0.125)
  have := square_nonneg y
  simp only [post] at near ⊢
  grind

theorem scansShow : ScansShow Chain.defaults run drive post := by
  intro n taken _ place ⟨centre, near, whole⟩
  have ⟨_, _, beside⟩ := whole place near
  have ⟨beam, ahead, far, behind⟩ :
      (usable (postReturn n) = true ∧ (exact (postReturn n).direction.y : Rat) = 0) ∧
      (exact (postReturn n).direction.x : Rat) = 1 ∧ 8 ≤ 12 - position n - contract.scanOrigin ∧
      exact (postReturn n).range - contract.rangeError ≤ 12 - position n - contract.scanOrigin := by
    rcases both_steps taken with rfl | rfl <;> decide +kernel
  refine .inr ⟨postReturn n, .head _, ?_⟩
  show ShownBy defaults _ (toVehicle (truth n).pose place)
  rw [toVehicle_truth]
  clear near whole
  refine shown (place.x - position n - contract.scanOrigin) beam ?_ ?_ ?_ beside <;> grind

theorem mapShows : MapShows Chain.defaults run drive (· ∈ banks) pond where
  outlines := banks_outline_pond
  located n taken _ := by
    rcases both_steps taken with rfl | rfl <;> exact
      ⟨show _ = _ by decide +kernel, show _ ∧ _ by decide +kernel, show _ ∧ _ by decide +kernel⟩
  listed _ _ _ _ _ listed _ _ := listed

/-- The body starts beside the pond. -/
theorem starts_dry (place : Point Rat) (covered : Covers contract (truth 0).pose place) :
    ¬pond place := by
  obtain ⟨q, ⟨_, _, _, narrow⟩, rfl⟩ := covered
  rw [show (truth 0).pose = ⟨⟨0, 0⟩, ⟨1, 0⟩⟩ from rfl, toMap_origin]
  exact fun wet => absurd (Std.le_trans wet.2.1 narrow) (by decide +kernel)

theorem noticed : Noticed Chain.defaults run drive person where
  slow s t later := by
    have brisk : (1 : Rat) ≤ exact (Chain.defaults : Chain.Params Float).guard.personSpeed := by
      decide +kernel
    generalize (exact (Chain.defaults : Chain.Params Float).guard.personSpeed : Rat) = v at brisk
    have := mul_le_mul_left (c := t - s) brisk (by grind)
    have := square_le_square (a := t - s) (b := v * (t - s)) (by grind) (by grind)
    simp only [Within, person]
    grind
  accounted n taken _ := by
    refine ⟨time n, ?_, Std.le_refl _, .inr (.inl ⟨personReturn n, .tail _ (.head _),
      shown (position n + contract.scanOrigin - (person (time n)).x) ?_ ?_ ?_ ?_ ?_, ?_⟩)⟩ <;>
      rcases both_steps taken with rfl | rfl <;> decide +kernel

/-- The body covers the place of its axle. -/
theorem covers (k : Nat) : Covers contract (truth k).pose ⟨position k, 0⟩ := by
  refine ⟨⟨0, 0⟩, show _ ∧ _ by decide +kernel, ?_⟩
  simp only [toMap, truth, Truth.straight, Point.mk.injEq]
  grind

/-- Ten seconds after the vehicle stands, the person is at its axle. -/
theorem contact : Covers contract (truth 13).pose (person (time 13)) := by
  rw [person, show time 13 - 9.8 = position 13 by decide +kernel]
  exact covers 13

end Fieldproof.Guard.Scene
