import Fieldproof.Proofs.Guard.Motion.BrakingTime

/-! # In exact numbers, a slower launch has a smaller region -/
namespace Fieldproof.Guard

/-- The stop of a standing vehicle with straight wheels and a fresh scan, if it is told to go
straight ahead at `speed`. -/
abbrev launchStop {α : Type} [Number α] (p : Params α) (speed : α) : Stop α :=
  stop p ⟨zero, zero, zero⟩ ⟨zero, speed⟩

/-- The region of that stop. -/
abbrev launchRegion {α : Type} [Number α] (p : Params α) (speed : α) : Region α :=
  region p (launchStop p speed) speed

open Exact
variable {α : Type} [Exact α] {p : Params α} {a b c d slow fast : α} {s t : Stop α}

/-- `a` is from 0 to `b`. -/
structure UpTo (a b : α) : Prop where
  nonneg : 0 ≤ a
  le : a ≤ b

namespace UpTo

theorem refl (h : 0 ≤ a) : UpTo a a :=
  ⟨h, Std.le_refl a⟩

theorem clipped (a : α) : UpTo (max zero a) (max zero a) :=
  refl (le_max (.inl (Std.le_refl _)))

theorem add (h : UpTo a b) (k : UpTo c d) : UpTo (a + c) (b + d) := by
  grind [UpTo]

theorem mul (h : UpTo a b) (k : UpTo c d) : UpTo (a * c) (b * d) :=
  ⟨mul_nonneg h.1 k.1, product_le h.2 k.2 (Std.le_trans h.1 h.2) k.1⟩

theorem max (h : UpTo a b) (k : UpTo c d) : UpTo (max a c) (max b d) :=
  ⟨le_max (.inl h.1), max_le_max h.2 k.2⟩

theorem half (h : UpTo a b) : UpTo (a / two) (b / two) := by
  grind [UpTo, two_eq]

end UpTo

/-- Follows a formula of sums, products and maxima down to leaves that are not negative. -/
local macro "monotone" : tactic => `(tactic| repeat' with_reducible first
  | assumption | exact UpTo.refl ‹_› | exact UpTo.clipped _ | apply UpTo.add | apply UpTo.mul
  | apply UpTo.max | apply UpTo.half)

/-- Each bound of `s` is from 0 to that of `t`. -/
structure Stop.UpTo (s t : Stop α) : Prop where
  forward : Guard.UpTo s.forward t.forward
  backward : Guard.UpTo s.backward t.backward
  left : Guard.UpTo s.left t.left
  right : Guard.UpTo s.right t.right
  slip : Guard.UpTo s.slip t.slip
  time : Guard.UpTo s.time t.time

private theorem slack_nonneg : (0 : α) ≤ slack := by
  have : (100000 : α) * slack = 1 := by grind [slack]
  grind

private theorem brakingTime_upTo (sane : Sane p) (h : a ≤ b) :
    UpTo (brakingTime p a) (brakingTime p b) := by
  refine ⟨brakingTime_nonneg sane a, ?_⟩
  by_cases fast : p.creepSpeed ≤ a
  · exact brakingTime_le sane fast h
  refine Std.le_trans (Std.le_of_eq ?_) (brakingTime_nonneg sane b)
  have low : p.creepSpeed ≤ max (max p.creepSpeed leastLagSpeed) (p.finalBraking * p.speedLag) ∧
      0 < max (max p.creepSpeed leastLagSpeed) (p.finalBraking * p.speedLag) := by
    have := Lean.Grind.OrderedRing.mul_pos sane.finalBraking sane.speedLag
    grind [max]
  simp only [brakingTime]
  generalize max (max p.creepSpeed leastLagSpeed) _ = least at *
  rw [show max zero (a - max least (p.braking * p.speedLag)) = 0 by grind [max, zero_eq],
    show max least (min a (max least (p.braking * p.speedLag))) = least by grind [max, min],
    show max zero (min a least - p.creepSpeed) = 0 by grind [max, min, zero_eq],
    show least / least = 1 by grind]
  simp only [logBound, one_eq, two_eq]
  grind

theorem launchStop_upTo (sane : Sane p) (duration : 0 ≤ p.scanDuration) (positive : 0 < slow)
    (h : slow ≤ fast) : (launchStop p slow).UpTo (launchStop p fast) := by
  have ⟨_, _, _, _, _, _, _, _, _, _, _, _, _, _, _, _, _, _⟩ := sane
  have := slack_nonneg (α := α)
  have : (0 : α) ≤ zero := Std.le_refl _
  have start (x : α) : UpTo (startSpeed p x) (startSpeed p x) :=
    .add (.clipped _) (.refl sane.surge)
  have : UpTo slow fast := ⟨Std.le_of_lt positive, h⟩
  have peak (x : α) := (start x).max (this.add (.refl sane.overspeed))
  have distance {a b : α} (h : UpTo a b) : UpTo (brakingDistance p a) (brakingDistance p b) :=
    ⟨brakingDistance_nonneg sane h.1, brakingDistance_le sane h.1 h.2⟩
  have signs {x : α} (h : 0 < x) : abs x = x ∧ zero < x ∧ ¬zero < -x := by
    clear start peak distance
    simp only [abs_eq, zero_eq]
    grind
  have := distance (peak zero)
  have := distance (start (-zero))
  have := brakingTime_upTo sane (peak (abs zero)).2
  constructor <;>
    simp only [stop, travel, peakSpeed, reactionTime, sharpest, signs positive,
      signs (Std.lt_of_lt_of_le positive h), if_true, if_false] <;>
    monotone <;> exact start _

/-- Each side of the box of `r` is from 0 to that of `larger`. -/
structure Region.UpTo (r larger : Region α) : Prop where
  ahead : Guard.UpTo r.ahead larger.ahead
  behind : Guard.UpTo r.behind larger.behind
  left : Guard.UpTo r.left.width larger.left.width
  right : Guard.UpTo r.right.width larger.right.width

theorem Stop.UpTo.turn (h : s.UpTo t) : Guard.UpTo (turn s) (turn t) := by
  have ⟨_, _, _, _, _, _⟩ := h
  have := slack_nonneg (α := α)
  simp only [Guard.turn, leftTurn, mirrored]
  monotone

theorem Stop.UpTo.holds_ends (h : s.UpTo t) (sane : Sane p) (standoff : 0 ≤ p.standoff)
    (speed : α) : p.front ≤ (region p s speed).ahead ∧ p.rear ≤ (region p s speed).behind := by
  have :=
    (((UpTo.refl sane.halfWidth).add (h.slip.mul (h.forward.add h.backward))).mul h.turn).nonneg
  have := h.forward.nonneg
  have := h.backward.nonneg
  have := slack_nonneg (α := α)
  simp only [region, drift, zero_eq]
  grind

theorem Stop.UpTo.region (h : s.UpTo t) (sane : Sane p) (standoff : 0 ≤ p.standoff)
    (first : 0 < slow) (second : 0 < fast) : (region p s slow).UpTo (region p t fast) := by
  have ⟨_, _, _, _, _, _⟩ := h
  have := h.turn
  have := sane.front
  have := sane.rear
  have := sane.halfWidth
  have := slack_nonneg (α := α)
  have : (0 : α) ≤ 0 := Std.le_refl _
  constructor <;>
    simp only [Guard.region, leftFlank, leftTurn, mirrored, drift, zero_eq, first, second,
      Std.not_gt_of_lt first, Std.not_gt_of_lt second, if_true, if_false] <;>
    monotone

end Fieldproof.Guard
