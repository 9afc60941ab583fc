import Fieldproof.Proofs.Reward.Step
import Fieldproof.Proofs.Shaping

/-! # Runs of steps and their returns, with the constants that policies train with -/
namespace Fieldproof.Reward
open Shaping (discountedReturn forever shapingStep potential Table)

/-- A run of `length` steps. Step `i` takes the furthest progress along the episode's path from
`progress i` to `progress (i + 1)`. -/
structure Run (α : Type) where
  length : Nat
  step : Nat → Step α
  progress : Nat → α

variable {α : Type}

/-- No step of the run fails. -/
abbrev Run.NeverFails (run : Run α) : Prop :=
  ∀ i < run.length, (run.step i).failure = .none

/-- No step terminates the run: it was cut off, and the vehicle could have gone on. -/
abbrev Run.Truncated (run : Run α) : Prop :=
  ∀ i < run.length, (run.step i).terminates = false

variable [Exact α]

/-- None of the first `length` steps has events that add up to less than 0. -/
abbrev NoNegativeEvents (events : Nat → α) (length : Nat) : Prop :=
  ∀ i < length, 0 ≤ events i

/-- The default discount. -/
def discount : α :=
  Shaping.defaults.discount

/-- The value of steps at the floor, each with an intervention, without end: -1100. No state from
which the vehicle never fails is worth less. -/
def worstContinuation : α :=
  forever discount (stepFloor defaults)

/-- The discounted return of the default reward without shaping, where the last state is worth
`final`. -/
def plainReturn (run : Run α) (final : α) : α :=
  discountedReturn discount (fun i => stepReward defaults (run.step i) 0) run.length final

/-- The discounted return of the default reward with the default shaping term, where the last state
is worth `final`. -/
def shapedReturn (t : Table α) (run : Run α) (final : α) : α :=
  discountedReturn discount
    (fun i => stepReward defaults (run.step i) <|
      shapingStep Shaping.defaults t (run.progress i) (run.progress (i + 1))
        (run.step i).terminates)
    run.length final

/-- What an exact critic of the shaped task gives for the last state, if that state is worth `value`
without shaping. -/
def shapedBootstrap (t : Table α) (run : Run α) (value : α) : α :=
  value - potential Shaping.defaults t (run.progress run.length)

/-- The run as the theorems about shaping see it. -/
def Run.episode (run : Run α) : Shaping.Episode α where
  length := run.length
  reward i := stepReward defaults (run.step i) 0
  progress := run.progress
  terminates i := (run.step i).terminates

theorem isDiscount : Shaping.IsDiscount (discount : α) :=
  Shaping.defaults_wellFormed.isDiscount

theorem worstContinuation_eq : (worstContinuation : α) = -1100 := by
  simp only [worstContinuation, forever, stepFloor_defaults, discount, Shaping.defaults]
  grind

theorem forever_floor : forever discount (boundedDefaults.floor : α) = -1000 := by
  simp only [forever, discount, Shaping.defaults, boundedDefaults, defaults]
  grind

theorem penalty_bounded_le {failure : Failure} (fails : failure ≠ .none) :
    (penalty .bounded failure : α) ≤ forever discount boundedDefaults.floor := by
  rw [penalty_bounded fails, forever_floor]
  grind

theorem shapedReturn_eq (t : Table α) (run : Run α) (final : α) :
    shapedReturn t run final = Shaping.shapedReturn Shaping.defaults t run.episode final :=
  congrArg (discountedReturn discount · run.length final)
    (funext fun _ => stepReward_shaped rfl _ _)

theorem shapedReturn_of_truncated (t : Table α) {run : Run α} (h : run.Truncated) (final : α) :
    shapedReturn t run (shapedBootstrap t run final) =
      plainReturn run final - potential Shaping.defaults t (run.progress 0) :=
  (shapedReturn_eq ..).trans (Shaping.shaped_boot_return _ t run.episode h final)

theorem le_plainReturn {run : Run α} (h : run.NeverFails) {low final : α}
    (hlow : low ≤ worstContinuation) (hfinal : low ≤ final) : low ≤ plainReturn run final := by
  refine Shaping.le_discountedReturn isDiscount hlow (fun i hi => Std.le_of_lt ?_) hfinal
  have := lt_stepReward (run.step i)
  rwa [h i hi, penalty_none, Lean.Grind.Semiring.add_zero] at this

theorem failing_lt_plainReturn {s : Step α} (accepted : Accepted defaults s.quantities)
    (fails : s.failure ≠ .none) {run : Run α} (h : run.NeverFails) {final : α}
    (hfinal : worstContinuation ≤ final) : stepReward defaults s 0 < plainReturn run final := by
  have := stepReward_failing_le accepted fails
  have continues := le_plainReturn h (Std.le_refl _) hfinal
  rw [worstContinuation_eq] at continues
  clear h
  grind

theorem penalty_le_discounted {failure : Failure} (fails : failure ≠ .none) {run : Run α}
    (h : run.NeverFails) {final : α}
    (hfinal : penalty .residual failure + stepFloor defaults ≤ final) :
    penalty .residual failure ≤ discount * plainReturn run final := by
  have high : (penalty .residual failure : α) ≤ -1200 := by rw [penalty_residual fails]; grind
  rw [stepFloor_defaults] at hfinal
  have := le_plainReturn h (by rw [worstContinuation_eq]; clear h; grind) hfinal
  simp only [discount, Shaping.defaults]
  clear h
  grind

end Fieldproof.Reward
