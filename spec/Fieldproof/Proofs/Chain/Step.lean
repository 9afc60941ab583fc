import Fieldproof.Chain
import Fieldproof.Proofs.Action
import Fieldproof.Proofs.Gear
import Fieldproof.Proofs.Guard.Step

/-! # What the stages of one control step do to the command -/
namespace Fieldproof.Chain
open Residual (Command)
open Shield (Between CurvatureInLimits)
open scoped Double.ByRank

section
variable {α : Type} [Number α]

/-- The parameters pass `check`. -/
abbrev WellFormed (p : Params α) : Prop :=
  check p = .ok ()

/-- In a step from the state `s`, the guard would accept the command `c`. -/
abbrev GuardAccepts (p : Params α) (s : State α) (i : Input α) (c : Command α) : Prop :=
  Guard.Accepts p.guard (guardState p s) (guardInput i (step p s i).fault) c

/-- The guard's part of a control step. -/
abbrev guarded (p : Params α) (s : State α) (i : Input α) : Guard.Output α :=
  Guard.step p.guard (guardState p s) (guardInput i (step p s i).fault) (step p s i).shielded.capped

variable {p : Params α} {s : State α} {i : Input α}

theorem WellFormed.stages (h : WellFormed p) :
    Shield.WellFormed p.shield ∧ Guard.WellFormed p.guard :=
  have ⟨shield, later⟩ := bind_eq_ok.mp (bind_eq_ok.mp (bind_eq_ok.mp h).2).2
  ⟨shield, (bind_eq_ok.mp later).2⟩

theorem step_command : (step p s i).command = (guarded p s i).command := rfl

theorem step_guard : (step p s i).state.guard = (guarded p s i).state := rfl

theorem step_curvature : (step p s i).state.guard.curvature = (step p s i).command.curvature :=
  Guard.step_curvature ..

theorem GuardAccepts.fault {c : Command α} (h : GuardAccepts p s i c) : (step p s i).fault = none :=
  Option.isNone_iff_eq_none.mp h.trusted

theorem step_of_not_accepts (h : ¬GuardAccepts p s i (step p s i).command) :
    (step p s i).state.guard = guardState p s ∧
      (step p s i).command = ⟨(guardState p s).curvature, zero⟩ :=
  Guard.step_of_not_accepts h

theorem step_geared : (step p s i).shielded.geared =
    Gear.step p.gear s.gear (step p s i).shielded.safe.speed i.reading.speed := rfl

theorem step_clipped : (step p s i).shielded.clipped = Action.clip p.shield
    ⟨(step p s i).shielded.safe.curvature, (step p s i).shielded.geared.speed⟩ := rfl

theorem step_capped : (step p s i).shielded.capped = ⟨(step p s i).shielded.clipped.curvature,
    Guard.slowed (step p s i).shielded.clipped.speed (permitted p s i).cap⟩ := rfl

theorem step_safe : ∃ input, (step p s i).shielded.safe = Shield.shield p.shield input := ⟨_, rfl⟩

theorem step_gear : (step p s i).state.gear = (step p s i).shielded.geared.state := rfl

end

theorem between_trans {a b c : Float} (first : Between zero a b) (second : Between zero b c) :
    Between zero a c := by
  grind

theorem suits_of_between {gear : Gear.Direction} {a b : Float} (suits : Gear.Suits gear a)
    (h : Between zero a b) : Gear.Suits gear b := by
  cases gear <;> simp only [Gear.Suits] at suits ⊢ <;> grind

theorem inLimits_of_between {p : Shield.Params Float} (hp : Shield.WellFormed p) {a b : Float}
    (limits : Shield.SpeedInLimits p a) (h : Between zero a b) : Shield.SpeedInLimits p b := by
  have := hp.accepted.minSpeed.2
  have := hp.accepted.maxSpeed.2
  clear hp
  grind

variable {p : Params Float} (hp : Shield.WellFormed p.shield) (s : State Float) (i : Input Float)
include hp

theorem safe_inLimits : Action.InLimits p.shield
    ⟨(step p s i).shielded.safe.curvature, (step p s i).shielded.safe.speed⟩ := by
  obtain ⟨input, same⟩ := step_safe (p := p) (s := s) (i := i)
  rw [same]
  exact Shield.shield_actuator _ input hp

/-- The gear logic only stops, so the clip finds nothing to do. -/
theorem clipped_eq : (step p s i).shielded.clipped =
    ⟨(step p s i).shielded.safe.curvature, (step p s i).shielded.geared.speed⟩ := by
  have ⟨curvature, speed⟩ := safe_inLimits hp s i
  rw [step_clipped]
  refine Action.clip_eq_self ⟨curvature, ?_⟩
  rcases Gear.gear_only_stops p.gear s.gear (step p s i).shielded.safe.speed i.reading.speed
    with same | same <;> simp only [step_geared, same]
  · exact speed
  · exact ⟨hp.accepted.minSpeed.2, hp.accepted.maxSpeed.2⟩

theorem speeds_between :
    let o := step p s i
    Between zero o.shielded.safe.speed o.shielded.geared.speed ∧
      Between zero o.shielded.geared.speed o.shielded.capped.speed ∧
      Between zero o.shielded.capped.speed o.command.speed := by
  have number {a x : Float} (h : Between zero a x) : isNaN x = false := by clear hp; grind
  have safe := (Double.le_iff_rank.mp (safe_inLimits hp s i).2.2).1
  have geared :
      Between zero (step p s i).shielded.safe.speed (step p s i).shielded.geared.speed := by
    have := Gear.gear_only_stops p.gear s.gear (step p s i).shielded.safe.speed i.reading.speed
    rw [← step_geared] at this
    clear hp number
    grind
  have capped := Guard.slowed_between (number geared) (permitted p s i).cap
  have same : (step p s i).shielded.capped.speed =
      Guard.slowed (step p s i).shielded.geared.speed (permitted p s i).cap := by
    rw [step_capped, clipped_eq hp]
  rw [← same] at capped
  exact ⟨geared, capped, step_command (p := p) ▸ Guard.step_between _ _ _ (number capped)⟩

theorem guardState_inLimits : CurvatureInLimits p.shield (guardState p s).curvature :=
  (Action.clip_bounds p.shield hp ⟨s.guard.curvature, zero⟩).1

theorem curvature_inLimits : CurvatureInLimits p.shield (step p s i).command.curvature := by
  have capped : CurvatureInLimits p.shield (step p s i).shielded.capped.curvature := by
    rw [step_capped, clipped_eq hp]
    exact (safe_inLimits hp s i).1
  rw [step_command]
  rcases Guard.step_cases p.guard (guardState p s) (guardInput i (step p s i).fault)
    (step p s i).shielded.capped with ⟨-, -, same | ⟨_, same⟩⟩ | ⟨-, same⟩ <;> rw [guarded, same]
  · exact capped
  · exact capped
  · exact guardState_inLimits hp s

/-- After a step, the guard holds the very curvature that was sent. -/
theorem guardState_step :
    (guardState p (step p s i).state).curvature = (step p s i).command.curvature := by
  have limits := curvature_inLimits hp s i
  simp only [guardState, step_curvature, Action.numberOrZero, (Double.le_iff_rank.mp limits.2).1,
    Bool.false_eq_true, if_false, Shield.limitCurvature, Double.clamp_eq_self limits]

end Fieldproof.Chain
