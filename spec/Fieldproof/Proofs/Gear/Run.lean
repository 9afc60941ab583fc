import Fieldproof.Gear
import Fieldproof.Proofs.Basic
import Fieldproof.Proofs.Double.Sign

/-! # The gear logic over many control steps -/
namespace Fieldproof.Gear

/-- A first state, and the requested and the measured speed of each control step. -/
structure Run (α : Type) where
  start : State
  speed : Nat → α
  measuredSpeed : Nat → α

section
variable {α : Type} [Number α]

/-- The parameters pass `check`. -/
abbrev WellFormed (p : Params α) : Prop :=
  check p = .ok ()

/-- The state before step `n`. -/
def Run.state (run : Run α) (p : Params α) : Nat → State
  | 0 => run.start
  | n + 1 => (step p (run.state p n) (run.speed n) (run.measuredSpeed n)).state

/-- What step `n` gives. -/
def Run.output (run : Run α) (p : Params α) (n : Nat) : Output α :=
  step p (run.state p n) (run.speed n) (run.measuredSpeed n)

/-- The speed is outside the band, on the side that `gear` drives. -/
def AsksFor (p : Params α) : (gear : Direction) → (speed : α) → Prop
  | .forward, speed => p.band < speed
  | .reverse, speed => speed < -p.band

/-- The speed is 0 or on the side that `gear` drives. A NaN is neither. -/
def Suits : (gear : Direction) → (speed : α) → Prop
  | .forward, speed => zero ≤ speed
  | .reverse, speed => speed ≤ zero

theorem Run.hold_after_command {run : Run α} {p : Params α} {n : Nat}
    (sent : (run.output p n).command ≠ none) (later : Nat) (within : later < p.holdSteps) :
    (run.state p (n + later + 1)).hold = p.holdSteps - 1 - later := by
  induction later with
  | zero => grind [Run.state, Run.output, step]
  | succ later ih =>
    have := ih (by omega)
    rw [Run.state, step, ← Nat.add_assoc, if_pos (by omega)]
    simp only
    omega

end

open scoped Double.ByRank
variable {p : Params Float} {gear : Direction} {speed : Float}

theorem WellFormed.band (h : WellFormed p) : zero ≤ p.band := by
  simp only [WellFormed, check, require_bind_eq_ok, nonNegative, Bool.and_eq_true,
    decide_eq_true_eq] at h
  exact h.1.2

theorem suits_iff : Suits gear speed ↔ zero ≤ along gear speed := by
  cases gear <;> grind [Suits, along]

theorem asksFor_iff : AsksFor p (opposite gear) speed ↔ along gear speed < -p.band := by
  cases gear <;> grind [AsksFor, along, opposite]

theorem AsksFor.suits (hp : WellFormed p) (h : AsksFor p gear speed) :
    Suits gear speed ∧ ¬Suits (opposite gear) speed := by
  have := hp.band
  cases gear <;> grind [AsksFor, Suits, opposite]

theorem suits_zero (gear : Direction) : Suits gear (zero : Float) := by
  cases gear <;> grind [Suits]

/-- Under a steady request, the gear is right in time, or its change can still come by `stop`. -/
theorem Run.on_its_way (hp : WellFormed p) {run : Run Float} {stop : Nat}
    (asks : ∀ n, AsksFor p gear (run.speed n)) (late : run.start.hold ≤ stop)
    (stands : abs (run.measuredSpeed stop) < p.standstillSpeed) (n : Nat) :
    let s := run.state p n
    s.gear = gear ∧ s.hold ≤ stop + p.holdSteps - n ∨
      gear = opposite s.gear ∧ s.hold + n ≤ stop := by
  induction n with
  | zero =>
    have : run.start.gear = gear ∨ gear = opposite run.start.gear := by
      cases gear <;> cases run.start.gear <;> decide
    grind [Run.state]
  | succ n ih =>
    have ⟨suits, other⟩ := (asks n).suits hp
    have asked := asks n
    simp only [Run.state] at ih ⊢
    generalize run.state p n = s at ih ⊢
    clear asks hp
    rcases ih with ⟨rfl, ih⟩ | ⟨rfl, ih⟩
    · rw [step, if_pos (suits_iff.mp suits)]
      split <;> simp only [true_and] <;> omega
    · rw [show opposite (opposite s.gear) = s.gear by cases s.gear <;> rfl, suits_iff] at other
      rw [step, if_neg other, decide_eq_true (asksFor_iff.mp asked)]
      grind

end Fieldproof.Gear
