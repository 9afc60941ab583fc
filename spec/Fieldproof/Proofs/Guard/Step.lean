import Fieldproof.Guard
import Fieldproof.Proofs.Basic
import Fieldproof.Proofs.Double.Sign
import Fieldproof.Proofs.Shield.Rules

/-! # What the guard accepts, and what one step of it does -/
namespace Fieldproof.Guard
open Residual (Command)
open Shield (Between)

section
variable {α : Type} [Number α]

/-- The parameters pass `check`. -/
abbrev WellFormed (p : Params α) : Prop :=
  check p = .ok ()

/-- The command breaks no rule of the guard. -/
abbrev Accepts (p : Params α) (s : State α) (i : Input α) (c : Command α) : Prop :=
  brokenRule p s i c = none

/-- The region of one more step under a command, and the stop after it. -/
abbrev stopRegion (p : Params α) (i : Input α) (c : Command α) : Region α :=
  region p (stop p i.motion c) c.speed

/-- The stop of a command may go further backwards than forwards. -/
abbrev backs (p : Params α) (m : Motion α) (c : Command α) : Bool :=
  (stop p m c).forward < (stop p m c).backward

/-- The region, grown by the errors of the pose. -/
abbrev mapRegion (p : Params α) (r : Region α) : Region α :=
  padded r (mapError p r)

/-- The stop of a command is short and straight enough to have a region. That region is within
sight and within the reach of the map, and holds no wall and no return. A beam without a usable
range leaves through the end of the body that trails. -/
structure RegionFree (p : Params α) (i : Input α) (c : Command α) : Prop where
  bounded : bounded (stop p i.motion c) = true
  inSight : inRange (stopRegion p i c) p.scanOrigin (sightOf p i.scan p.sight) = true
  onMap : inRange (mapRegion p (stopRegion p i c)) zero (reachOf i.map) = true
  walls : ∀ w ∈ i.map.walls, wallClear (mapRegion p (stopRegion p i c)) i.pose w = true
  blind : ∀ b ∈ i.scan.returns, usable b = false → trails p (backs p i.motion c) b = true
  returns : ∀ b ∈ i.scan.returns, usable b = true → returnClear p (stopRegion p i c) b = true

/-- Within `reach` of a region there is no limit of sight or of the map, no mapped corner, and no
return that the map does not explain. -/
structure NobodyWithin (p : Params α) (i : Input α) (r : Region α) (reach : α) : Prop where
  inSight : inRange r p.scanOrigin (sightOf p i.scan p.personSight - reach) = true
  onMap : inRange (mapRegion p r) zero (reachOf i.map - reach) = true
  corners : ∀ corner ∈ i.map.corners,
    cornerClear (mapRegion p r) i.pose (reach * (one + p.headingError) + slack) corner = true
  returns : ∀ b ∈ i.scan.returns, usable b = true → explained p i.pose i.map.walls b = false →
    returnFar p r reach b = true

/-- The rule for people: the vehicle creeps, or nobody can get to the region before it does. -/
abbrev SparesPeople (p : Params α) (s : State α) (i : Input α) (c : Command α) : Prop :=
  creeps p s i.motion c = true ∨
    NobodyWithin p i (stopRegion p i c) (personReach p (stop p i.motion c))

variable {p : Params α} {s : State α} {i : Input α} {c : Command α}

theorem _root_.Fieldproof.bind_eq_ok {first rest : Except String Unit} :
    (first >>= fun _ => rest) = .ok () ↔ first = .ok () ∧ rest = .ok () := by
  cases first <;> simp [bind, Except.bind]

private theorem ite_some_eq_none {β : Type} {holds : Bool} {a : β} {rest : Option β} :
    (if (!holds) = true then some a else rest) = none ↔ holds = true ∧ rest = none := by
  cases holds <;> simp

private theorem not_or_eq_true {a b : Bool} : (!a || b) = true ↔ (a = true → b = true) := by
  cases a <;> simp

private theorem or_eq_true {a b : Bool} : (a || b) = true ↔ (a = false → b = true) := by
  cases a <;> simp

theorem personRule_eq_none {r : Region α} {reach : α} :
    personRule p i r reach = none ↔ NobodyWithin p i r reach := by
  simp only [personRule, ite_some_eq_none, Bool.and_eq_true, List.all_eq_true, and_true,
    Bool.or_assoc, not_or_eq_true, Bool.or_comm (returnFar ..)]
  simp only [or_eq_true]
  exact ⟨fun ⟨⟨a, b⟩, c, d⟩ => ⟨a, b, c, d⟩, fun ⟨a, b, c, d⟩ => ⟨⟨a, b⟩, c, d⟩⟩

theorem regionFree_iff : RegionFree p i c ↔ bounded (stop p i.motion c) = true ∧
    standingRule p i (stopRegion p i c) (backs p i.motion c) = none := by
  simp only [standingRule, ite_some_eq_none, Bool.and_eq_true, List.all_eq_true, and_true,
    not_or_eq_true]
  simp only [or_eq_true]
  exact ⟨fun ⟨a, b, c, d, e, f⟩ => ⟨a, ⟨b, c⟩, d, e, f⟩,
    fun ⟨a, ⟨b, c⟩, d, e, f⟩ => ⟨a, b, c, d, e, f⟩⟩

theorem accepts_iff : Accepts p s i c ↔ computable p i c = true ∧ abs c.speed ≤ p.maxSpeed ∧
    lateralKept p i.motion c = true ∧ RegionFree p i c ∧ SparesPeople p s i c := by
  simp only [Accepts, brokenRule, ite_some_eq_none, regionFree_iff, SparesPeople,
    ← personRule_eq_none, decide_eq_true_eq, stopRegion, backs]
  cases standingRule p i _ _ <;> cases creeps p s i.motion c <;> simp

theorem Accepts.trusted (h : Accepts p s i c) : i.trusted = true := by
  have := (accepts_iff.mp h).1
  simp only [computable, Bool.and_eq_true] at this
  simp only [this]

theorem step_of_accepts (h : Accepts p s i c) :
    step p s i c = ⟨⟨c.curvature, creeps p s i.motion c⟩, c, none⟩ := by
  simp only [step, show brokenRule p s i c = none from h, Option.isNone_none, if_true]

private theorem firstAccepted_eq_some {lower : Command α} {caps : List α}
    (h : firstAccepted p s i c caps = some lower) :
    Accepts p s i lower ∧ ∃ cap, lower = ⟨c.curvature, slowed c.speed cap⟩ := by
  induction caps with
  | nil => cases h
  | cons cap later ih =>
    simp only [firstAccepted, Bool.and_eq_true, Option.isNone_iff_eq_none] at h
    split at h
    next accepted => cases h; exact ⟨accepted.2, cap, rfl⟩
    next => exact ih h

/-- A step accepts the command or a slower one, or else stops along the curvature of its state. -/
theorem step_cases (p : Params α) (s : State α) (i : Input α) (c : Command α) :
    let o := step p s i c
    (Accepts p s i o.command ∧ o.state = ⟨o.command.curvature, creeps p s i.motion o.command⟩ ∧
        (o.command = c ∨ ∃ cap, o.command = ⟨c.curvature, slowed c.speed cap⟩)) ∨
      o.state = s ∧ o.command = ⟨s.curvature, zero⟩ := by
  by_cases h : Accepts p s i c
  · rw [step_of_accepts h]
    exact .inl ⟨h, rfl, .inl rfl⟩
  · simp only [step, Option.isNone_iff_eq_none, if_neg h]
    cases found : firstAccepted p s i c (caps p i.motion c) with
    | none => exact .inr ⟨rfl, rfl⟩
    | some lower => exact .inl ((firstAccepted_eq_some found).imp_right (⟨rfl, .inr ·⟩))

theorem step_curvature (p : Params α) (s : State α) (i : Input α) (c : Command α) :
    (step p s i c).state.curvature = (step p s i c).command.curvature := by
  rcases step_cases p s i c with ⟨-, state, -⟩ | ⟨state, command⟩
  · rw [state]
  · rw [state, command]

theorem step_of_not_accepts (h : ¬Accepts p s i (step p s i c).command) :
    (step p s i c).state = s ∧ (step p s i c).command = ⟨s.curvature, zero⟩ :=
  (step_cases p s i c).resolve_left (h ·.1)

end

open scoped Double.ByRank

theorem slowed_between {speed : Float} (h : isNaN speed = false) (cap : Float) :
    Between zero speed (slowed speed cap) := by
  grind [slowed]

theorem step_between (p : Params Float) (s : State Float) (i : Input Float) {c : Command Float}
    (h : isNaN c.speed = false) : Between zero c.speed (step p s i c).command.speed := by
  rcases step_cases p s i c with ⟨-, -, same | ⟨cap, same⟩⟩ | ⟨-, same⟩ <;> rw [same] <;> clear same
  · grind
  · exact slowed_between h cap
  · grind

end Fieldproof.Guard
