import Fieldproof.Proofs.Shaping.Optimal

/-! # Shaping moves each value of a state by that state's potential -/
namespace Fieldproof.Shaping

variable {α S A : Type} [Exact α] {p : Params α} (t : Table α) (m : Process α S A)

theorem shapingStep_eq_statePotential {s : S} (running : m.terminal s = false) (next : S) :
    shapingStep p t (m.progress s) (m.progress next) (m.terminal next) =
      p.discount * statePotential p t m next - statePotential p t m s := by
  simp [shapingStep, statePotential, running]

theorem lookAhead_shape (V : S → α) (s : S) :
    lookAhead p.discount (shape p t m) (fun s => V s - statePotential p t m s) s =
      fun a => lookAhead p.discount m V s a - statePotential p t m s := by
  funext a
  cases running : m.terminal s with
  | true =>
    simp only [lookAhead, shape, statePotential, running, if_true]
    grind
  | false =>
    simp only [lookAhead, shape, running, Bool.false_eq_true, if_false,
      shapingStep_eq_statePotential t m running, ← Distribution.mean_sub]
    congr 1
    funext next
    grind

theorem value_shape_eq (hp : WellFormed p) (π : Policy α S A) :
    value p.discount (shape p t m) π = fun s => value p.discount m π s - statePotential p t m s :=
  IsValue.value_eq hp.isDiscount fun s => by
    rw [lookAhead_shape, Distribution.mean_sub, ← backup, ← value_eq_backup hp.isDiscount]

theorem objective_shape (hp : WellFormed p) (start : Distribution α S) (π : Policy α S A) :
    objective p.discount (shape p t m) start π =
      objective p.discount m start π - start.mean (statePotential p t m) := by
  rw [objective, objective, value_shape_eq t m hp,
    Distribution.mean_eq (value p.discount m π) (statePotential p t m) 1 (-1) 0 (by grind)]
  grind

theorem progress_moveTo (w : World α S A) (position : S → α)
    (reward : Augmented S → A → Augmented S → α) (s : Augmented S) (next : S) :
    (augment w position reward).progress (s.moveTo position next) =
      max (position s.furthest) (position next) :=
  apply_ite position ..

end Fieldproof.Shaping
