import Fieldproof.Proofs.Guard.Bounds
import Fieldproof.Proofs.Guard.Vehicle

/-! # Products, directions and ticks: small facts about order -/
namespace Fieldproof.Guard
open Exact
variable {α : Type} [Exact α]

/-- What holds at tick `j`, and passes from each later tick to the next, holds from `j` on. -/
theorem tick_induction {j : Nat} {motive : ∀ k, j ≤ k → Prop} (start : motive j (Nat.le_refl j))
    (step : ∀ k h, motive k h → motive (k + 1) (Nat.le_succ_of_le h)) (k : Nat) (h : j ≤ k) :
    motive k h := by
  induction h with
  | refl => exact start
  | step h ih => exact step _ h ih

theorem le_of_mul_le_mul {a b c : α} (h : a * b ≤ a * c) (ha : 0 < a) : b ≤ c :=
  Std.not_lt.mp fun less => Std.not_lt.mpr h (Lean.Grind.OrderedRing.mul_lt_mul_of_pos_left less ha)

theorem div_mul_cancel (a : α) {b : α} (h : 0 < b) : a / b * b = a := by
  have : b ≠ 0 := by grind
  grind

theorem max_le_max {a b c d : α} (hab : a ≤ b) (hcd : c ≤ d) : max a c ≤ max b d := by
  grind [max]

theorem product_le {a b c d : α} (hab : a ≤ b) (hcd : c ≤ d) (hb : 0 ≤ b) (hc : 0 ≤ c) :
    a * c ≤ b * d := by
  have := mul_le_mul_left hab hc
  have := mul_le_mul_left hcd hb
  grind

/-- A factor from 0 to 1 keeps a bound that is not negative. -/
theorem scaled_le {x bound factor : α} (h : x ≤ bound) (hb : 0 ≤ bound) (h0 : 0 ≤ factor)
    (h1 : factor ≤ 1) : x * factor ≤ bound := by
  have := product_le h h1 hb h0
  grind

/-- A product is largest where both factors are at the same end of their ranges. -/
theorem product_le_max {x y a b c d : α} (ha : x ≤ a) (hb : -x ≤ b) (hc : y ≤ c) (hd : -y ≤ d)
    (a0 : 0 ≤ a) (b0 : 0 ≤ b) : x * y ≤ max (a * c) (b * d) := by
  by_cases h : 0 ≤ y
  · exact le_max (.inl (product_le ha hc a0 h))
  · have := product_le hb hd b0 (by grind)
    exact le_max (.inr (by grind))

theorem product_le_of_abs_le {x y a b : α} (hx : abs x ≤ a) (hy : abs y ≤ b) : x * y ≤ a * b := by
  rw [abs_le] at hx hy
  have := product_le_max (x := x) (y := y) (b := a) (d := b) hx.2 (by grind) hy.2 (by grind)
    (by grind) (by grind)
  grind [max]

theorem IsSign.one : IsSign (1 : α) := .inl rfl

theorem IsSign.neg_one : IsSign (-1 : α) := .inr rfl

theorem IsSign.mul_le_abs {sign : α} (h : IsSign sign) (x : α) : sign * x ≤ abs x := by
  rw [abs_eq]
  rcases h with rfl | rfl <;> grind

theorem part_nonneg (sign x : α) : 0 ≤ part sign x := by
  grind [part, max]

/-- The size of a number is its part in one of the directions. -/
theorem exists_part_eq_abs (x : α) : ∃ sign, IsSign sign ∧ part sign x = abs x := by
  by_cases h : x < 0
  · exact ⟨-1, .neg_one, by rw [abs_eq]; grind [part, max]⟩
  · exact ⟨1, .one, by rw [abs_eq]; grind [part, max]⟩

variable {p : Params α} {truth : Nat → Truth α} {inForce : Nat → Residual.Command α}

/-- Time does not run backwards. -/
theorem Moves.time_le (moves : Moves p truth inForce) {j k : Nat} (h : j ≤ k) :
    (truth j).time ≤ (truth k).time :=
  tick_induction (motive := fun k _ => (truth j).time ≤ (truth k).time) (Std.le_refl _)
    (fun k _ ih => Std.le_trans ih (moves.time k)) k h

/-- A scan is not from the future. -/
theorem Measures.scanAge_nonneg {t : Timing} {m : Motion α} (measures : Measures p truth t m)
    (moves : Moves p truth inForce) : 0 ≤ m.scanAge := by
  have := moves.time_le measures.scanOrder
  have := measures.scanAge
  grind

end Fieldproof.Guard
