import Fieldproof.Proofs.Reward.Behaviours
import Fieldproof.Proofs.Reward.Failures
import Fieldproof.Proofs.Reward.Samples

/-! # Theorems about the reward -/
namespace Fieldproof.Reward
open Shaping (discountedReturn forever IsDiscount shapingStep potential remaining Table)

variable {α : Type} [Exact α]

/-! ## The bounded map -/

/-- With accepted parameters, the bounded map keeps the strict order of any two dense sums, and it
never reaches its floor. -/
theorem bounded_strictMono {p : Params α} (hp : WellFormed p) :
    (∀ d e, d < e → bounded p d < bounded p e) ∧ ∀ d, p.floor < bounded p d :=
  ⟨fun _ _ => bounded_lt_bounded hp, floor_lt_bounded hp⟩

/-- Counterexample: in doubles the bounded map can swap two dense sums. Of these two neighbours, the
higher one comes out lower, by about 3.6e-15.

Rules: `bound`, `bounded`. -/
theorem bounded_not_monotone :
    let d : Float := -20.584914700159633
    let next : Float := -20.58491470015963
    let drop := corrected defaults d - corrected defaults next
    NextAboveNegative d next ∧ d < next ∧ corrected defaults next < corrected defaults d ∧
      3.55e-15 < drop ∧ drop < 3.6e-15 := by
  decide +kernel

/-- In doubles the floor can be reached. A dense sum of -1e9 and its correction add up to exactly
the floor, although the map's own formula still gives a little more.

Rules: `bound`. -/
theorem bounded_reaches_floor :
    corrected defaults (-1e9 : Float) = defaults.floor ∧ (defaults : Params Float).floor = -5 ∧
      bounded defaults (-1e9 : Float) = -4.999999991 := by
  decide +kernel

/-- Counterexample: the reward needs its guard on the size of the dense sum. In doubles, a sum of
-1e17 and its correction add up to 0 instead of the floor. A collision far enough off the lane would
so earn 0, and the guarded reward refuses that step.

Rules: `bound`. -/
theorem unguarded_bound_cancels :
    let terms : Terms Float := termsOf defaults (offLane 1e10)
    let collision : Float := eventReward defaults .none .collision true
    corrected defaults (-1e17 : Float) = 0 ∧ total defaults terms collision false 0 = 0 ∧
      reward defaults terms collision false 0 = .error "dense sum out of range" := by
  decide +kernel

/-- Inside the bounded map an intervention would cost almost nothing. At a dense sum of -29, the
default cost of 0.5 would lower the result by 0.00492, to three digits, in doubles.

Rules: `bound`, `bounded`. -/
theorem intervention_cost_small :
    let cost : Float := corrected defaults (-29) - corrected defaults (-29 - defaults.shieldCost)
    0.004915 < cost ∧ cost < 0.004925 ∧ cost < 0.005 := by
  decide +kernel

/-! ## The reward of one step -/

/-- In the residual variant, the model's sum is the bounded dense sum, less the cost of an
intervention if there was one, plus the events and the shaping term. -/
theorem residualReward_eq {p : Params α} (residual : p.variant = .residual) (t : Terms α)
    (events : α) (intervened : Bool) (shaping : α) :
    total p t events intervened shaping =
      bounded p (denseSum t) - (if intervened then p.shieldCost else 0) + events + shaping := by
  simp only [total_residual _ _ _ _ residual, shieldTerm, Exact.zero_eq]
  grind

/-- With accepted parameters, a step earns more than the floor less the cost of an intervention,
before its events and shaping, however bad its dense sum. By default that limit is -5.5. -/
theorem penaltyOutside_gt {p : Params α} (hp : WellFormed p) (d : α) (intervened : Bool) :
    stepFloor p < bounded p d + shieldTerm p intervened ∧ stepFloor (defaults : Params α) = -5.5 :=
  ⟨stepFloor_lt hp d intervened, stepFloor_defaults⟩

/-- With accepted parameters, in any variant, no accepted step within the limits of one step has a
dense sum above that of the most progress and checkpoints at no cost but time. By default that is
36.75. The guards of the residual variant enforce those limits.

Rules: `denseTerms`. -/
theorem dense_le_of_limits {p : Params α} (hp : WellFormed p) (q : Quantities α)
    (h : Accepted p q) (limits : WithinStepLimits p q) :
    denseSum (termsOf p q) ≤ bestDense p ∧ bestDense (defaults : Params α) = 36.75 :=
  ⟨denseSum_le_bestDense hp limits h, bestDense_defaults⟩

/-- With the defaults and a well-formed table, take an accepted step whose furthest progress does
not fall. The size of its shaped reward is at most 1505.5, or, if that is more, the best dense sum,
the best bonus and the shaping weight of the whole path together.

Rules: `total`, `penalty`. -/
theorem spec_reward_bound {t : Table α} (ht : t.WellFormed) (s : Step α)
    (h : Accepted defaults s.quantities) (before after : α) (advances : before ≤ after) :
    abs (stepReward defaults s (shapingStep Shaping.defaults t before after s.terminates)) ≤
      max 1505.5
        (bestDense defaults + bestBonus defaults + Shaping.defaults.costPerStep * t.total) :=
  abs_stepReward_le h (Shaping.shapingStep_range Shaping.defaults_wellFormed ht advances _)

/-! ## Crop never pays -/

/-- Suppose, with accepted parameters, that being in crop costs more than all the energy of a lane
step. Then energy and presence together are worse for an accepted step in crop, even if it uses no
energy at all. -/
theorem presence_term_fix {p : Params α} (hp : WellFormed p) (k : α) (crop lane : Quantities α)
    (h : CropAgainstLane p k crop lane) :
    (termsOf p crop).energy + (termsOf p crop).presence <
      (termsOf p lane).energy + (termsOf p lane).presence :=
  h.energy_presence_lt hp

/-- Suppose, with accepted parameters, that being in crop costs more than all the energy of a lane
step. Then, in each variant, an accepted step in crop earns less than a lane step with as much
progress. This assumes the same events, intervention and shaping, and that the lane step loses no
more on crushed crop, tracking, smoothness, safety and gear changes together. -/
theorem spec_crop_never_pays {p : Params α} (hp : WellFormed p) (k : α) (crop lane : Quantities α)
    (h : CropAgainstLane p k crop lane) (progress : crop.progress ≤ lane.progress)
    (noWorse : conduct (termsOf p crop) ≤ conduct (termsOf p lane))
    (events : α) (intervened : Bool) (shaping : α) :
    total p (termsOf p crop) events intervened shaping <
      total p (termsOf p lane) events intervened shaping :=
  total_lt_total _ _ _ hp (h.denseSum_lt hp progress noWorse)

/-- Counterexample: the energy bound alone does not make the lane better. With the defaults, a step
that touches crop on its path earns more than one with the same progress and energy that is outside
crop but 5 m off its path. -/
theorem spec_crop_never_pays_counterexample :
    let crop : Quantities Rat := { onLane with inCrop := true }
    let lane : Quantities Rat := offLane 5
    CropAgainstLane defaults 1 crop lane ∧ Accepted defaults lane ∧ crop.progress = lane.progress ∧
      total defaults (termsOf defaults lane) 0 false 0 <
        total defaults (termsOf defaults crop) 0 false 0 := by
  decide +kernel

/-! ## Failures in the bounded variant -/

/-- In the bounded variant, with accepted parameters, take a penalty that is no better than earning
the floor without end. Going on for any number of steps is worth at least that penalty, if no step
has negative events and the last state is worth at least the penalty. Only the penalty is compared:
with the reward of the failing step itself, failing can earn more than going on, as
`failure_pays_on_a_good_step` shows.

Rules: `bounded`. -/
theorem failure_never_pays {p : Params α} (hp : WellFormed p) (variant : p.variant = .bounded)
    {γ : α} (hγ : IsDiscount γ) (failure : α) (severe : failure ≤ forever γ p.floor)
    (terms : Nat → Terms α) (events : Nat → α) (length : Nat)
    (hevents : NoNegativeEvents events length) (final : α) (hfinal : failure ≤ final) :
    failure ≤ discountedReturn γ (fun i => total p (terms i) (events i) false 0) length final := by
  refine Shaping.le_discountedReturn hγ severe (fun i hi => ?_) hfinal
  have := floor_lt_bounded hp (denseSum (terms i))
  grind [total_bounded]

/-- In the bounded variant a collision costs 1250 and each other failure 1000. With the defaults,
earning the floor without end is worth -1000. So no failure's penalty is better than going on, if no
step has negative events and the last state is worth at least that penalty. The reward of the
failing step itself is not counted. -/
theorem failure_never_pays_v2 (failure : Failure) (fails : failure ≠ .none) (terms : Nat → Terms α)
    (events : Nat → α) (length : Nat) (hevents : NoNegativeEvents events length) (final : α)
    (hfinal : penalty .bounded failure ≤ final) :
    (penalty .bounded failure : α) = (if failure = .collision then -1250.0 else -1000.0) ∧
      forever discount (boundedDefaults.floor : α) = -1000 ∧
      penalty .bounded failure ≤
        discountedReturn discount (fun i => total boundedDefaults (terms i) (events i) false 0)
          length final :=
  ⟨penalty_bounded fails, forever_floor,
    failure_never_pays boundedDefaults_wellFormed rfl isDiscount _ (penalty_bounded_le fails) terms
      events length hevents final hfinal⟩

/-- Counterexample: the bounded variant's penalties do not cover the reward of the failing step
itself. Getting stuck on a good lane step earns more than going on without end 100 m off the lane,
although that is worth more than the penalty. This holds wherever the return is cut off. -/
theorem failure_pays_on_a_good_step (length : Nat) :
    let failing : Step Rat := { quantities := onLane, failure := .stuck }
    let far : Rat := stepReward boundedDefaults { quantities := offLane 100 } 0
    let goOn := discountedReturn discount (fun _ => far) length (forever discount far)
    0 < denseSum (termsOf boundedDefaults failing.quantities) ∧
      penalty .bounded .stuck < goOn ∧ goOn < stepReward boundedDefaults failing 0 := by
  simp only [Shaping.discountedReturn_forever isDiscount]
  decide +kernel

/-! ## Failures in the residual variant -/

/-- In doubles, with the defaults, each penalty of the residual variant is no better than earning
-5.5 on each step without end. It stays below that value, and below -1100, with the best dense sum
and the best bonus added. A collision, at -1500, is the worst; each other failure costs 1200. -/
theorem spec_failure_inequalities (failure : Failure) (fails : failure ≠ .none) :
    let cost : Float := penalty .residual failure
    let worst : Float := stepFloor defaults / (1 - Shaping.defaults.discount)
    let best : Float := bestDense defaults + bestBonus defaults + cost
    cost ≤ worst ∧ best < worst ∧ best < -1100 ∧ penalty .residual .collision ≤ cost ∧
      cost = if failure = .collision then -1500 else -1200 := by
  cases failure <;> first | contradiction | decide +kernel

/-- With the defaults and before shaping, failing on a step is no better than taking the same step
without the failure and going on. The steps that follow do not fail, and their last state is worth
at least the penalty less 5.5. A later and worse failure is not covered.

Rules: `total`, `eventReward`. -/
theorem spec_failure_event_never_pays (s : Step α) (fails : s.failure ≠ .none) (rest : Run α)
    (h : rest.NeverFails) (final : α)
    (hfinal : penalty .residual s.failure + stepFloor defaults ≤ final) :
    stepReward defaults s 0 ≤
      stepReward defaults { s with failure := .none } 0 + discount * plainReturn rest final := by
  have := penalty_le_discounted fails h hfinal
  have := bonus_le_bonus_none (α := α) defaults_wellFormed s.milestone s.failure s.wholeMission
  simp only [stepReward_eq (p := (defaults : Params α)) rfl, penalty_none]
  grind

/-- With the defaults and before shaping, an accepted step that fails earns at most -1113.25. That
is less than any run without a failure, whatever its steps, if its last state is worth at least
-1100, the value of the worst steps without end. The end of an episode, worth 0, is such a state.

Rules: `total`, `denseTerms`, `eventReward`, `penalty`. -/
theorem spec_failure_cross_step (s : Step α) (accepted : Accepted defaults s.quantities)
    (fails : s.failure ≠ .none) (run : Run α) (h : run.NeverFails) (final : α)
    (hfinal : worstContinuation ≤ final) :
    stepReward defaults s 0 ≤ -1113.25 ∧ stepReward defaults s 0 < plainReturn run final :=
  ⟨stepReward_failing_le accepted fails, failing_lt_plainReturn accepted fails h hfinal⟩

/-- With the defaults, failing at once is worse than standing, and standing is worse than driving
the lane for as long, both without shaping and with it. Driving means at least 4 m/s with little
waste. It is assumed that the state after standing is worth at least -1100, the value of the worst
steps without end, and the state after driving no less than the state after standing.

Rules: `total`, `termsOf`, `shapingStep`. -/
theorem spec_attractor_order (t : Table α) (failing stop lane : Run α)
    (h : Alternatives failing stop lane) (stopFinal laneFinal : α)
    (hstop : worstContinuation ≤ stopFinal) (hlane : stopFinal ≤ laneFinal) :
    (plainReturn failing 0 < plainReturn stop stopFinal ∧
      plainReturn stop stopFinal < plainReturn lane laneFinal) ∧
    (shapedReturn t failing 0 < shapedReturn t stop (shapedBootstrap t stop stopFinal) ∧
      shapedReturn t stop (shapedBootstrap t stop stopFinal) <
        shapedReturn t lane (shapedBootstrap t lane laneFinal)) :=
  ⟨h.plain_order hstop hlane, h.shaped_order t hstop hlane⟩

/-! ## Failures under other parameters -/

/-- `checkFailures` accepts exactly the residual variant with parameters for which each penalty is
no better than the worst steps without end, and stays below that value with the most that its step
can earn. -/
theorem checkFailures_iff (p : Params α) (shaping : Shaping.Params α) :
    (checkFailures p shaping).isOk = true ↔
      p.variant = .residual ∧ ∀ failure ≠ .none,
        penalty .residual failure ≤ worstValue p shaping ∧
          bestBeforePenalty p + penalty .residual failure < worstValue p shaping := by
  refine checkFailures_isOk.trans (and_congr_right' ⟨fun h failure fails => ?_, (· .stuck nofun)⟩)
  have := penalty_le_stuck (α := α) fails
  grind

/-- With any parameters that pass `checkFailures`, and before shaping, failing on a step is no
better than taking the same step without the failure and going on. The steps that follow do not
fail, and their last state is worth at least the penalty and one worst step together.

Rules: `total`, `eventReward`. -/
theorem checked_failure_never_pays {p : Params α} {shaping : Shaping.Params α}
    (h : FailuresChecked p shaping) (s : Step α) (fails : s.failure ≠ .none) (rest : Run α)
    (never : rest.NeverFails) (final : α)
    (hfinal : penalty .residual s.failure + stepFloor p ≤ final) :
    stepReward p s 0 ≤
      stepReward p { s with failure := .none } 0 +
        shaping.discount * returnOf p shaping rest final := by
  have := penalty_le_discounted_returnOf h fails never hfinal
  have := bonus_le_bonus_none h.1 s.milestone s.failure s.wholeMission
  simp only [stepReward_eq (checkFailures_isOk.mp h.2.2).1, penalty_none]
  clear h never
  grind

/-- With any parameters that pass `checkFailures`, and before shaping, an accepted step that fails
earns less than any run without a failure, if its last state is worth at least the worst steps
without end.

Rules: `total`, `denseTerms`, `eventReward`, `penalty`. -/
theorem checked_failure_cross_step {p : Params α} {shaping : Shaping.Params α}
    (h : FailuresChecked p shaping) (s : Step α) (accepted : Accepted p s.quantities)
    (fails : s.failure ≠ .none) (run : Run α) (never : run.NeverFails) (final : α)
    (hfinal : worstValue p shaping ≤ final) : stepReward p s 0 < returnOf p shaping run final :=
  have ⟨residual, below⟩ := (checkFailures_iff p shaping).mp h.2.2
  Std.lt_of_le_of_lt (stepReward_le_bestBeforePenalty h.1 residual accepted fails) <|
    Std.lt_of_lt_of_le (below _ fails).2 (le_returnOf h never (Std.le_refl _) hfinal)

/-- Shaping does not change that, although a failure gives back the potential. With any parameters
that pass `checkFailures`, the shaped reward of an accepted step that fails is less than the shaped
return of any run from the same progress that is cut off, valued by an exact critic.

Rules: `total`, `denseTerms`, `eventReward`, `penalty`. -/
theorem checked_failure_shaped {p : Params α} {shaping : Shaping.Params α}
    (h : FailuresChecked p shaping) (t : Table α) (s : Step α) (accepted : Accepted p s.quantities)
    (fails : s.failure ≠ .none) (after : α) (run : Run α) (cut : run.Truncated) (final : α)
    (hfinal : worstValue p shaping ≤ final) :
    stepReward p s (shapingStep shaping t (run.progress 0) after true) <
      shapedReturnOf p shaping t run (final - potential shaping t (run.progress run.length)) := by
  have residual := (checkFailures_isOk.mp h.2.2).1
  have := checked_failure_cross_step h s accepted fails run
    (fun i hi => by have := cut i hi; simp_all [Step.terminates]) final hfinal
  rw [stepReward_shaped residual, shapedReturnOf_truncated residual t cut]
  simp only [shapingStep, if_true, Exact.zero_eq]
  clear h accepted cut
  grind

/-! ## The shaping term in the reward -/

/-- With accepted parameters and a well-formed table, the potential is never above 0, and never
below minus the shaping weight, 0.55 by default, times the steps of the whole path. -/
theorem spec_potential_bounds {p : Shaping.Params α} (hp : Shaping.WellFormed p) {t : Table α}
    (ht : t.WellFormed) (progress : α) :
    -(p.costPerStep * t.total) ≤ potential p t progress ∧ potential p t progress ≤ 0 :=
  Shaping.potential_range hp ht progress

/-- With the defaults, take a run that is cut off, and an exact critic of the shaped task. The
return of the shaped reward is that of the unshaped reward, less the potential of the first state.

Rules: `total`, `shapingStep`. -/
theorem spec_truncation (t : Table α) (run : Run α) (h : run.Truncated) (final : α) :
    shapedReturn t run (shapedBootstrap t run final) =
      plainReturn run final - potential Shaping.defaults t (run.progress 0) :=
  shapedReturn_of_truncated t h final

/-- In the residual variant, compare a step that drives on with one that stands at the same
progress, where neither terminates. Shaping widens the lead of driving by the discount, times the
shaping weight, 0.55 by default, times the reference steps that it gains.

Rules: `total`. -/
theorem spec_shaped_step_difference {p : Params α} (residual : p.variant = .residual)
    (shaping : Shaping.Params α) (t : Table α) (drive stop : Step α) (before after : α) :
    stepReward p drive (shapingStep shaping t before after false) -
        stepReward p stop (shapingStep shaping t before before false) =
      stepReward p drive 0 - stepReward p stop 0 +
        shaping.discount * shaping.costPerStep * (remaining t before - remaining t after) := by
  rw [stepReward_shaped residual drive, stepReward_shaped residual stop]
  simp only [shapingStep, potential]
  grind

/-- With the defaults, a failure gives back the potential. The events and the shaping term of its
step add up to -1200, or -1500 for a collision, plus 0.55 for each reference step that remained,
plus the bonus of a milestone if the step has one.

Rules: `penalty`, `potential`. -/
theorem spec_failure_step_shaped (t : Table α) (failure : Failure) (fails : failure ≠ .none)
    (milestone : Milestone) (wholeMission : Bool) (before after : α) :
    eventReward defaults milestone failure wholeMission +
        shapingStep Shaping.defaults t before after true =
      (if failure = .collision then -1500 else -1200) + 0.55 * remaining t before +
        if milestone = .none then 0 else bonus defaults milestone failure wholeMission := by
  have : bonus (defaults : Params α) .none failure wholeMission = 0 := rfl
  rw [eventReward, show (defaults : Params α).variant = .residual from rfl]
  simp only [penalty_residual fails, shapingStep, potential, Shaping.defaults, Exact.zero_eq]
  grind

end Fieldproof.Reward
