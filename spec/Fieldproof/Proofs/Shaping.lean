import Fieldproof.Proofs.Shaping.Interpolation
import Fieldproof.Proofs.Shaping.Invariance
import Fieldproof.Proofs.Shaping.Lane

/-! # Theorems about reward shaping -/
namespace Fieldproof.Shaping

variable {α S A : Type} [Exact α]

/-! ## Returns of one episode -/

/-- Over steps that do not terminate the episode, shaping adds the discounted potential of the last
state and takes away that of the first. What happens in between does not matter. -/
theorem shaped_return_telescope (p : Params α) (t : Table α) (e : Episode α) (h : e.Truncated) :
    shapedReturn p t e 0 =
      plainReturn p e 0 + p.discount ^ e.length * potential p t (e.progress e.length) -
        potential p t (e.progress 0) := by
  rw [shapedReturn_of_truncated p t h, plainReturn, discountedReturn_add_final, plainReturn]

/-- For an episode that ends in a termination, shaping only takes away the potential of the first
state, which no policy can influence. -/
theorem shaped_return_terminal (p : Params α) (t : Table α) (e : Episode α) (h : e.Terminated) :
    shapedReturn p t e 0 = plainReturn p e 0 - potential p t (e.progress 0) :=
  shapedReturn_of_terminated p t h

/-- For an episode that is cut off, shaping only takes away the potential of the first state,
provided that the last state is valued at its unshaped value less its potential. -/
theorem shaped_boot_return (p : Params α) (t : Table α) (e : Episode α) (h : e.Truncated)
    (final : α) :
    shapedReturn p t e (shapedBootstrap p t e final) =
      plainReturn p e final - potential p t (e.progress 0) := by
  rw [shapedReturn_of_truncated p t h, shapedBootstrap, Lean.Grind.AddCommGroup.sub_add_cancel]

/-- If the critic misjudges the last state of an episode that is cut off, the shaped return is off
by that error, discounted over the length of the episode. -/
theorem shaped_boot_return_critic_error (p : Params α) (t : Table α) (e : Episode α)
    (h : e.Truncated) (final error : α) :
    shapedReturn p t e (shapedBootstrap p t e final + error) =
      plainReturn p e final - potential p t (e.progress 0) + p.discount ^ e.length * error := by
  rw [← shaped_boot_return p t e h]
  exact discountedReturn_add_final error

/-- Counterexample: a truncation must not be handled as a termination. From the same start, ten
steps of driving for a small reward beat ten steps of standing. With the last potential set to 0 and
the shaped critic still used, standing wins. Both last states are worth 0 without shaping. -/
theorem terminal_convention_at_truncation_reverses :
    let stand := tenSteps (-0.31) 0
    let drive := tenSteps 0.02 0.4
    plainReturn defaults stand 0 < plainReturn defaults drive 0 ∧
      shapedReturn defaults laneTable drive.asTerminated
          (shapedBootstrap defaults laneTable drive 0) <
        shapedReturn defaults laneTable stand.asTerminated
          (shapedBootstrap defaults laneTable stand 0) := by
  decide +kernel

/-- Counterexample: a truncation needs the critic. From the same start, ten steps of standing beat
ten steps of costly driving. With shaping and no value for the last state, driving wins. -/
theorem no_bootstrap_reverses :
    let stand := tenSteps (-0.31) 0
    let drive := tenSteps (-0.5) 0.4
    plainReturn defaults drive 0 < plainReturn defaults stand 0 ∧
      shapedReturn defaults laneTable stand 0 < shapedReturn defaults laneTable drive 0 := by
  decide +kernel

/-! ## Policies of a finite process -/

/-- In a finite process with random moves, and with accepted parameters, shaping lowers the value of
a state by its potential, whatever the stationary policy. -/
theorem value_shape {p : Params α} (hp : WellFormed p) (t : Table α) (m : Process α S A)
    (π : Policy α S A) (s : S) :
    value p.discount (shape p t m) π s = value p.discount m π s - statePotential p t m s := by
  rw [value_shape_eq t m hp]

/-- In a finite process, with accepted parameters, shaping neither adds nor removes an optimal
stationary policy. -/
theorem isOptimal_shape {p : Params α} (hp : WellFormed p) (t : Table α) (m : Process α S A)
    (π : Policy α S A) : IsOptimal p.discount (shape p t m) π ↔ IsOptimal p.discount m π := by
  simp only [IsOptimal, value_shape hp, Exact.sub_le_sub_right_iff]

/-- In a finite process, with accepted parameters, shaping lowers the best possible value of each
action by the potential of the state. So the actions of a state keep their order. -/
theorem optQ_shape {p : Params α} (hp : WellFormed p) (t : Table α) (m : Process α S A) (s : S)
    (a : A) :
    optQ p.discount (shape p t m) s a = optQ p.discount m s a - statePotential p t m s := by
  obtain ⟨π, optimal⟩ := exists_isOptimal hp.isDiscount m a
  rw [optimal.optQ_eq, ((isOptimal_shape hp t m π).mpr optimal).optQ_eq, value_shape_eq t m hp,
    lookAhead_shape]

/-- In a finite process, with accepted parameters, the lead of an action over a stationary policy's
own choice is the same with and without shaping. -/
theorem advantage_shape {p : Params α} (hp : WellFormed p) (t : Table α) (m : Process α S A)
    (π : Policy α S A) (s : S) (a : A) :
    advantage p.discount (shape p t m) π s a = advantage p.discount m π s a := by
  simp only [advantage, value_shape_eq t m hp, lookAhead_shape]
  grind

/-- In a finite process, with accepted parameters, shaping never changes which of two stationary
policies has the higher expected return, whatever the chances of the starting states. -/
theorem objective_shape_le_iff {p : Params α} (hp : WellFormed p) (t : Table α) (m : Process α S A)
    (start : Distribution α S) (π other : Policy α S A) :
    objective p.discount (shape p t m) start π ≤ objective p.discount (shape p t m) start other ↔
      objective p.discount m start π ≤ objective p.discount m start other := by
  simp only [objective_shape t m hp, Exact.sub_le_sub_right_iff]

/-! ## The furthest progress as a part of the state -/

/-- The potential reads the furthest progress, which depends on the past. In the finite process that
remembers it, shaping with accepted parameters leaves the optimal stationary policies as they are.
The rewards and the policies may read the furthest progress too. -/
theorem augmented_isOptimal_shape {p : Params α} (hp : WellFormed p) (t : Table α) (w : World α S A)
    (position : S → α) (reward : Augmented S → A → Augmented S → α) (π : Policy α (Augmented S) A) :
    IsOptimal p.discount (shape p t (augment w position reward)) π ↔
      IsOptimal p.discount (augment w position reward) π :=
  isOptimal_shape hp t _ π

/-- On a move from a state that is not terminal, the shaping term for the furthest progress before
and after it is a true difference of potentials: the discounted one of the next augmented state,
less that of the present one. A terminal next state has potential 0. -/
theorem shapingStep_eq_aug (p : Params α) (t : Table α) (w : World α S A) (position : S → α)
    (reward : Augmented S → A → Augmented S → α) (s : Augmented S) (next : S)
    (running : w.terminal s.now = false) :
    let Φ := statePotential p t (augment w position reward)
    shapingStep p t (position s.furthest) (max (position s.furthest) (position next))
        (w.terminal next) = p.discount * Φ (s.moveTo position next) - Φ s ∧
      (w.terminal next = true → Φ (s.moveTo position next) = 0) := by
  rw [← progress_moveTo w position reward]
  exact ⟨shapingStep_eq_statePotential t (augment w position reward) running
    (s.moveTo position next), fun terminal => if_pos terminal⟩

/-- Counterexample: no formula in the positions before and after a step gives the shaping term, so
no potential of the position does. The move from 4 m to 4.4 m of a lane earns one term on new
ground, and another once the vehicle has been at 8 m. -/
theorem no_potential_of_position (formula : Rat → Rat → Rat) :
    ∃ furthest position next : Rat, position ≤ furthest ∧
      shapingStep defaults laneTable furthest (max furthest next) false ≠
        formula position next := by
  by_cases h : shapingStep defaults laneTable 4 (max 4 4.4) false = formula 4 4.4
  · exact ⟨8, 4, 4.4, by decide +kernel, h ▸ by decide +kernel⟩
  · exact ⟨4, 4, 4.4, Std.le_refl _, h⟩

/-! ## The table -/

/-- With accepted parameters, arcs that do not decrease and one time that is not negative for each
segment, the counts of remaining steps are not negative, never rise and finish at 0. The first is
the time of the whole path in control steps.

Rules: `timesToGo`. -/
theorem costToGoOfSteps_wellFormed {p : Params α} (hp : WellFormed p) (arcs times : List α)
    (h : IsTimedPath arcs times) :
    let t : Table α := ⟨arcs, costToGoOfSteps p times⟩
    t.WellFormed ∧ t.total = times.sum / p.controlStep :=
  ⟨h.wellFormed hp, costToGoOfSteps_headD p times⟩

/-- With accepted parameters, each table that the model builds from a path and its speeds is well
formed. So it meets the assumption of the theorems about the potential.

Rules: `segmentTimes`, `costToGoOfSteps`. -/
theorem costToGo_wellFormed {p : Params α} (hp : WellFormed p) (arcs speeds steps : List α)
    (built : costToGo p arcs speeds = .ok steps) : Table.WellFormed ⟨arcs, steps⟩ :=
  .of_costToGo hp built

/-- Read from a well-formed table, the steps that remain never rise with the progress, and are
between 0 and the total. They are the total before the path starts, and 0 at its end and beyond.
Arcs may repeat. -/
theorem remaining_isCostToGo (t : Table α) (h : t.WellFormed) : IsCostToGo t :=
  h.isCostToGo

/-- In doubles, a shaping term that is not refused is finite, and is the very term that the other
theorems are about. -/
theorem shaping_eq_step (p : Params Float) (t : Table Float) (before after term : Float)
    (terminated : Bool) (answered : shaping p t before after terminated = .ok term) :
    term = shapingStep p t before after terminated ∧ isFinite term := by
  simp only [shaping, require_bind_eq_ok] at answered
  obtain ⟨-, finite, same⟩ := answered
  cases same
  exact ⟨rfl, finite⟩

/-- Counterexample: in doubles the potential can be above 0. One double before the end of an
accepted table that falls from 25 to 0, the interpolation rounds to below 0.

Rules: `remaining`. -/
theorem potential_positive_rounding :
    let t : Table Float := ⟨[0.7, 3.8], [25, 0]⟩
    checkTable t.arcs t.steps = .ok () ∧ 0 < potential defaults t 3.7999999999999994 := by
  decide +kernel

end Fieldproof.Shaping
