import Fieldproof.Proofs.Shield.Envelope
import Fieldproof.Proofs.Shield.Examples
import Fieldproof.Proofs.Shield.Motion
import Fieldproof.Proofs.Shield.Output

/-!
# Theorems about the shield

The "limited base command" is the base command moved inside the actuator limits. A theorem on
`Float` holds for each double that its hypotheses allow; there `=` compares bits, and `==` compares
as IEEE 754 does.
-/
namespace Fieldproof.Shield

section Doubles
variable (p : Params Float) (i : Input Float)

/-! ## Limits -/

/-- With accepted parameters, the output is inside the steering and speed limits whatever the inputs
are, so it is never NaN or infinite. The default limits are ±0.2 per metre and -1.5 to 6 m/s.

Rules: `limitCurvature`, `limitSpeed`. -/
theorem shield_actuator (h : WellFormed p) :
    CurvatureInLimits p (shield p i).curvature ∧ SpeedInLimits p (shield p i).speed :=
  ⟨(curvature_allowed h.accepted i).2, (speed_allowed h.accepted i).2⟩

/-- With accepted parameters, clipping the output to the actuator limits once more changes no
bit. -/
theorem limited_shield (h : WellFormed p) :
    limitCurvature p (shield p i).curvature = (shield p i).curvature ∧
      limitSpeed p (shield p i).speed = (shield p i).speed :=
  (shield_actuator p i h).imp Double.clamp_eq_self Double.clamp_eq_self

/-! ## Values that are not finite -/

/-- One NaN or infinity among the inputs about the path, the base command included, is enough for a
stop with code 64. The shield then steers as the limited base command does, or straight ahead if the
base curvature is itself not finite.

Rules: `canSteer`. -/
theorem shield_stop_of_not_finite (unknown : ¬PathKnown i) :
    (shield p i).command = (backupCurvature p i, zero) ∧ (shield p i).violated = 64 ∧
      (isFinite i.baseCurvature = false → (shield p i).curvature = zero) := by
  rw [shield_of_unknown_path unknown]
  exact ⟨rfl, rfl, fun h => if_neg (by simp [h])⟩

/-- If the obstacle distance is NaN or `-∞`, the shield stops with code 64, whatever the other
inputs are. As long as the speed cap is finite, it still steers by its usual rules.

Rules: `canSee`. -/
theorem shield_stop_of_nan_obstacle (blind : Blind i) :
    (shield p i).speed = zero ∧ (shield p i).violated = 64 ∧
      (isFinite i.speedCap = true → (shield p i).curvature = shieldCurvature p i) :=
  have unusable : ¬Usable i := fun usable => nomatch (cannot_see blind).symm.trans usable.2
  ⟨speed_of_unusable unusable, violated_of_unusable unusable, curvature_of_finite_cap⟩

/-- A proposed curvature or speed that is NaN gives the same command as proposing the limited base
value in its place, and is always reported as an intervention.

Rules: `finiteOr`. -/
theorem shield_nan_proposal (nan : ProposesNaN i) :
    (isNaN i.curvature →
      (shield p i).command = (shield p (i.proposing (backupCurvature p i) i.speed)).command) ∧
    (isNaN i.speed →
      (shield p i).command = (shield p (i.proposing i.curvature (backupSpeed p i))).command) ∧
    (shield p i).intervened = true :=
  ⟨fun h => command_of_curvature_not_finite (not_finite_of_isNaN h),
    fun h => command_of_speed_not_finite (not_finite_of_isNaN h), intervened_of_isNaN nan⟩

/-- A proposed curvature or speed that is infinite gives the same command as proposing the limited
base value in its place: it is not read as a wish for full lock or full speed. With accepted
parameters it is always reported as an intervention.

Rules: `finiteOr`. -/
theorem shield_inf_proposal (infinite : ProposesInfinity i) :
    (Infinite i.curvature →
      (shield p i).command = (shield p (i.proposing (backupCurvature p i) i.speed)).command) ∧
    (Infinite i.speed →
      (shield p i).command = (shield p (i.proposing i.curvature (backupSpeed p i))).command) ∧
    (WellFormed p → (shield p i).intervened = true) :=
  ⟨fun h => command_of_curvature_not_finite h.1, fun h => command_of_speed_not_finite h.1,
    fun h => intervened_of_not_finite h.accepted (infinite.imp And.left And.left)⟩

/-! ## The geofence -/

/-- With accepted parameters, on a forward stretch: beyond the left fence the output steers no
further left than the limited base command, and beyond the right fence no further right.

Rules: `geofenceCurvature`. -/
theorem shield_geofence_forward (h : WellFormed p) (forward : ¬i.direction < zero) :
    (outsideLeft p i → (shield p i).curvature ≤ backupCurvature p i) ∧
      (outsideRight p i → backupCurvature p i ≤ (shield p i).curvature) := by
  simpa only [SteersBack, if_neg forward] using (curvature_allowed h.accepted i).1

/-- With accepted parameters, on a backward stretch: beyond the left fence the output steers no
further right than the limited base command, and beyond the right fence no further left.

Rules: `geofenceCurvature`. -/
theorem shield_geofence_backward (h : WellFormed p) (backward : i.direction < zero) :
    (outsideLeft p i → backupCurvature p i ≤ (shield p i).curvature) ∧
      (outsideRight p i → (shield p i).curvature ≤ backupCurvature p i) := by
  simpa only [SteersBack, if_pos backward] using (curvature_allowed h.accepted i).1

/-- With accepted parameters and a base speed that is not NaN, a vehicle beyond either fence
goes no faster than the limited base speed, and never against its direction.

Rules: `geofenceSpeed`. -/
theorem shield_geofence_speed (h : WellFormed p) (base : isNaN i.baseSpeed = false)
    (beyond : BeyondFence p i) : Between zero (backupSpeed p i) (shield p i).speed :=
  speed_addsNoSpeed h.accepted base beyond

/-- Counterexample: nothing is between 0 and a base speed of NaN. Beyond the fence the shield
distrusts such a base command and stops.

Rules: `geofenceSpeed`. -/
theorem shield_geofence_speed_counterexample :
    let i : Input Float := { cruising with baseSpeed := notANumber, crossTrack := 2.5 }
    BeyondFence defaults i ∧ ¬Between zero (backupSpeed defaults i) (shield defaults i).speed ∧
      (shield defaults i).speed = zero := by
  decide +kernel

/-! ## Speed caps -/

/-- With accepted parameters and trusted inputs, the output is no faster than the path's cap and,
unless it goes straight, the lateral limit of its own curvature. The limited base speed is always
allowed.

Rules: `cornerCap`. -/
theorem shield_corner (h : WellFormed p) (usable : Usable i) :
    let output := shield p i
    let cap :=
      if output.curvature == zero then i.speedCap
      else min i.speedCap (sqrt (p.lateralAcceleration / abs output.curvature))
    abs output.speed ≤ max cap (abs (backupSpeed p i)) := by
  simpa only [cornerCap] using (satisfies_of_usable h.accepted usable).2.2.1

/-- With accepted parameters and an obstacle at a finite distance, the output is no faster, forwards
or backwards, than the cap for the room before the obstacle margin.

Rules: `obstacleSpeed`. -/
theorem shield_obstacle (h : WellFormed p) (seen : isFinite i.obstacleDistance = true) :
    abs (shield p i).speed ≤ stopCap p (i.obstacleDistance - p.obstacleMargin) :=
  (speed_allowed h.accepted i).1 seen

/-- The obstacle cap is never NaN and never negative, whatever the room and the parameters are. -/
theorem stopCap_nonneg (room : Float) : isNaN (stopCap p room) = false ∧ zero ≤ stopCap p room :=
  ⟨(Double.le_iff_rank.1 (stopCap_ge_zero p room)).2.1, stopCap_ge_zero p room⟩

/-- With accepted parameters, a finite proposed speed is only ever moved towards 0: the shield never
speeds the vehicle up and never reverses it. -/
theorem shield_speed_between (h : WellFormed p) (finite : isFinite i.speed = true) :
    Between zero i.speed (shield p i).speed :=
  speed_between h.accepted finite

/-- With accepted parameters, the output is never faster than a finite proposed speed. -/
theorem shield_abs_speed_le (h : WellFormed p) (finite : isFinite i.speed = true) :
    abs (shield p i).speed ≤ abs i.speed :=
  abs_le_of_between (shield_speed_between p i h finite)

/-! ## The shield as a whole -/

/-- With accepted parameters and trusted inputs, the output obeys all rules at once. -/
theorem shield_satisfies (h : WellFormed p) (usable : Usable i) :
    Satisfies p i (shield p i).curvature (shield p i).speed :=
  satisfies_of_usable h.accepted usable

/-- The rules never contradict each other: standing still at the limited base curvature obeys them
all. This assumes accepted parameters, and a base speed and a speed cap that are not NaN. -/
theorem stop_satisfies (h : WellFormed p) (base : isNaN i.baseSpeed = false)
    (cap : isNaN i.speedCap = false) : Satisfies p i (backupCurvature p i) zero :=
  satisfies_stop h.accepted base cap

/-- Counterexample: if the base speed is NaN and the speed cap negative, the corner cap is negative
and not even a standstill is under it. A speed cap of NaN gives a corner cap of NaN, which no speed
is under either. The shield distrusts such inputs and stops. -/
theorem stop_satisfies_counterexample :
    let i : Input Float := { cruising with baseSpeed := notANumber, speedCap := -1.0 }
    let j : Input Float := { cruising with speedCap := notANumber }
    cornerCap defaults i (backupCurvature defaults i) < zero ∧
      ¬Satisfies defaults i (backupCurvature defaults i) zero ∧ (shield defaults i).speed = zero ∧
      isNaN (cornerCap defaults j (backupCurvature defaults j)) ∧
      ¬Satisfies defaults j (backupCurvature defaults j) zero ∧
      (shield defaults j).speed = zero := by
  decide +kernel

/-- With accepted parameters and trusted inputs, a proposal that obeys all rules is returned bit for
bit. -/
theorem shield_least_restrictive (h : WellFormed p) (usable : Usable i)
    (ok : Satisfies p i i.curvature i.speed) : (shield p i).command = (i.curvature, i.speed) :=
  command_eq_self h.accepted usable ok

/-- With accepted parameters and any inputs, proposing the shield's own output gives that output
again, bit for bit, and no intervention. -/
theorem shield_idempotent (h : WellFormed p) :
    let again := shield p (i.proposing (shield p i).curvature (shield p i).speed)
    again.command = (shield p i).command ∧ again.intervened = false :=
  ⟨command_idempotent h.accepted i,
    not_intervened_of_command_eq h.accepted (command_idempotent h.accepted i)⟩

/-- With accepted parameters and trusted inputs, proposing the base command gives the limited base
command, slowed by the obstacle rule and by no other. A speed of 0 may have either sign. -/
theorem shield_base (h : WellFormed p) (usable : Usable i)
    (curvature : i.curvature = i.baseCurvature) (speed : i.speed = i.baseSpeed) :
    (shield p i).curvature = backupCurvature p i ∧
      (shield p i).speed == obstacleSpeed p i (backupSpeed p i) :=
  ⟨curvature_of_base h.accepted usable.1 curvature, speed_of_base h.accepted usable speed⟩

/-- With accepted parameters and trusted inputs, the limited base command is returned bit for bit
unless it is too fast for an obstacle. -/
theorem shield_base_fixed (h : WellFormed p) (usable : Usable i)
    (stops : CanStop p i (backupSpeed p i)) :
    (shield p (i.proposing (backupCurvature p i) (backupSpeed p i))).command =
      (backupCurvature p i, backupSpeed p i) :=
  command_eq_self (i := i.proposing (backupCurvature p i) (backupSpeed p i)) h.accepted usable
    (satisfies_backup (i := i) h.accepted usable.1 stops)

/-- The shield reports an intervention exactly when its curvature or its speed differs from the
proposal. NaN differs from everything, and the two zeros do not differ.

Rules: `verdict`. -/
theorem shield_intervened_eq :
    (shield p i).intervened =
      !((shield p i).curvature == i.curvature && (shield p i).speed == i.speed) :=
  intervened_eq p i

/-- With accepted parameters and trusted inputs, the shield reports an intervention exactly when it
names a broken rule.

Rules: `violations`. -/
theorem shield_intervened_iff_violated (h : WellFormed p) (usable : Usable i) :
    (shield p i).intervened = true ↔ (shield p i).violated ≠ 0 := by
  rw [Ne, ← not_intervened_iff h.accepted usable, Bool.not_eq_false]

/-! ## The order of the calls and of the rules -/

/-- The curvature can be found before the speed cap and the obstacle distance are known: it is the
same whatever they are. -/
theorem shieldCurvature_independent (speedCap obstacleDistance : Float) :
    shieldCurvature p { i with speedCap, obstacleDistance } = shieldCurvature p i :=
  rfl

/-- If the speed cap is finite, the shield steers along the very arc that was found beforehand for
the search for obstacles. -/
theorem shield_curvature_eq (cap : isFinite i.speedCap = true) :
    (shield p i).curvature = shieldCurvature p i :=
  curvature_of_finite_cap cap

/-- With accepted parameters and trusted inputs, the four speed rules give the shield's speed in
whatever order they run. Only the sign of a zero can differ. -/
theorem shield_speed_order_free (h : WellFormed p) (usable : Usable i)
    (order : List (Float → Float)) (reordered : order.Perm (speedRules p i)) :
    applyInOrder order (finiteOr i.speed (backupSpeed p i)) == (shield p i).speed :=
  speed_order_free h.accepted usable reordered

/-- Counterexample: the order of the speed rules does decide the sign of a zero. Beyond the fence,
1 m from an obstacle, a proposal to reverse becomes `+0`; in the opposite order it becomes `-0`. -/
theorem shield_speed_order_free_counterexample :
    let i : Input Float := { cruising with speed := -1.0, crossTrack := 2.5, obstacleDistance := 1 }
    (shield defaults i).speed = 0.0 ∧
      applyInOrder (speedRules defaults i).reverse i.speed = -0.0 := by
  decide +kernel

/-- With accepted parameters, the geofence and the steering limit give the same number in either
order, for each curvature that is not NaN. -/
theorem shield_curvature_order_free (h : WellFormed p) (curvature : Float)
    (number : isNaN curvature = false) :
    geofenceCurvature p i (limitCurvature p curvature) ==
      limitCurvature p (geofenceCurvature p i curvature) :=
  curvature_order_free h.accepted i number

/-- Counterexample: the corner cap must be taken at the output curvature. A proposed curvature of
NaN sets no cap, but is replaced by a base curvature of 0.2 that allows less than 3 m/s. A cap taken
too early would let 4 m/s through. -/
theorem corner_before_curvature_counterexample :
    let i : Input Float :=
      { cruising with curvature := notANumber, baseCurvature := 0.2, baseSpeed := 2.0 }
    Usable i ∧ cornerCap defaults i (shield defaults i).curvature < 3.0 ∧
      speedWithEarlyCorner defaults i = 4.0 := by
  decide +kernel

/-! ## The default numbers, and rounding -/

/-- With the defaults, the margin and a stop from top speed take 27 m, which is within 30 m, and
the cap for an obstacle that far is no lower than the top speed. This compares default numbers only.
It does not say that a scan without a return shows a free road, nor that a vehicle stops as the
shield's formula has it. -/
theorem no_return_is_safe :
    let p : Params Float := defaults
    let needed := p.obstacleMargin + stopDistance p p.maxSpeed
    needed = 27.0 ∧ needed ≤ 30.0 ∧ p.maxSpeed ≤ stopCap p (30.0 - p.obstacleMargin) := by
  decide +kernel

/-- The two default margins must be subtracted one after the other: for a half width of 3 m,
subtracting 1.1 m at once gives another double. -/
theorem fence_order :
    fence (defaults : Params Float) 3.0 = 1.9000000000000001 ∧ (3.0 - 1.1 : Float) = 1.9 ∧
      (1.9 : Float) < 1.9000000000000001 := by
  decide +kernel

/-- Counterexample: in doubles a stop from the cap can come out too long in the last digit. With the
defaults and an obstacle at 5.5 m, the margin and the stop add up to 5.500000000000001 m. -/
theorem stopCap_rounding :
    let p : Params Float := defaults
    let needed := p.obstacleMargin + stopDistance p (stopCap p (5.5 - p.obstacleMargin))
    needed = 5.500000000000001 ∧ 5.5 < needed := by
  decide +kernel

/-- Counterexample: in doubles more room can give a lower cap. With the defaults, the cap for an
obstacle at the next double above 5.8 m is below the cap for one at 5.8 m. -/
theorem stopCap_not_monotone :
    let p : Params Float := defaults
    let near : Float := 5.8
    let far : Float := 5.800000000000001
    near < far ∧ far.toBits = near.toBits + 1 ∧
      stopCap p (far - p.obstacleMargin) < stopCap p (near - p.obstacleMargin) := by
  decide +kernel

/-- Counterexample: in doubles the lateral acceleration can exceed its limit in the last digits. At
a curvature of 0.18, with a base speed of 1 m/s, it is 1.5000000000000004 against a limit of 1.5.

Rules: `cornerCap`. -/
theorem lateral_bound_rounding :
    let output : Output Float :=
      shield defaults { cruising with curvature := 0.18, baseSpeed := 1.0 }
    let lateral := output.speed * output.speed * abs output.curvature
    output.curvature = 0.18 ∧ lateral = 1.5000000000000004 ∧
      defaults.lateralAcceleration < lateral := by
  decide +kernel

/-- Counterexample: an obstacle rule that tries fixed fractions of the proposal can answer a faster
proposal with a slower speed. With 3.5 m of room, 2 m/s passes, but 2.5 m/s becomes 1.875 m/s. -/
theorem ladder_not_monotone :
    ladderSpeed (defaults : Params Float) 3.5 2.0 = 2.0 ∧
      ladderSpeed (defaults : Params Float) 3.5 2.5 = 1.875 := by
  decide +kernel

/-- Counterexample: an obstacle rule that tries fixed fractions of the proposal slows more than it
must. With 3.5 m of room it turns 3 m/s into 1.5 m/s, though the cap of 2 m/s stops in time. -/
theorem ladder_not_maximal :
    let p : Params Float := defaults
    ladderSpeed p 3.5 3.0 = 1.5 ∧ stopCap p 3.5 = 2.0 ∧ stopDistance p 2.0 ≤ 3.5 := by
  decide +kernel

end Doubles

section ExactNumbers
variable {α : Type} [Exact α] (p : Params α) (i : Input α)

/-! ## What the caps mean without rounding -/

/-- With accepted parameters and an exact root, the output keeps to the limit of lateral
acceleration, or is no faster than the limited base speed.

Rules: `cornerCap`. -/
theorem shield_corner_lateral (h : WellFormed p) (root : CornerRootExact p (shield p i).curvature) :
    let output := shield p i
    output.speed * output.speed * abs output.curvature ≤ p.lateralAcceleration ∨
      abs output.speed ≤ abs (backupSpeed p i) :=
  lateral_of_le_cornerCap h.accepted root (abs_speed_le_caps h.accepted i).1

/-- With accepted parameters and an exact root, the lateral acceleration of the output is at most
the limit, or at most that of the limited base speed on the base arc tightened by the whole change
of curvature.

Rules: `cornerCap`. -/
theorem shield_lateral_bound (h : WellFormed p) (root : CornerRootExact p (shield p i).curvature) :
    let output := shield p i
    let tightened := abs (backupCurvature p i) + abs (output.curvature - backupCurvature p i)
    output.speed * output.speed * abs output.curvature ≤
      max p.lateralAcceleration (backupSpeed p i * backupSpeed p i * tightened) :=
  Exact.le_max ((shield_corner_lateral p i h root).imp_right (lateral_le_of_abs_le · _ _))

/-- With accepted parameters, an exact root and room from 0 to 1e300 m, a speed of 0 or more is
within the obstacle cap exactly when it stops within that room. -/
theorem le_stopCap_iff (h : WellFormed p) (speed room : α) (forward : 0 ≤ speed)
    (inRange : RoomInRange room) (root : StopRootExact p room) :
    speed ≤ stopCap p room ↔ stopDistance p speed ≤ room := by
  rw [le_stopCap_iff_min h.accepted forward inRange.1 root, min, if_neg (Std.not_lt.2 inRange.2)]

/-- With accepted parameters and an exact root, the output is a standstill, or a speed whose stop
ends no closer to the obstacle than the margin.

Rules: `obstacleSpeed`, `stopCap`. -/
theorem shield_stop_distance (h : WellFormed p)
    (root : StopRootExact p (i.obstacleDistance - p.obstacleMargin)) :
    (shield p i).speed = 0 ∨
      p.obstacleMargin + stopDistance p (abs (shield p i).speed) ≤ i.obstacleDistance :=
  stops_of_le_stopCap h.accepted root (abs_speed_le_caps h.accepted i).2

/-- With accepted parameters and an exact root, the obstacle rule leaves alone each speed that stops
before the margin, as long as that stop is no longer than 1e300 m.

Rules: `stopCap`. -/
theorem obstacle_cap_greatest (h : WellFormed p) (speed : α)
    (root : StopRootExact p (i.obstacleDistance - p.obstacleMargin))
    (stops : p.obstacleMargin + stopDistance p (abs speed) ≤ i.obstacleDistance)
    (inRange : stopDistance p (abs speed) ≤ maxRoom) : obstacleSpeed p i speed = speed :=
  obstacleSpeed_eq_self h.accepted root stops inRange

/-- Counterexample: room beyond 1e300 m is not counted, so an absurd speed whose stop is longer than
that is slowed although it would stop in time. The root taken here is exact. -/
theorem obstacle_cap_greatest_counterexample :
    let p : Params Rat := { defaults with latency := 0, brakeDeceleration := 2 }
    let i : Input Rat := { cruising with obstacleDistance := 1e301 }
    p.obstacleMargin + stopDistance p 3e150 ≤ i.obstacleDistance ∧
      obstacleSpeed p i 3e150 = 2e150 := by
  decide +kernel

/-! ## The braking envelope -/

/-- The envelope of an accepted table has one cap for each point, and no cap is above the speed
limit of its point. -/
theorem envelope_le (arcs limits caps : List α) (ok : envelope p arcs limits = .ok caps) :
    caps.length = limits.length ∧ ∀ k < limits.length, caps.getD k 0 ≤ limits.getD k 0 :=
  caps_le_limits ok

/-- With exact roots, the single backward pass finds what a search of all pairs of points would.
Each cap is the least, over its own point and all later ones, of the speed that brakes to that
point's limit. The speeds are compared by their squares. -/
theorem envelope_eq_minimum (arcs limits caps : List α) (ok : envelope p arcs limits = .ok caps)
    (roots : EnvelopeRootsExact p arcs caps) (k : Nat) (inside : k < arcs.length) :
    let cap := caps.getD k 0
    0 ≤ cap ∧ (∀ j, k ≤ j → j < arcs.length → cap * cap ≤ brakingSquare p arcs limits k j) ∧
      ∃ j, k ≤ j ∧ j < arcs.length ∧ cap * cap = brakingSquare p arcs limits k j :=
  cap_is_minimum ok roots inside

/-- With exact roots, a vehicle that is within the cap at one point and brakes at the envelope's
deceleration is within the limit at each later point. The left side is the square of its speed
there; if that is negative, it has stopped before. -/
theorem envelope_reaches (arcs limits caps : List α) (ok : envelope p arcs limits = .ok caps)
    (roots : EnvelopeRootsExact p arcs caps) (k j : Nat) (later : k ≤ j) (inside : j < arcs.length)
    (speed : α) (within : abs speed ≤ caps.getD k 0) :
    speed * speed - 2 * p.envelopeDeceleration * (arcs.getD j 0 - arcs.getD k 0) ≤
      limits.getD j 0 * limits.getD j 0 := by
  have := Std.le_trans (Exact.square_le_of_abs_le within)
    ((cap_is_minimum ok roots (Nat.lt_of_le_of_lt later inside)).2.1 j later inside)
  clear roots within
  grind only

/-! ## Model vehicles -/

/-- A vehicle that has moved along an arc, forwards or backwards, has moved to the side that the
sign of the curvature names. Seen along a backward stretch that is the opposite side, which is why
the geofence exchanges the sides there.

Rules: `geofenceCurvature`. -/
theorem arc_lateral_sign (curvature ahead left direction : α) (arc : OnArc curvature ahead left)
    (moved : HasMoved ahead left) :
    SameSign left curvature ∧
      SameSign (leftOfPath direction left) (if direction < 0 then -curvature else curvature) := by
  have := sameSign_of_onArc arc moved
  clear arc
  grind [leftOfPath]

/-- With accepted parameters and an exact root, take a model vehicle outside the obstacle margin and
within the cap, which keeps its speed for the latency and then brakes. It is never inside the
margin, and it stands once the braking time is over. -/
theorem stops_before_margin (h : WellFormed p) (distance speed time : α)
    (start : p.obstacleMargin ≤ distance) (root : StopRootExact p (distance - p.obstacleMargin))
    (forward : 0 ≤ speed) (capped : speed ≤ stopCap p (distance - p.obstacleMargin)) :
    travelled p speed time ≤ distance - p.obstacleMargin ∧
      (p.latency + speed / p.brakeDeceleration ≤ time → speedAt p speed time = 0) :=
  ⟨Std.le_trans (travelled_le_stopDistance h.accepted forward time) <|
      stopDistance_le_room h.accepted forward (Lean.Grind.OrderedAdd.sub_nonneg_iff.2 start) root
        capped,
    speedAt_eq_zero h.accepted forward⟩

/-- With accepted parameters and exact roots, take a point on a line towards a fixed obstacle. It
starts outside the obstacle margin, and in each control step, which is no longer than the latency,
its true speed is within the cap. Then it is never inside the margin. The speed is assumed to follow
the cap at once: this says nothing of a vehicle that lags, has finite brakes, steers or has a body.

Rules: `stopCap`. -/
theorem capRun_never_passes (h : WellFormed p) (period distance : α) (speeds : List α)
    (short : WithinLatency p period) (start : p.obstacleMargin ≤ distance)
    (obeys : ObeysCap p period distance speeds) (roots : RunRootsExact p period distance speeds) :
    ∀ left ∈ capRun period distance speeds, p.obstacleMargin ≤ left :=
  margin_le_capRun h.accepted short start obeys roots

/-- From inside the fence, a sideways move no larger than the geofence margin cannot leave the
corridor. This assumes that each side of the corridor has room for both margins. It is about one
move of the cross-track error, of an assumed size. It does not say that a control step moves no
further, or that the vehicle stays in the corridor after it.

Rules: `fence`. -/
theorem fence_one_step (move : α) (wide : WideEnough p i) (inside : InsideFence p i)
    (small : abs move ≤ p.fenceMargin) : InCorridor p i (i.crossTrack + move) :=
  inCorridor_of_insideFence wide inside small

/-- Counterexample: in a narrower corridor one step can leave it. With the defaults and a half width
of 1 m, a vehicle on the path is inside the fence and the corridor, but 0.3 m to the left it is not
in the corridor.

Rules: `fence`. -/
theorem fence_one_step_counterexample :
    let p : Params Rat := defaults
    let i : Input Rat := { cruising with halfWidthLeft := 1 }
    InsideFence p i ∧ InCorridor p i i.crossTrack ∧
      ¬InCorridor p i (i.crossTrack + p.fenceMargin) := by
  decide +kernel

/-- The default geofence margin of 0.3 m is small. A control step of 0.1 s uses all of it at 3 m/s.
For the front corner on the tightest arc it is enough at 2.2 m/s but not at 2.3. For a step and then
a stop it is enough at 0.35 and 0.3628 m/s, but not at 0.3629. -/
theorem fence_margin_numbers :
    let p : Params Rat := defaults
    let period : Rat := 0.1
    let cornerFits speed := cornerSpeedSquare p 3.42 speed * period ^ 2 ≤ p.fenceMargin ^ 2
    let stopFits speed := speed * period + stopDistance p speed ≤ p.fenceMargin
    3 * period = p.fenceMargin ∧ cornerFits 2.2 ∧ ¬cornerFits 2.3 ∧
      stopFits 0.35 ∧ stopFits 0.3628 ∧ ¬stopFits 0.3629 := by
  decide +kernel

end ExactNumbers
end Fieldproof.Shield
