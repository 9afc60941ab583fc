import Fieldproof.Proofs.Chain.Step

/-! # The control step, iterated -/
namespace Fieldproof.Chain
open Residual (Command)

/-- A first state, and all that each control step reads. The requests are any at all, so they may
come from any policy. -/
structure Run where
  start : State Float
  input : Nat → Input Float

namespace Run
variable (run : Run) (p : Params Float)

/-- The state before step `n`. -/
def state : Nat → State Float
  | 0 => run.start
  | n + 1 => (step p (state n) (run.input n)).state

/-- What step `n` gives. -/
def output (n : Nat) : Output Float :=
  step p (run.state p n) (run.input n)

/-- The command that step `n` sends. -/
def command (n : Nat) : Command Float :=
  (run.output p n).command

/-- What the sensors and the map tell the guard in step `n`. -/
def sensed (n : Nat) : Guard.Input Float :=
  guardInput (run.input n) (run.output p n).fault

/-- Step `n` finds no fault in the clock, the pose, the contract or the scan. -/
def Trusts (n : Nat) : Prop :=
  (run.output p n).fault = none

/-- The guard accepts the command that step `n` sends. -/
def Accepted (n : Nat) : Prop :=
  Guard.Accepts p.guard (guardState p (run.state p n)) (run.sensed p n) (run.command p n)

variable {run p} {m n : Nat}

theorem Accepted.trusts (h : run.Accepted p n) : run.Trusts p n :=
  GuardAccepts.fault h

theorem command_of_not_accepted (h : ¬run.Accepted p n) :
    run.command p n = ⟨(guardState p (run.state p n)).curvature, zero⟩ :=
  (step_of_not_accepts h).2

theorem holds_curvature (hp : Shield.WellFormed p.shield) (later : m < n)
    (refused : ∀ l, m < l → l ≤ n → ¬run.Accepted p l) :
    run.command p n = ⟨(run.command p m).curvature, zero⟩ := by
  induction n with
  | zero => omega
  | succ n ih =>
    rw [command_of_not_accepted (refused _ later (Nat.le_refl _)), state, guardState_step hp,
      ← output, ← command]
    by_cases same : m = n
    · rw [same]
    · rw [ih (by omega) fun l after before => refused l after (by omega)]

/-- A step accepts its command and notes whether the vehicle creeps, or it stops and notes
nothing. -/
theorem creeping_cases (run : Run) (p : Params Float) (n : Nat) :
    run.Accepted p n ∧ (run.state p (n + 1)).guard.creeping =
        Guard.creeps p.guard (guardState p (run.state p n)) (run.sensed p n).motion
          (run.command p n) ∨
      (run.command p n).speed = zero ∧
        (run.state p (n + 1)).guard.creeping = (run.state p n).guard.creeping := by
  rcases Guard.step_cases p.guard (guardState p (run.state p n)) (run.sensed p n)
    (run.output p n).shielded.capped with ⟨accepted, state, -⟩ | ⟨state, command⟩
  · exact .inl ⟨accepted, congrArg (·.creeping) state⟩
  · exact .inr ⟨congrArg (·.speed) command, congrArg (·.creeping) state⟩

end Run
end Fieldproof.Chain
