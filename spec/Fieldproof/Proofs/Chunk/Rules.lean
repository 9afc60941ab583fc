import Fieldproof.Chunk

/-!
# The rules of a chunk

What it means to keep each rule, in plain comparisons of doubles. Nothing here speaks of bounds, of
a search or of an order of the rules.
-/
namespace Fieldproof.Chunk
open Shield (Params stopDistance)

/-- `x` is from `low` to `high`. None of the three is NaN. -/
def Within (x low high : Float) : Prop :=
  low ≤ x ∧ x ≤ high

/-- `x` is within `tolerance` of `centre`. -/
def Near (x centre tolerance : Float) : Prop :=
  Within x (centre - tolerance) (centre + tolerance)

variable (p : Params Float) (i : Input Float)

/-- The arc length, the offset and the speed of station `n` are finite. -/
def FiniteAt (n : Nat) : Prop :=
  isFinite (i.station n).arc = true ∧ isFinite (i.station n).offset = true ∧
    isFinite (i.station n).speed = true

/-- There are 2 to 64 stations. -/
def RightCount : Prop :=
  2 ≤ i.stations.size ∧ i.stations.size ≤ 64

/-- Station `n` is at least a millimetre further along the path than the one before. -/
def AdvancesAt (n : Nat) : Prop :=
  leastGap ≤ i.gap (n - 1)

/-- The first station is near the vehicle, and has about its slope and its speed. -/
def StartsAtVehicle : Prop :=
  Near (i.station 0).arc i.vehicle.arc startArc ∧
    Near (i.station 0).offset i.vehicle.offset startOffset ∧
    Near (i.slope 0) i.vehicle.slope startSlope ∧
    Near (i.station 0).speed i.vehicle.speed startSpeed

/-- Station `n` is not beyond the end of the stretch, its corridor is known, and its offset is
within the room to each side. -/
def InCorridorAt (n : Nat) : Prop :=
  (i.station n).arc ≤ i.vehicle.endArc ∧
    isFinite (i.groundAt n).halfWidthLeft = true ∧ isFinite (i.groundAt n).halfWidthRight = true ∧
    Within (i.station n).offset (-i.room p n (·.halfWidthRight) (-i.vehicle.offset))
      (i.room p n (·.halfWidthLeft) i.vehicle.offset)

/-- Station `n` is clear of the centre of a bend, and the line there is within the steering limit,
for both the lowest and the highest curvature of the path. -/
def SteerableAt (n : Nat) : Prop :=
  i.inset n ≤ mostInset ∧
    i.lineCurvature n (i.groundAt n).leastCurvature ≤ p.maxCurvature ∧
    i.lineCurvature n (i.groundAt n).mostCurvature ≤ p.maxCurvature

/-- The speed at station `n` goes the way of the stretch, within the path's limit. It is within the
limits of the actuator, and the lateral limit holds on the line's curve. -/
def SlowEnoughAt (n : Nat) : Prop :=
  (if i.vehicle.backwards then Within (i.station n).speed (-i.speedLimit p n) zero
    else Within (i.station n).speed zero (i.speedLimit p n)) ∧
    Within (i.station n).speed p.minSpeed p.maxSpeed ∧
    (i.station n).speed * (i.station n).speed * i.sharpest n ≤ p.lateralAcceleration

/-- To get to the speed of station `n` takes no harder braking than that of the path's envelope, and
no more acceleration than the vehicle has. -/
def SmoothAt (n : Nat) : Prop :=
  Within (i.acceleration n) (-p.envelopeDeceleration) i.vehicle.maxAcceleration

/-- If the vehicle gets to station `n`, the free distance there holds the obstacle margin and the
shield's stop distance. If it does not, the free distance is still neither NaN nor `-∞`. -/
def CanStopAt (n : Nat) : Prop :=
  if i.reached n then
    p.obstacleMargin + stopDistance p (abs (i.station n).speed) ≤ (i.groundAt n).obstacleDistance
  else -largest ≤ (i.groundAt n).obstacleDistance

/-- The chunk keeps a rule at index `n`. A rule about the whole chunk counts at index 0, and a rule
holds wherever it has no station to speak of. -/
def KeepsAt (n : Nat) : Rule → Prop
  | .finite => n < i.stations.size → FiniteAt i n
  | .count => n = 0 → RightCount i
  | .increasing => 0 < n ∧ n < i.stations.size → AdvancesAt i n
  | .start => n = 0 → StartsAtVehicle i
  | .corridor => n < i.stations.size → InCorridorAt p i n
  | .curvature => n < i.stations.size → SteerableAt p i n
  | .speed => n < i.stations.size → SlowEnoughAt p i n
  | .acceleration => 0 < n ∧ n < i.stations.size → SmoothAt p i n
  | .obstacle => n < i.stations.size → CanStopAt p i n

/-- The chunk keeps each of the nine rules, at each of its stations. -/
def KeepsRules : Prop :=
  (∀ n < i.stations.size, FiniteAt i n) ∧
    RightCount i ∧
    (∀ n, 0 < n ∧ n < i.stations.size → AdvancesAt i n) ∧
    StartsAtVehicle i ∧
    (∀ n < i.stations.size, InCorridorAt p i n) ∧
    (∀ n < i.stations.size, SteerableAt p i n) ∧
    (∀ n < i.stations.size, SlowEnoughAt p i n) ∧
    (∀ n, 0 < n ∧ n < i.stations.size → SmoothAt p i n) ∧
    (∀ n < i.stations.size, CanStopAt p i n)

/-- The value of a bound is on the wrong side of its limit, or one of them is NaN. For the rule
about finite numbers it is not finite. For the count it is the count, and the limit is the one that
the count is beyond. -/
def Broken (b : Bound Float) : Prop :=
  match b.relation with
  | .finite => isFinite b.value = false
  | .atLeast => b.value < b.limit ∨ isNaN b.value = true ∨ isNaN b.limit = true
  | .atMost => b.limit < b.value ∨ isNaN b.value = true ∨ isNaN b.limit = true
  | .miscount => b.value = Number.ofNat i.stations.size ∧
    (i.stations.size < 2 ∧ b.limit = two ∨ 64 < i.stations.size ∧ b.limit = Number.ofNat 64)

/-- None of some numbers is NaN. -/
def NoNaN (numbers : List Float) : Prop :=
  ∀ x ∈ numbers, isNaN x = false

end Fieldproof.Chunk
