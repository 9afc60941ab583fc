import Fieldproof.Shield

/-!
# Chunk checker

Judges a chunk: a side offset and a speed at some stations of the mission path. Each rule is a few
bounds at each station, and a bound holds only if its comparison is true, so a NaN never passes.
Sides and bends are seen in the direction of travel.
-/
namespace Fieldproof.Chunk
open Shield (Params fence envelopeCap stopDistance)

/-- One station of a chunk. Its speed is negative backwards. -/
structure Station (α : Type) where
  arc : α
  offset : α
  speed : α

/-- The worst that the path holds between a station's two neighbours, and the free distance that
the scan shows from the station along the chunk. -/
structure Ground (α : Type) where
  leastCurvature : α
  mostCurvature : α
  halfWidthLeft : α
  halfWidthRight : α
  speedCap : α
  obstacleDistance : α

/-- The vehicle on its stretch of the path, which ends at a cusp or with the path. -/
structure Vehicle (α : Type) where
  arc : α
  offset : α
  slope : α
  speed : α
  backwards : Bool
  endArc : α
  maxAcceleration : α

/-- A chunk, and all that it is judged by. -/
structure Input (α : Type) where
  vehicle : Vehicle α
  stations : Array (Station α)
  ground : Array (Ground α)

/-- The rules, in the order in which they are tried. -/
inductive Rule
  | finite | count | increasing | start | corridor | curvature | speed | acceleration | obstacle
  deriving DecidableEq

/-- What a bound is about. -/
inductive Quantity
  | arc | offset | speed | stations | gap | slope | halfWidth | inset | curvature
  | lateralAcceleration | acceleration | obstacleDistance
  deriving DecidableEq

/-- How a value has to stand to its limit. A `miscount` was found wrong as a whole number. -/
inductive Relation
  | finite | atLeast | atMost | miscount
  deriving DecidableEq

/-- A value, and the limit that it is held to. -/
structure Bound (α : Type) where
  relation : Relation
  quantity : Quantity
  value : α
  limit : α

/-- The first bound that a chunk breaks, with its rule and its station. -/
structure Breach (α : Type) where
  rule : Rule
  index : Nat
  bound : Bound α

variable {α : Type} [Number α]

/-- The most stations of a chunk. -/
def mostStations : Nat := 64
/-- Stations are at least this far apart. -/
@[noinline] def leastGap : α := 0.001
/-- The first station is this near to the vehicle, along the path. -/
@[noinline] def startArc : α := 1.0
/-- And across it. -/
@[noinline] def startOffset : α := 0.5
/-- The first slope is this near to the vehicle's. -/
@[noinline] def startSlope : α := 0.5
/-- The first speed is this near to the vehicle's. -/
@[noinline] def startSpeed : α := 1.0
/-- A vehicle that is beyond a fence has this far to come back. -/
@[noinline] def returnDistance : α := 20.0
/-- No more of a gap than this counts for the turn at its end, so that the vehicle stays on the
line. -/
@[noinline] def turningGap : α := 2.0
/-- At the centre of a bend the offset line folds over. It stays within this share of the way. -/
@[noinline] def mostInset : α := 0.9
/-- The largest double. -/
@[noinline] def largest : α := 1.7976931348623157e308

/-- The ground of a station that was given none: all NaN. -/
@[noinline] def unknown : Ground α :=
  let nan : α := zero / zero
  ⟨nan, nan, nan, nan, nan, nan⟩

/-- Whether the value stands to the limit as it has to. -/
@[inline] def Bound.holds (b : Bound α) : Bool :=
  match b.relation with
  | .finite => isFinite b.value
  | .atLeast => b.limit ≤ b.value
  | .atMost => b.value ≤ b.limit
  | .miscount => false

/-- The value is finite. -/
@[inline] def finite (quantity : Quantity) (value : α) : List (Bound α) :=
  [⟨.finite, quantity, value, largest⟩]

/-- The value is not below the limit. -/
@[inline] def atLeast (quantity : Quantity) (value limit : α) : List (Bound α) :=
  [⟨.atLeast, quantity, value, limit⟩]

/-- The value is not above the limit. -/
@[inline] def atMost (quantity : Quantity) (value limit : α) : List (Bound α) :=
  [⟨.atMost, quantity, value, limit⟩]

/-- The value is from `low` to `high`. -/
@[inline] def between (quantity : Quantity) (value low high : α) : List (Bound α) :=
  atLeast quantity value low ++ atMost quantity value high

/-- The value is within `tolerance` of `centre`. -/
@[inline] def near (quantity : Quantity) (value centre tolerance : α) : List (Bound α) :=
  between quantity value (centre - tolerance) (centre + tolerance)

/-- The curvature of a line beside a path, with an offset, its slope and the change of that. It
leaves out that a slope lengthens the line, so it is never flatter than the true one. -/
@[inline] def offsetCurvature (curvature offset slope bend : α) : α :=
  let scale := one - curvature * offset
  (curvature * (scale * scale + two * slope * slope) + scale * bend) / (scale * scale * scale)

namespace Input

/-- The station at an index. -/
@[inline] def station (i : Input α) (index : Nat) : Station α :=
  i.stations.getD index ⟨zero, zero, zero⟩

/-- Its ground. -/
@[inline] def groundAt (i : Input α) (index : Nat) : Ground α :=
  i.ground.getD index unknown

/-- The length of path from a station to the next. -/
@[specialize] def gap (i : Input α) (index : Nat) : α :=
  (i.station (index + 1)).arc - (i.station index).arc

/-- The change of the offset with each metre from a station to the next. -/
@[specialize] def slope (i : Input α) (index : Nat) : α :=
  ((i.station (index + 1)).offset - (i.station index).offset) / i.gap index

/-- How far a station is towards the centre of the path's bend, as a share of the radius. -/
@[specialize] def inset (i : Input α) (index : Nat) : α :=
  let ground := i.groundAt index
  let offset := (i.station index).offset
  max (ground.leastCurvature * offset) (ground.mostCurvature * offset)

/-- The size of the line's curvature at a station, where the path has some curvature. -/
@[specialize] def lineCurvature (i : Input α) (index : Nat) (curvature : α) : α :=
  let before := index - 1
  let after := Nat.min index (i.stations.size - 2)
  let span := (min (i.gap before) turningGap + min (i.gap after) turningGap) / two
  let bend := (i.slope after - i.slope before) / span
  let slope := (i.slope before + i.slope after) / two
  abs (offsetCurvature curvature (i.station index).offset slope bend)

/-- The larger of the line's curvatures at a station. -/
@[inline] def sharpest (i : Input α) (index : Nat) : α :=
  let ground := i.groundAt index
  max (i.lineCurvature index ground.leastCurvature) (i.lineCurvature index ground.mostCurvature)

/-- How far to one side a station may be: the fence, or what is left there of the vehicle's own
offset `out`. Of a vehicle inside its fence, only the fence margin counts. -/
@[specialize] def room (i : Input α) (p : Params α) (index : Nat) (side : Ground α → α) (out : α) :
    α :=
  let own := if fence p (side (i.groundAt 0)) < out then out else min out p.fenceMargin
  let way := (i.station index).arc - (i.station 0).arc
  let left := max zero (one - way / returnDistance)
  max (fence p (side (i.groundAt index))) (own * left)

/-- The path's cap at a station, or the speed that brakes to a stand at the end of the stretch. -/
@[inline] def speedLimit (i : Input α) (p : Params α) (index : Nat) : α :=
  envelopeCap p (i.groundAt index).speedCap zero (i.vehicle.endArc - (i.station index).arc)

/-- The length of the line from the station before, or less. -/
@[inline] def wayTo (i : Input α) (index : Nat) : α :=
  i.gap (index - 1) * (one - i.inset index)

/-- The steady acceleration from the station before. -/
@[inline] def acceleration (i : Input α) (index : Nat) : α :=
  let before := (i.station (index - 1)).speed
  let speed := (i.station index).speed
  (speed * speed - before * before) / (two * i.wayTo index)

/-- The vehicle gets to a station: it moves there, or at the one before. -/
@[inline] def reached (i : Input α) (index : Nat) : Bool :=
  !((i.station (index - 1)).speed == zero && (i.station index).speed == zero)

end Input

/-- Each number of a station is finite. -/
@[specialize] def finiteBounds (i : Input α) (index : Nat) : List (Bound α) :=
  let station := i.station index
  finite .arc station.arc ++ finite .offset station.offset ++ finite .speed station.speed

/-- There are 2 to 64 stations. -/
@[specialize] def countBounds (i : Input α) : List (Bound α) :=
  let count := i.stations.size
  if count < 2 then [⟨.miscount, .stations, Number.ofNat count, two⟩]
  else if count ≤ mostStations then []
  else [⟨.miscount, .stations, Number.ofNat count, Number.ofNat mostStations⟩]

/-- The chunk starts at the vehicle, with about its slope and its speed. -/
@[specialize] def startBounds (i : Input α) : List (Bound α) :=
  let first := i.station 0
  near .arc first.arc i.vehicle.arc startArc ++
    near .offset first.offset i.vehicle.offset startOffset ++
    near .slope (i.slope 0) i.vehicle.slope startSlope ++
    near .speed first.speed i.vehicle.speed startSpeed

/-- A station is on the stretch, and between the fences. -/
@[specialize] def corridorBounds (p : Params α) (i : Input α) (index : Nat) : List (Bound α) :=
  let station := i.station index
  let ground := i.groundAt index
  let left := i.room p index (·.halfWidthLeft) i.vehicle.offset
  let right := i.room p index (·.halfWidthRight) (-i.vehicle.offset)
  atMost .arc station.arc i.vehicle.endArc ++
    finite .halfWidth ground.halfWidthLeft ++ finite .halfWidth ground.halfWidthRight ++
    between .offset station.offset (-right) left

/-- The vehicle can steer through a station. -/
@[specialize] def curvatureBounds (p : Params α) (i : Input α) (index : Nat) : List (Bound α) :=
  let ground := i.groundAt index
  atMost .inset (i.inset index) mostInset ++
    atMost .curvature (i.lineCurvature index ground.leastCurvature) p.maxCurvature ++
    atMost .curvature (i.lineCurvature index ground.mostCurvature) p.maxCurvature

/-- A speed goes the way of the path, and is within the limits of the path, gear and corner. -/
@[specialize] def speedBounds (p : Params α) (i : Input α) (index : Nat) : List (Bound α) :=
  let speed := (i.station index).speed
  let limit := i.speedLimit p index
  (if i.vehicle.backwards then between .speed speed (-limit) zero
    else between .speed speed zero limit) ++
    between .speed speed p.minSpeed p.maxSpeed ++
    atMost .lateralAcceleration (speed * speed * i.sharpest index) p.lateralAcceleration

/-- The vehicle can get from the speed before to this one. -/
@[specialize] def accelerationBounds (p : Params α) (i : Input α) (index : Nat) : List (Bound α) :=
  between .acceleration (i.acceleration index) (-p.envelopeDeceleration) i.vehicle.maxAcceleration

/-- From a station that it gets to, the vehicle can stop before the obstacle margin. At any other,
the scan still has to be usable. -/
@[specialize] def obstacleBounds (p : Params α) (i : Input α) (index : Nat) : List (Bound α) :=
  let needed :=
    if i.reached index then p.obstacleMargin + stopDistance p (abs (i.station index).speed)
    else -largest
  atLeast .obstacleDistance (i.groundAt index).obstacleDistance needed

/-- The rules in their order. -/
def rules : List Rule :=
  [.finite, .count, .increasing, .start, .corridor, .curvature, .speed, .acceleration, .obstacle]

/-- The stations at which a rule is tried. One about the whole chunk is tried at 0. -/
def indices (count : Nat) : Rule → List Nat
  | .count | .start => List.range' 0 1
  | .increasing | .acceleration => List.range' 1 (count - 1)
  | _ => List.range' 0 count

/-- The bounds of a rule at a station. -/
@[specialize] def bounds (p : Params α) (i : Input α) (index : Nat) : Rule → List (Bound α)
  | .finite => finiteBounds i index
  | .count => countBounds i
  | .increasing => atLeast .gap (i.gap (index - 1)) leastGap
  | .start => startBounds i
  | .corridor => corridorBounds p i index
  | .curvature => curvatureBounds p i index
  | .speed => speedBounds p i index
  | .acceleration => accelerationBounds p i index
  | .obstacle => obstacleBounds p i index

/-- Nothing for a chunk that keeps each rule, and else the first bound that it breaks. -/
@[inline] def firstBreach (p : Params α) (i : Input α) : Option (Breach α) :=
  rules.findSome? fun rule => (indices i.stations.size rule).findSome? fun index =>
    ((bounds p i index rule).find? (!·.holds)).map (⟨rule, index, ·⟩)

end Fieldproof.Chunk
