import Fieldproof.Proofs.Shield.Caps

/-!
# Model vehicles

The shield limits commands, not motion. These idealised vehicles show what the limits achieve when a
vehicle does exactly as it is told.
-/
namespace Fieldproof.Shield
open Lean.Grind

variable {α : Type} [Exact α] {p : Params α}

/-! ## One stop -/

/-- For how long a vehicle has braked at `time`. It keeps `speed` for the latency, and then brakes
until it stands. -/
def brakingTime (p : Params α) (speed time : α) : α :=
  clamp (time - p.latency) 0 (speed / p.brakeDeceleration)

/-- The speed at `time` of a vehicle that waits for the latency and then brakes. -/
def speedAt (p : Params α) (speed time : α) : α :=
  speed - p.brakeDeceleration * brakingTime p speed time

/-- The distance covered until `time` by a vehicle that waits for the latency and then brakes. -/
def travelled (p : Params α) (speed time : α) : α :=
  speed * min time p.latency + (speed + speedAt p speed time) / 2 * brakingTime p speed time

theorem travelled_le_stopDistance (h : Accepted p) {speed : α} (forward : 0 ≤ speed) (time : α) :
    travelled p speed time ≤ stopDistance p speed := by
  have brake : 0 < p.brakeDeceleration := h.brakeDeceleration
  have waiting := Exact.mul_le_mul_left (a := min time p.latency) (b := p.latency)
    (by grind [min]) forward
  have braking : (speed + speedAt p speed time) / 2 * brakingTime p speed time ≤
      speed * speed / (2 * p.brakeDeceleration) := by
    have := Exact.square_nonneg (speedAt p speed time)
    rw [Exact.le_div_iff (by grind), show _ * (2 * p.brakeDeceleration) =
      speed * speed - speedAt p speed time * speedAt p speed time by grind [speedAt]]
    grind
  exact OrderedAdd.add_le_add waiting braking

theorem speedAt_eq_zero (h : Accepted p) {speed time : α} (forward : 0 ≤ speed)
    (late : p.latency + speed / p.brakeDeceleration ≤ time) : speedAt p speed time = 0 := by
  have brake : 0 < p.brakeDeceleration := h.brakeDeceleration
  have := Exact.div_nonneg forward brake
  have : brakingTime p speed time = speed / p.brakeDeceleration := by grind [brakingTime, clamp]
  grind [speedAt]

/-! ## A run of control steps -/

/-- The distance to a fixed obstacle at the start and after each control step, for a vehicle that
approaches it at each of `speeds` for `period` seconds. -/
def capRun (period distance : α) : (speeds : List α) → List α
  | [] => [distance]
  | speed :: later => distance :: capRun period (distance - speed * period) later

/-- A control step of `period` seconds is not negative and no longer than the latency. -/
abbrev WithinLatency (p : Params α) (period : α) : Prop :=
  0 ≤ period ∧ period ≤ p.latency

/-- In each step of the run, the speed is at most the obstacle cap at the start of that step. -/
abbrev ObeysCap (p : Params α) (period distance : α) (speeds : List α) : Prop :=
  ∀ step ∈ (capRun period distance speeds).zip speeds,
    step.2 ≤ stopCap p (step.1 - p.obstacleMargin)

/-- In each step of the run, the square root of the obstacle cap is exact. -/
abbrev RunRootsExact (p : Params α) (period distance : α) (speeds : List α) : Prop :=
  ∀ step ∈ (capRun period distance speeds).zip speeds, StopRootExact p (step.1 - p.obstacleMargin)

theorem step_le_room (h : Accepted p) {period speed room : α}
    (short : WithinLatency p period) (sign : 0 ≤ room) (root : StopRootExact p room)
    (capped : speed ≤ stopCap p room) : speed * period ≤ room :=
  have cap := stopCap_exact_nonneg p room
  Std.le_trans (OrderedRing.mul_le_mul_of_nonneg_right capped short.1) <|
    Std.le_trans (Exact.mul_le_mul_left short.2 cap) <|
    Std.le_trans (latency_le_stopDistance h _) <|
    stopDistance_le_room h cap sign root (Std.le_refl _)

theorem margin_le_capRun (h : Accepted p) {period distance : α} {speeds : List α}
    (short : WithinLatency p period) (start : p.obstacleMargin ≤ distance)
    (obeys : ObeysCap p period distance speeds) (roots : RunRootsExact p period distance speeds) :
    ∀ left ∈ capRun period distance speeds, p.obstacleMargin ≤ left := by
  induction speeds generalizing distance with
  | nil => simpa [capRun] using start
  | cons speed later ih =>
    simp only [ObeysCap, RunRootsExact, capRun, List.zip_cons_cons, List.forall_mem_cons]
      at obeys roots ⊢
    have := step_le_room h short (by grind only) roots.1 obeys.1
    exact ⟨start, ih (by grind only) obeys.2 roots.2⟩

/-! ## Arcs and the corridor -/

/-- The point `ahead` in front of the rear axle and `left` to its left is on the circle, or the
straight line, that the axle follows at this curvature. -/
abbrev OnArc (curvature ahead left : α) : Prop :=
  curvature * (ahead * ahead + left * left) = 2 * left

/-- The point is not the one where the rear axle started. -/
abbrev HasMoved (ahead left : α) : Prop :=
  ahead ≠ 0 ∨ left ≠ 0

/-- A move to the vehicle's left, seen along the path. On a backward stretch the vehicle faces the
other way. -/
def leftOfPath (direction left : α) : α :=
  if direction < 0 then -left else left

/-- Both numbers are positive, both are negative, or both are 0. -/
abbrev SameSign (a b : α) : Prop :=
  (0 < a ↔ 0 < b) ∧ (a < 0 ↔ b < 0)

theorem sameSign_of_onArc {curvature ahead left : α} (arc : OnArc curvature ahead left)
    (moved : HasMoved ahead left) : SameSign left curvature := by
  have chord : 0 < ahead * ahead + left * left := by
    have := Exact.square_nonneg ahead
    have := Exact.square_nonneg left
    rcases moved with h | h <;> have := OrderedRing.sq_pos h <;> grind
  have positive := Field.IsOrdered.mul_lt_mul_iff_of_pos_right (a := 0) (b := curvature) chord
  have negative := Field.IsOrdered.mul_lt_mul_iff_of_pos_right (a := curvature) (b := 0) chord
  rw [arc, Semiring.zero_mul] at positive negative
  clear arc
  grind

/-- The vehicle is beyond neither fence. -/
abbrev InsideFence (p : Params α) (i : Input α) : Prop :=
  outsideLeft p i = false ∧ outsideRight p i = false

/-- Each side of the corridor has room for the vehicle margin and the geofence margin. -/
abbrev WideEnough (p : Params α) (i : Input α) : Prop :=
  p.vehicleMargin + p.fenceMargin ≤ i.halfWidthLeft ∧
    p.vehicleMargin + p.fenceMargin ≤ i.halfWidthRight

/-- At this cross-track error the vehicle, with its margin on both sides, is in the corridor. -/
abbrev InCorridor (p : Params α) (i : Input α) (crossTrack : α) : Prop :=
  crossTrack + p.vehicleMargin ≤ i.halfWidthLeft ∧ -crossTrack + p.vehicleMargin ≤ i.halfWidthRight

theorem inCorridor_of_insideFence {i : Input α} {move : α} (wide : WideEnough p i)
    (inside : InsideFence p i) (small : abs move ≤ p.fenceMargin) :
    InCorridor p i (i.crossTrack + move) := by
  have fence_eq {width : α} (h : p.vehicleMargin + p.fenceMargin ≤ width) :
      fence p width = width - p.vehicleMargin - p.fenceMargin := by
    grind [fence, max]
  have left : ¬fence p i.halfWidthLeft < i.crossTrack := of_decide_eq_false inside.1
  have right : ¬fence p i.halfWidthRight < -i.crossTrack := of_decide_eq_false inside.2
  rw [fence_eq wide.1] at left
  rw [fence_eq wide.2] at right
  rw [Exact.abs_le] at small
  clear fence_eq inside
  grind

/-- The square of the speed of the outer front corner, `front` ahead of the rear axle, on the
tightest arc. The vehicle margin is the half width of the body. -/
def cornerSpeedSquare (p : Params α) (front speed : α) : α :=
  (speed * (1 + p.maxCurvature * p.vehicleMargin)) ^ 2 + (speed * p.maxCurvature * front) ^ 2

end Fieldproof.Shield
