import Fieldproof.Action
import Fieldproof.Chain.Monitor
import Fieldproof.Gear
import Fieldproof.LaunchHold

/-!
# Chain

The whole control step as one function, from the readings and a request to the command. The order
is the checks of clock, pose, contract and scan, then residual, launch hold, shield, gear logic,
clip, the caller's cap, and the guard.
-/
namespace Fieldproof.Chain
open Residual (Command)
open Monitor (Reading)

/-- The parameters of each stage. -/
structure Params (α : Type) where
  residual : Residual.Params α
  launchHold : LaunchHold.Params α
  shield : Shield.Params α
  gear : Gear.Params α
  guard : Guard.Params α

/-- The command that is to be made safe. -/
inductive Proposal (α : Type)
  /-- The base command, with a policy's action. -/
  | residual (action : Action.Normalised α) (gain : α)
  /-- A whole command. -/
  | command (command : Command α)
  /-- A stop along the base command. -/
  | stop

/-- The base command, and where the vehicle is on its path. -/
structure Path (α : Type) where
  base : Command α
  crossTrack : α
  halfWidthLeft : α
  halfWidthRight : α
  direction : α
  speedCap : α

/-- What the stages up to the caller's cap read. -/
structure Request (α : Type) where
  proposal : Proposal α
  /-- The caller's cap on the size of the speed. -/
  cap : α
  path : Path α
  /-- The free distance along the arc that `aim` gives. Only the shield reads it. -/
  obstacleDistance : α

/-- All that a control step reads. -/
structure Input (α : Type) where
  request : Request α
  reading : Reading α
  /-- The gear that is engaged, unless it is neutral. -/
  gear : Option Gear.Direction
  scanAge : α
  scan : Guard.Scan α
  map : Guard.Surroundings α

/-- What a control step hands to the next. -/
structure State (α : Type) where
  heldSteps : Nat
  gear : Gear.State
  guard : Guard.State α
  monitor : Monitor.State α
  /-- The last reading, believed or not, with the last time that was finite. -/
  last : Reading α
  /-- A step has been taken. The first one may take the reading of `start` again. -/
  running : Bool

/-- Why the vehicle is stopped, whatever is asked of it. -/
inductive Fault
  /-- The time is not finite, or not after that of the last step. -/
  | clock
  /-- The step is late. -/
  | late
  /-- The pose, the speed or the steering is impossible, or the pose has leapt. -/
  | pose
  /-- The vehicle has broken its contract, and has not stood since. -/
  | contract
  /-- The scan is empty, too coarse or stale. -/
  | scan
  deriving DecidableEq

/-- What the stages before the guard made of a request. -/
structure Shielded (α : Type) where
  proposed : Command α
  held : LaunchHold.Output α
  safe : Shield.Output α
  geared : Gear.Output α
  clipped : Command α
  capped : Command α

/-- The result of a control step. -/
structure Output (α : Type) where
  state : State α
  /-- What is sent to the actuators. -/
  command : Command α
  fault : Option Fault
  shielded : Shielded α
  /-- The guard's rule that the capped command broke. -/
  broken : Option Guard.Rule

variable {α : Type} [Number α]

/-- The defaults of each stage. -/
def defaults : Params α :=
  ⟨Residual.defaults, LaunchHold.defaults, Shield.defaults, Gear.defaults, Guard.defaults⟩

/-- Accepts the parameters that the check of each stage accepts. -/
@[inline] def check (p : Params α) : Except String Unit := do
  Residual.check p.residual
  LaunchHold.check p.launchHold
  Shield.check p.shield
  Gear.check p.gear
  Guard.check p.guard

/-- The state of a vehicle before its first step. -/
@[inline] def start (p : Params α) (first : Reading α) (gear : Gear.Direction) : State α :=
  ⟨0, ⟨gear, 0⟩, ⟨first.steering, false⟩, Monitor.start p.guard, first, false⟩

/-- One missed step passes, and a longer gap is late. -/
@[noinline] def lateGap : α := 0.25

/-- A heading may turn this much further than the speed explains. A position may move 1 m. -/
@[noinline] def headingLeap : α := 0.35

/-- What is wrong with the time of a reading. A clock that was set goes on from its new time. -/
@[inline] def clockFault (s : State α) (time : α) : Option Fault :=
  if !isFinite time then some .clock
  else if !s.running then none
  else if !(s.last.time < time) then some .clock
  else if time - s.last.time ≤ lateGap then none
  else some .late

/-- Two points are at most `distance` apart. -/
@[inline] def near (a b : Guard.Point α) (distance : α) : Bool :=
  (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y) ≤ distance * distance

/-- A reading follows from the one before. So after a bad one it takes two that agree. -/
@[inline] def follows (p : Params α) (before now : Reading α) : Bool :=
  let gap := if before.time < now.time then min (now.time - before.time) one else zero
  let distance := max (abs before.speed) (abs now.speed) * gap
  Guard.possible p.guard before.pose before.speed before.steering &&
    Guard.possible p.guard now.pose now.speed now.steering &&
    near before.pose.position now.pose.position (distance + one + two * p.guard.positionError) &&
    near before.pose.heading now.pose.heading
      (distance * p.shield.maxCurvature + headingLeap + two * p.guard.headingError)

/-- What is wrong with the clock or the pose of a reading. -/
@[inline] def readingFault (p : Params α) (s : State α) (now : Reading α) : Option Fault :=
  clockFault s now.time <|> if follows p s.last now then none else some .pose

/-- The command that a proposal stands for. -/
@[inline] def proposed (p : Params α) (base : Command α) (measuredSpeed : α) :
    Proposal α → Command α
  | .residual action gain =>
    Residual.residualCommand p.residual
      ⟨base.curvature, base.speed, action.curvature, action.speed, gain, measuredSpeed⟩
  | .command command => command
  | .stop => ⟨base.curvature, zero⟩

/-- What the shield is given. -/
@[inline] def shieldInput (path : Path α) (c : Command α) (obstacleDistance : α) : Shield.Input α :=
  ⟨c.curvature, c.speed, path.base.curvature, path.base.speed, path.crossTrack,
    path.halfWidthLeft, path.halfWidthRight, path.direction, path.speedCap, obstacleDistance⟩

/-- The curvature that the shield will give, and whether the proposal is to go backwards. -/
@[inline] def aim (p : Params α) (path : Path α) (c : Command α) : α × Bool :=
  (Shield.shieldCurvature p.shield (shieldInput path c zero),
    Shield.finiteOr c.speed path.base.speed < zero)

/-- Residual, launch hold, shield, gear logic, clip, and the caller's cap. The launch hold waits for
the very curvature that the shield gives. -/
@[inline] def shielded (p : Params α) (heldSteps : Nat) (gear : Gear.State) (r : Request α)
    (speed steering : α) : Shielded α :=
  let proposed := proposed p r.path.base speed r.proposal
  let held := LaunchHold.step p.launchHold heldSteps
    ⟨(aim p r.path proposed).1, proposed.speed, steering, speed⟩
  let safe := Shield.shield p.shield
    (shieldInput r.path ⟨proposed.curvature, held.speed⟩ r.obstacleDistance)
  let geared := Gear.step p.gear gear safe.speed speed
  let clipped := Action.clip p.shield ⟨safe.curvature, geared.speed⟩
  ⟨proposed, held, safe, geared, clipped, ⟨clipped.curvature, Guard.slowed clipped.speed r.cap⟩⟩

/-- The monitor after a reading. The first one has none before it to be held against. -/
@[inline] def monitored (p : Params α) (s : State α) (now : Reading α) : Monitor.State α :=
  Monitor.observe p.guard s.monitor s.last now (s.running && (readingFault p s now).isNone)
    (abs now.speed < p.gear.standstillSpeed)

/-- The first thing that cannot be trusted. -/
@[inline] def faultOf (p : Params α) (s : State α) (i : Input α) (monitor : Monitor.State α) :
    Option Fault :=
  readingFault p s i.reading <|>
    if monitor.breach.isSome then some .contract
    else if Guard.scanUsable p.guard i.scan i.scanAge then none
    else some .scan

/-- The request as it may be driven. A wrong clock or pose makes it a stop. Out of gear only the
cap is 0, since the gear logic has to see which way the vehicle is to go. -/
@[inline] def permitted (p : Params α) (s : State α) (i : Input α) : Request α :=
  if (readingFault p s i.reading).isSome then { i.request with proposal := .stop, cap := zero }
  else if i.gear = some s.gear.gear then i.request
  else { i.request with cap := zero }

/-- What the guard is given. -/
@[inline] def guardInput (i : Input α) (fault : Option Fault) : Guard.Input α :=
  ⟨fault.isNone, i.reading.pose, ⟨i.reading.speed, i.reading.steering, i.scanAge⟩, i.scan, i.map⟩

/-- The guard's state, with its curvature inside the steering limit. -/
@[inline] def guardState (p : Params α) (s : State α) : Guard.State α :=
  { s.guard with
    curvature := Shield.limitCurvature p.shield (Action.numberOrZero s.guard.curvature) }

/-- One control step. -/
@[specialize] def step (p : Params α) (s : State α) (i : Input α) : Output α :=
  let now := i.reading
  let monitor := monitored p s now
  let fault := faultOf p s i monitor
  let shielded := shielded p s.heldSteps s.gear (permitted p s i) now.speed now.steering
  let guarded := Guard.step p.guard (guardState p s) (guardInput i fault) shielded.capped
  { state :=
      { heldSteps := shielded.held.heldSteps
        gear := shielded.geared.state
        guard := guarded.state
        monitor := Monitor.record p.guard monitor guarded.command
        last := { now with time := Shield.finiteOr now.time s.last.time }
        running := s.running || isFinite now.time }
    command := guarded.command
    fault, shielded
    broken := guarded.broken }

end Fieldproof.Chain
