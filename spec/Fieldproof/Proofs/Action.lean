import Fieldproof.Proofs.Action.Exact
import Fieldproof.Proofs.Shield

/-! # Theorems about the action limits -/
namespace Fieldproof.Action
open Residual (Command)
open Shield (Params WellFormed limitCurvature limitSpeed)
open scoped Double.ByRank

variable (p : Params Float)

/-- With accepted parameters, any two doubles as an action, NaN and infinities included, give a
command inside the actuator limits. -/
theorem toCommand_bounds (hp : WellFormed p) (a : Normalised Float) :
    InLimits p (toCommand p a) := by
  have := scaled_between a.curvature hp.accepted.maxCurvature
  have := speed_between hp.accepted a.speed
  have := hp.accepted.minSpeed.2
  have := hp.accepted.maxSpeed.2
  simp only [InLimits, toCommand]
  clear hp
  grind

/-- With accepted parameters, a larger action never gives a smaller curvature or speed. Rounding
does not break that, and nor does the point where the two pieces of the speed meet. -/
theorem toCommand_order (hp : WellFormed p) (a b : Normalised Float) :
    (a.curvature ≤ b.curvature → (toCommand p a).curvature ≤ (toCommand p b).curvature) ∧
      (a.speed ≤ b.speed → (toCommand p a).speed ≤ (toCommand p b).speed) :=
  ⟨(scaled_mono · hp.accepted.maxCurvature), speed_mono hp.accepted⟩

/-- With the defaults, the actions -1, 0 and 1 give exactly the lower limits, a stop straight ahead,
and the upper limits. A NaN gives that stop too. -/
theorem toCommand_landmarks :
    let both (x : Float) := toCommand Shield.defaults ⟨x, x⟩
    [-1, 0, 1, 0 / 0].map (fun x => ((both x).curvature, (both x).speed)) =
      [(-0.2, -1.5), (0, 0), (0.2, 6), (0, 0)] := by
  decide +kernel

/-- Any two doubles as a command give an action from -1 to 1, even where a limit is 0. -/
theorem toAction_bounds (c : Command Float) : InBox (toAction p c) :=
  ⟨share_between _ _, share_between _ _⟩

/-- A larger curvature or speed never gives a smaller action. -/
theorem toAction_order {α : Type} [Exact α] (p : Params α) (c d : Command α) :
    (c.curvature ≤ d.curvature → (toAction p c).curvature ≤ (toAction p d).curvature) ∧
      (c.speed ≤ d.speed → (toAction p c).speed ≤ (toAction p d).speed) :=
  ⟨share_mono, speedShare_mono p⟩

/-- A command inside the actuator limits is the command of its own action. -/
theorem toCommand_toAction {α : Type} [Exact α] (p : Params α) (c : Command α) (h : InLimits p c) :
    toCommand p (toAction p c) = c := by
  have ⟨speed, side⟩ := share_mul (x := c.speed) (range := speedRange p c.speed)
    (by grind [speedRange, Exact.zero_eq]) (by grind [speedRange, Exact.zero_eq])
  have range : speedRange p (share c.speed (speedRange p c.speed)) = speedRange p c.speed :=
    ite_congr (propext side) (fun _ => rfl) (fun _ => rfl)
  simp only [toCommand, toAction, range, speed, (share_mul h.1.1 h.1.2).1]

/-- With accepted parameters, the clip puts any two doubles inside the actuator limits. -/
theorem clip_bounds (hp : WellFormed p) (c : Command Float) : InLimits p (clip p c) := by
  obtain ⟨curvature, low, high, -, -, -⟩ := hp.accepted
  clear hp
  constructor <;> simp only [clip, numberOrZero, limitCurvature, limitSpeed] <;> grind [clamp]

/-- With accepted parameters, the clip keeps the order of two curvatures, and of two speeds. -/
theorem clip_order (hp : WellFormed p) (c d : Command Float) :
    (c.curvature ≤ d.curvature → (clip p c).curvature ≤ (clip p d).curvature) ∧
      (c.speed ≤ d.speed → (clip p c).speed ≤ (clip p d).speed) := by
  obtain ⟨curvature, low, high, -, -, -⟩ := hp.accepted
  clear hp
  constructor <;> simp only [clip, numberOrZero, limitCurvature, limitSpeed] <;> grind [clamp]

/-- With accepted parameters, the clip changes no bit of what the shield gives, nor of the command
of an action. -/
theorem clip_changes_nothing (hp : WellFormed p) (i : Shield.Input Float) (a : Normalised Float) :
    let safe : Command Float := ⟨(Shield.shield p i).curvature, (Shield.shield p i).speed⟩
    clip p safe = safe ∧ clip p (toCommand p a) = toCommand p a :=
  ⟨clip_eq_self (Shield.shield_actuator p i hp), clip_eq_self (toCommand_bounds p hp a)⟩

end Fieldproof.Action
