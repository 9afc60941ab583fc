import Fieldproof.Proofs.Shaping.Params

/-! # Discounted returns -/
namespace Fieldproof.Shaping

variable {α : Type} [Exact α] {γ final : α} {reward : Nat → α} {length : Nat}

/-- The rewards of the first `length` steps, each discounted once for each step before it, and then
the value `final` of the state that they reach. -/
def discountedReturn (γ : α) (reward : Nat → α) (length : Nat) (final : α) : α :=
  ((List.range length).map fun i => γ ^ i * reward i).sum + γ ^ length * final

/-- The value of earning `reward` on each step without end. -/
def forever (γ reward : α) : α :=
  reward / (1 - γ)

theorem discountedReturn_zero : discountedReturn γ reward 0 final = final := by
  simp only [discountedReturn, List.range_zero, List.map_nil, List.sum_nil]
  grind

theorem discountedReturn_succ :
    discountedReturn γ reward (length + 1) final =
      discountedReturn γ reward length (reward length + γ * final) := by
  have sum_concat (l : List α) (x : α) : (l ++ [x]).sum = l.sum + x := by
    induction l <;> grind
  simp only [discountedReturn, List.range_succ, List.map_append, List.map_singleton, sum_concat]
  grind

theorem discountedReturn_add_final (error : α) :
    discountedReturn γ reward length (final + error) =
      discountedReturn γ reward length final + γ ^ length * error := by
  simp only [discountedReturn]
  grind

/-- Differences of a potential add up to its two ends. -/
theorem discountedReturn_telescope {shaped Φ : Nat → α}
    (h : ∀ i < length, shaped i = reward i + (γ * Φ (i + 1) - Φ i)) :
    discountedReturn γ shaped length final =
      discountedReturn γ reward length (final + Φ length) - Φ 0 := by
  induction length generalizing final with
  | zero => simp only [discountedReturn_zero]; grind
  | succ n ih =>
    rw [discountedReturn_succ, discountedReturn_succ, ih fun i hi => h i (by omega), h n (by omega)]
    congr 2
    grind

theorem forever_eq (hγ : IsDiscount γ) (reward : α) :
    reward + γ * forever γ reward = forever γ reward := by
  have : 1 - γ ≠ 0 := by grind
  unfold forever
  grind

theorem discountedReturn_forever (hγ : IsDiscount γ) (reward : α) :
    discountedReturn γ (fun _ => reward) length (forever γ reward) = forever γ reward := by
  induction length with
  | zero => exact discountedReturn_zero
  | succ n ih => rw [discountedReturn_succ, forever_eq hγ, ih]

/-- A value that steps at the floor cannot fall below is a bound for each continuation. -/
theorem le_discountedReturn {floor low : α} (hγ : IsDiscount γ) (hlow : low ≤ forever γ floor)
    (hreward : ∀ i < length, floor ≤ reward i) (hfinal : low ≤ final) :
    low ≤ discountedReturn γ reward length final := by
  induction length generalizing final with
  | zero => rwa [discountedReturn_zero]
  | succ n ih =>
    rw [discountedReturn_succ]
    refine ih (fun i hi => hreward i (by omega)) ?_
    have := (Exact.le_div_iff (by grind)).mp hlow
    have := Exact.mul_le_mul_left hfinal hγ.1
    have := hreward n (by omega)
    grind

theorem discountedReturn_lt {better : Nat → α} {betterFinal : α} (hγ : 0 ≤ γ) (hlength : 0 < length)
    (hreward : ∀ i < length, reward i < better i) (hfinal : final ≤ betterFinal) :
    discountedReturn γ reward length final < discountedReturn γ better length betterFinal := by
  induction length generalizing final betterFinal with
  | zero => omega
  | succ n ih =>
    have last : reward n + γ * final < better n + γ * betterFinal := by
      have := Exact.mul_le_mul_left hfinal hγ
      have := hreward n (by omega)
      grind
    rw [discountedReturn_succ, discountedReturn_succ]
    cases n with
    | zero => rwa [discountedReturn_zero, discountedReturn_zero]
    | succ n => exact ih (by omega) (fun i hi => hreward i (by omega)) (Std.le_of_lt last)

end Fieldproof.Shaping
