import Fieldproof.Proofs.Exact
import Fieldproof.Proofs.Shield.Cases

/-! # What the corner and obstacle caps mean in exact arithmetic -/
namespace Fieldproof.Shield
open Lean.Grind
open Exact (square_lt_square square_nonneg abs_nonneg abs_le abs_square square_le_of_abs_le)

variable {α : Type} [Exact α] {p : Params α} {i : Input α} {room speed : α}

/-- The square root that the obstacle cap takes for this room, if it takes one, is exact. -/
abbrev StopRootExact (p : Params α) (room : α) : Prop :=
  0 < room → ExactRoot (p.latency * p.latency + 2 * min room maxRoom / p.brakeDeceleration)

/-- The room is from 0 to 1e300 m, the most that the obstacle cap counts. -/
abbrev RoomInRange (room : α) : Prop :=
  0 ≤ room ∧ room ≤ maxRoom

/-- The square root that the corner cap takes for this curvature, if it takes one, is exact. -/
abbrev CornerRootExact (p : Params α) (curvature : α) : Prop :=
  curvature ≠ 0 → ExactRoot (p.lateralAcceleration / abs curvature)

theorem maxRoom_pos : (0 : α) < maxRoom := by
  have power (n : Nat) : (0 : α) < 10 ^ n := by
    induction n <;> grind [Semiring.pow_succ]
  rw [maxRoom, LawfulOfScientific.ofScientific_def, if_neg Bool.false_ne_true]
  exact OrderedRing.mul_pos (OrderedRing.pos_natCast_of_pos 1 Nat.one_pos) (power _)

theorem stopCap_of_no_room (h : ¬0 < room) : stopCap p room = 0 :=
  if_neg h

theorem stopDistance_zero (p : Params α) : stopDistance p 0 = 0 := by
  simp only [stopDistance, Field.div_eq_mul_inv]
  grind

theorem stopDistance_lt (h : Accepted p) {slow fast : α} (sign : 0 ≤ slow) (lt : slow < fast) :
    stopDistance p slow < stopDistance p fast := by
  have brake : 0 < p.brakeDeceleration := h.brakeDeceleration
  have waiting := OrderedRing.mul_le_mul_of_nonneg_right (Std.le_of_lt lt) h.latency
  have braking := OrderedRing.mul_lt_mul_of_pos_right (square_lt_square sign lt)
    (Field.IsOrdered.inv_pos_iff (a := 2 * p.brakeDeceleration) |>.2 (by grind))
  simp only [stopDistance, Field.div_eq_mul_inv, Exact.two_eq]
  generalize (2 * p.brakeDeceleration)⁻¹ = inverse at braking
  grind

theorem stopDistance_le_iff (h : Accepted p) {a b : α} (ha : 0 ≤ a) (hb : 0 ≤ b) :
    stopDistance p a ≤ stopDistance p b ↔ a ≤ b := by
  have := stopDistance_lt h ha (fast := b)
  have := stopDistance_lt h hb (fast := a)
  grind

theorem stopCap_exact_nonneg (p : Params α) (room : α) : 0 ≤ stopCap p room := by
  have := maxRoom_pos (α := α)
  simp only [stopCap, Exact.zero_eq, Exact.two_eq]
  repeat' split
  · exact Exact.div_nonneg (by grind [min]) ‹_›
  all_goals exact Std.le_refl _

/-- The cap is the positive solution of the quadratic equation of the stop distance. -/
theorem stopDistance_stopCap (h : Accepted p) (sign : 0 ≤ room) (root : StopRootExact p room) :
    stopDistance p (stopCap p room) = min room maxRoom := by
  have := maxRoom_pos (α := α)
  by_cases positive : 0 < room
  · have brake : 0 < p.brakeDeceleration := h.brakeDeceleration
    have latency : 0 ≤ p.latency := h.latency
    have usable : 0 < min room maxRoom := by grind [min]
    obtain ⟨root_sign, square⟩ := root positive
    simp only [stopCap, stopDistance, Exact.zero_eq, Exact.two_eq, if_pos positive]
    generalize min room maxRoom = x at usable root_sign square
    generalize sqrt (_ : α) = s at root_sign square
    have denominator : 0 < p.latency + s := by
      false_or_by_contra
      have : s = 0 ∧ p.latency = 0 := by clear square; grind
      have : x = 0 := by grind
      clear square
      grind
    have cap : 2 * x / (p.latency + s) = p.brakeDeceleration * (s - p.latency) := by grind
    rw [if_pos denominator, cap]
    clear cap
    grind
  · rw [stopCap_of_no_room positive, stopDistance_zero]
    grind [min]

theorem le_stopCap_iff_min (h : Accepted p) (forward : 0 ≤ speed) (sign : 0 ≤ room)
    (root : StopRootExact p room) :
    speed ≤ stopCap p room ↔ stopDistance p speed ≤ min room maxRoom := by
  rw [← stopDistance_stopCap h sign root,
    stopDistance_le_iff h forward (stopCap_exact_nonneg p room)]

theorem stopDistance_le_room (h : Accepted p) (forward : 0 ≤ speed) (sign : 0 ≤ room)
    (root : StopRootExact p room) (capped : speed ≤ stopCap p room) :
    stopDistance p speed ≤ room := by
  have := (le_stopCap_iff_min h forward sign root).1 capped
  grind [min]

theorem latency_le_stopDistance (h : Accepted p) (speed : α) :
    speed * p.latency ≤ stopDistance p speed := by
  have brake : 0 < p.brakeDeceleration := h.brakeDeceleration
  have := Exact.div_nonneg (square_nonneg speed) (b := 2 * p.brakeDeceleration) (by grind)
  simp only [stopDistance, Exact.two_eq]
  grind

theorem obstacleSpeed_eq_self (h : Accepted p)
    (root : StopRootExact p (i.obstacleDistance - p.obstacleMargin))
    (stops : p.obstacleMargin + stopDistance p (abs speed) ≤ i.obstacleDistance)
    (inRange : stopDistance p (abs speed) ≤ maxRoom) : obstacleSpeed p i speed = speed := by
  have := (stopDistance_le_iff h (Std.le_refl 0) (abs_nonneg speed)).2 (abs_nonneg speed)
  rw [stopDistance_zero] at this
  have capped : abs speed ≤ stopCap p (i.obstacleDistance - p.obstacleMargin) := by
    generalize distance : stopDistance p (abs speed) = stop at this stops inRange
    refine (le_stopCap_iff_min h (abs_nonneg speed) (by clear root; grind) root).2 ?_
    rw [distance]
    clear root
    grind [min]
  simp only [obstacleSpeed, Exact.isFinite_eq, if_true]
  generalize stopCap p _ = cap at capped ⊢
  rw [abs_le] at capped
  clear root stops inRange this
  grind [clamp]

theorem abs_speed_le_caps (h : Accepted p) (i : Input α) :
    abs (shield p i).speed ≤ cornerCap p i (shield p i).curvature ∧
      abs (shield p i).speed ≤ stopCap p (i.obstacleDistance - p.obstacleMargin) := by
  have shrinks {lo hi : α} (x : α) (low : lo ≤ 0) (high : 0 ≤ hi) :
      abs (clamp x lo hi) ≤ abs x := by grind [clamp]
  have capped {cap : α} (x : α) (sign : 0 ≤ cap) : abs (clamp x (-cap) cap) ≤ cap := by
    have ordered : -cap ≤ cap := by clear shrinks; grind
    rw [abs_le]
    generalize -cap = lo at ordered ⊢
    grind [clamp]
  have corner : 0 ≤ cornerCap p i (shieldCurvature p i) := by
    have := abs_nonneg (backupSpeed p i)
    grind [cornerCap, max]
  have obstacle := stopCap_exact_nonneg p (i.obstacleDistance - p.obstacleMargin)
  rw [speed_of_usable ⟨⟨rfl, rfl⟩, rfl⟩, curvature_of_finite_cap rfl]
  simp only [shieldSpeed, obstacleSpeed, Exact.isFinite_eq, if_true]
  constructor <;> refine Std.le_trans (shrinks _ h.minSpeed.2 h.maxSpeed.2) ?_
  · exact Std.le_trans (shrinks _ (by grind) obstacle) (capped _ corner)
  · exact capped _ obstacle

theorem stops_of_le_stopCap (h : Accepted p) {distance : α}
    (root : StopRootExact p (distance - p.obstacleMargin))
    (capped : abs speed ≤ stopCap p (distance - p.obstacleMargin)) :
    speed = 0 ∨ p.obstacleMargin + stopDistance p (abs speed) ≤ distance := by
  by_cases positive : 0 < distance - p.obstacleMargin
  · have := stopDistance_le_room h (abs_nonneg speed) (Std.le_of_lt positive) root capped
    generalize stopDistance p _ = stop at this ⊢
    clear root capped
    exact .inr (by grind)
  · rw [stopCap_of_no_room positive, abs_le] at capped
    exact .inl (by clear root; grind)

theorem lateral_of_le_cornerCap (h : Accepted p) {curvature : α}
    (root : CornerRootExact p curvature) (capped : abs speed ≤ cornerCap p i curvature) :
    speed * speed * abs curvature ≤ p.lateralAcceleration ∨ abs speed ≤ abs (backupSpeed p i) := by
  have limit : 0 < p.lateralAcceleration := h.lateralAcceleration
  by_cases straight : curvature = 0
  · rw [straight, Exact.abs_eq, if_neg Std.lt_irrefl, Semiring.mul_zero]
    exact .inl (Std.le_of_lt limit)
  · have turning : (curvature == zero) = false := decide_eq_false straight
    simp only [cornerCap, turning, Bool.false_eq_true, if_false] at capped
    by_cases slow : abs speed ≤ sqrt (p.lateralAcceleration / abs curvature)
    · refine .inl ((Exact.le_div_iff (by grind)).1 ?_)
      exact (root straight).2 ▸ square_le_of_abs_le slow
    · clear root
      generalize abs speed = v, abs (backupSpeed p i) = base, sqrt (_ : α) = s at capped slow ⊢
      exact .inr (by grind [min, max])

theorem lateral_le_of_abs_le {base : α} (slower : abs speed ≤ abs base) (curvature backup : α) :
    speed * speed * abs curvature ≤ base * base * (abs backup + abs (curvature - backup)) := by
  have squares : speed * speed ≤ base * base := abs_square base ▸ square_le_of_abs_le slower
  exact Std.le_trans (OrderedRing.mul_le_mul_of_nonneg_right squares (abs_nonneg curvature))
    (Exact.mul_le_mul_left (by grind) (square_nonneg base))

end Fieldproof.Shield
