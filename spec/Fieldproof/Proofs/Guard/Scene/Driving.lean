import Fieldproof.Proofs.Guard.Motion.Steering

/-!
# A motion within the default contract

The assumptions on a vehicle leave room for one that drives. This one goes along the x axis at
2 m/s for 0.2 s, brakes to rest in 0.5 s, and then stands while time goes on.
-/
namespace Fieldproof.Guard
open Exact
open Residual (Command)

section
variable {α : Type} [Exact α] {p : Params α}

/-- A vehicle on the x axis, which heads along it with straight wheels. -/
def Truth.straight (time x speed : α) : Truth α :=
  ⟨time, ⟨⟨x, 0⟩, ⟨1, 0⟩⟩, speed, 0⟩

private theorem straight_follows (sane : Sane p) {t t' x x' v v' : α} (later : t ≤ t')
    (ahead : x ≤ x') (short : x' - x ≤ (t' - t) * (part 1 v + part 1 v') / 2) :
    PoseFollows p (.straight t x v) (.straight t' x' v') (x' - x) 0 0 ⟨1, 0⟩ := by
  have distance : 0 ≤ x' - x := by grind
  have curves := trackCurvature_nonneg sane (steering := 0)
  refine ⟨⟨distance, short⟩, ⟨Std.le_refl _, ?_⟩, ?_, ?_, fun sign _ => ?_, ?_, ?_⟩
  · exact div_nonneg (mul_nonneg (a := t' - t) (by grind)
      (add_nonneg (part_nonneg _ _) (part_nonneg _ _))) (by grind)
  · rw [abs_eq, if_neg Std.lt_irrefl]
    exact mul_nonneg (add_nonneg distance (Std.le_refl _)) (add_nonneg sane.sideSlip
      (mul_nonneg (mul_nonneg sane.corneringSlip (square_nonneg _)) (le_max (.inl (curves _)))))
  · constructor <;> simp only [IsUnit] <;> grind
  · rw [Lean.Grind.Semiring.mul_zero]
    exact add_nonneg (mul_nonneg (curves _) distance) (mul_nonneg (curves _) (Std.le_refl _))
  all_goals
    simp only [Truth.straight, toMap, Point.mk.injEq]
    clear short curves
    grind

/-- A motion forwards along the x axis is within the contract if its speed is. -/
theorem Moves.straight (sane : Sane p) {time x speed commanded : Nat → α}
    (ticks : ∀ k, time k ≤ time (k + 1) ∧ x k ≤ x (k + 1) ∧
      x (k + 1) - x k ≤ (time (k + 1) - time k) * (part 1 (speed k) + part 1 (speed (k + 1))) / 2)
    (speeds : ∀ k sign, IsSign sign → SpeedFollows p sign (commanded k)
      (.straight (time k) (x k) (speed k)) (.straight (time (k + 1)) (x (k + 1)) (speed (k + 1)))) :
    Moves p (fun k => .straight (time k) (x k) (speed k)) fun k => ⟨0, commanded k⟩ where
  time k := (ticks k).1
  heading := by simp only [IsUnit, Truth.straight]; clear ticks speeds; grind
  speed := speeds
  pose k := ⟨_, _, _, _, straight_follows sane (ticks k).1 (ticks k).2.1 (ticks k).2.2⟩
  steeringRate k := by
    have := mul_le_mul_left (ticks k).1 sane.steeringRate
    clear ticks speeds
    simp only [Truth.straight, abs_le]
    grind
  overshoot sign _ j k bound _ start _ := by
    have := sane.steeringOvershoot
    simp only [Truth.straight] at start ⊢
    exact Std.le_trans start (by clear ticks speeds; grind)

private theorem stands_follows (sane : Sane p) {t t' x : α} (later : t ≤ t') (sign : α) :
    SpeedFollows p sign 0 (.straight t x 0) (.straight t' x 0) := by
  have stands : part sign 0 = 0 := by grind [part, max]
  have := mul_le_mul_left later sane.hardestBraking
  constructor <;> simp only [Truth.straight, stands] <;> grind

end

namespace Scene

/-- The default contract in rational numbers. -/
abbrev contract : Params Rat :=
  (defaults : Params Float).exact

/-- The time of each tick. -/
def time : Nat → Rat
  | 0 => 0
  | 1 => 0.1
  | 2 => 0.2
  | k + 3 => 0.7 + k

/-- The place of the axle on the x axis. -/
def position : Nat → Rat
  | 0 => 0
  | 1 => 0.2
  | 2 => 0.4
  | _ + 3 => 0.9

/-- The true speed. -/
def speed : Nat → Rat
  | 0 | 1 | 2 => 2
  | _ + 3 => 0

/-- The speed that the vehicle is told to go from each tick to the next. -/
def commanded : Nat → Rat
  | 0 | 1 => 2
  | _ + 2 => 0

/-- The vehicle at each tick. -/
def truth (k : Nat) : Truth Rat :=
  .straight (time k) (position k) (speed k)

/-- The command that it acts on from each tick to the next. -/
def inForce (k : Nat) : Command Rat :=
  ⟨0, commanded k⟩

theorem sane : Sane contract := by
  constructor <;> decide +kernel

private theorem time_goes_on (k : Nat) : time (k + 3) ≤ time (k + 1 + 3) := by
  simp only [time]
  grind

theorem moves : Moves contract truth inForce :=
  .straight sane
    (fun
      | 0 | 1 | 2 => by decide +kernel
      | k + 3 => ⟨time_goes_on k, Std.le_refl _, by
        show (0.9 - 0.9 : Rat) ≤ _ * (part 1 0 + part 1 0) / 2
        rw [show part (1 : Rat) 0 + part 1 0 = 0 by decide +kernel, Rat.mul_zero]
        decide +kernel⟩)
    fun
      | 0 | 1 | 2 => by rintro _ (rfl | rfl) <;> constructor <;> decide +kernel
      | k + 3 => fun sign _ => stands_follows sane (time_goes_on k) sign

end Scene
end Fieldproof.Guard
