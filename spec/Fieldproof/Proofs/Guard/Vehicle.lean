import Fieldproof.Chain.Monitor
import Fieldproof.Proofs.Guard.Values

/-!
# A vehicle within the contract

The true motion, in exact numbers, as a sequence of ticks. A tick may be as short as one likes, so
any instant of a continuous motion can be made one. Each assumption bounds a rate, a delay or an
error; none knows of the guard or of its region.

A tick is held to the rates at its start, and goes straight before it turns. So a continuous motion
needs some margin, however small, in its braking, its curvature and its slip.
-/
namespace Fieldproof.Guard
open Residual (Command)
variable {α : Type} [Exact α]

/-- The true state of a vehicle at one instant. -/
structure Truth (α : Type) where
  time : α
  pose : Pose α
  speed : α
  steering : α

/-- A point of the vehicle's frame is under its body. -/
def OnBody (p : Params α) (q : Point α) : Prop :=
  -p.rear ≤ q.x ∧ q.x ≤ p.front ∧ -p.halfWidth ≤ q.y ∧ q.y ≤ p.halfWidth

/-- The body at a pose covers a place of the map. -/
def Covers (p : Params α) (pose : Pose α) (place : Point α) : Prop :=
  ∃ q, OnBody p q ∧ place = toMap pose q

/-- A vector has the length 1. -/
def IsUnit (q : Point α) : Prop :=
  q.x * q.x + q.y * q.y = 1

/-- Forwards or backwards, or else left or right. -/
def IsSign (sign : α) : Prop :=
  sign = 1 ∨ sign = -1

/-- The part of a speed, or of a curvature, that goes in one direction. -/
def part (sign x : α) : α :=
  max 0 (sign * x)

/-- The most that the track curves to one side. It may curve less, as on slippery ground. -/
def trackCurvature (p : Params α) (sign steering : α) : α :=
  p.steeringGain * part sign steering + p.steeringOffset

/-- The speed over one tick, in one direction. Under a command in that direction it does not rise
beyond the command. Under any other it falls by the contract's brakes, and a tick ends when it
reaches 0. -/
structure SpeedFollows (p : Params α) (sign commanded : α) (a b : Truth α) : Prop where
  driven : 0 < sign * commanded →
    part sign b.speed ≤ max (part sign a.speed) (sign * commanded + p.overspeed)
  braked : sign * commanded ≤ 0 → 0 < part sign a.speed →
    part sign b.speed ≤
      part sign a.speed - (b.time - a.time) * Monitor.deceleration p (part sign a.speed)
  held : sign * commanded ≤ 0 → part sign a.speed = 0 → part sign b.speed = 0
  gradual : part sign a.speed ≤ part sign b.speed + p.hardestBraking * (b.time - a.time)

/-- The pose over one tick: it goes `forward` and `backward` by no more than its speed gives, slides
`sideways` by no more than its slip, and turns by the unit vector `turn`, no more than its steering
gives. -/
structure PoseFollows (p : Params α) (a b : Truth α) (forward backward sideways : α)
    (turn : Point α) : Prop where
  forward_bounds : 0 ≤ forward ∧
    forward ≤ (b.time - a.time) * (part 1 a.speed + part 1 b.speed) / 2
  backward_bounds : 0 ≤ backward ∧
    backward ≤ (b.time - a.time) * (part (-1) a.speed + part (-1) b.speed) / 2
  slides : abs sideways ≤ (forward + backward) * (p.sideSlip + p.corneringSlip *
    (a.speed * a.speed) * max (trackCurvature p 1 a.steering) (trackCurvature p (-1) a.steering))
  turn_small : IsUnit turn ∧ 0 ≤ turn.x
  turns : ∀ sign, IsSign sign → sign * turn.y ≤
    trackCurvature p sign a.steering * forward + trackCurvature p (-sign) a.steering * backward
  position : b.pose.position = toMap a.pose ⟨forward - backward, sideways⟩
  heading : b.pose.heading = toMap ⟨⟨0, 0⟩, a.pose.heading⟩ turn

/-- A vehicle moves within the contract, while the command `inForce k` acts from tick `k` to the
next. -/
structure Moves (p : Params α) (truth : Nat → Truth α) (inForce : Nat → Command α) : Prop where
  time : ∀ k, (truth k).time ≤ (truth (k + 1)).time
  heading : IsUnit (truth 0).pose.heading
  speed : ∀ k sign, IsSign sign → SpeedFollows p sign (inForce k).speed (truth k) (truth (k + 1))
  pose : ∀ k, ∃ forward backward sideways turn,
    PoseFollows p (truth k) (truth (k + 1)) forward backward sideways turn
  steeringRate : ∀ k, abs ((truth (k + 1)).steering - (truth k).steering) ≤
    p.steeringRate * ((truth (k + 1)).time - (truth k).time)
  /-- The steering passes where it was, and each command since, by at most the overshoot. -/
  overshoot : ∀ sign, IsSign sign → ∀ j k bound, j ≤ k → sign * (truth j).steering ≤ bound →
    (∀ l, j ≤ l → l < k → sign * (inForce l).curvature ≤ bound) →
    sign * (truth k).steering ≤ bound + p.steeringOvershoot

/-- The ticks of one control step: of its scan, of its reading, and by which its command has
arrived. -/
structure Timing where
  scanned : Nat
  read : Nat
  arrived : Nat

/-- The command of a step arrives within the delay, and until then the speed grows by at most the
surge. -/
structure Arrives (p : Params α) (truth : Nat → Truth α) (t : Timing) : Prop where
  order : t.read ≤ t.arrived
  delay : (truth t.arrived).time ≤ (truth t.read).time + p.delay
  surge : ∀ k sign, IsSign sign → t.read ≤ k → k ≤ t.arrived →
    part sign (truth k).speed ≤ part sign (truth t.read).speed + p.surge

/-- The measured speed and steering are within their errors, and the scan is no older than it
says. -/
structure Measures (p : Params α) (truth : Nat → Truth α) (t : Timing) (m : Motion α) : Prop where
  speed : abs (m.speed - (truth t.read).speed) ≤ p.speedError
  steering : abs (m.steering - (truth t.read).steering) ≤ p.steeringError
  scanOrder : t.scanned ≤ t.read
  scanAge : (truth t.read).time ≤ (truth t.scanned).time + m.scanAge

/-- The drive-by-wire obeys the commands `sent` of a count of `steps`. Once the first has arrived,
it acts on a command that was sent and that no newer one has replaced, or stops with that command's
curvature. It does stop when the command has timed out. -/
structure Obeys (p : Params α) (truth : Nat → Truth α) (inForce : Nat → Command α) (steps : Nat)
    (timing : Nat → Timing) (sent : Nat → Command α) : Prop where
  inOrder : ∀ m n, m ≤ n → n < steps → (timing m).read ≤ (timing n).read
  arrives : ∀ n, n < steps → Arrives p truth (timing n)
  acts : ∀ k, (∃ n, n < steps ∧ (timing n).arrived ≤ k) → ∃ m, m < steps ∧ (timing m).read ≤ k ∧
    (∀ n, n < steps → (timing n).arrived ≤ k → n ≤ m) ∧
    (inForce k).curvature = (sent m).curvature ∧
    ((inForce k).speed = 0 ∨ (inForce k).speed = (sent m).speed ∧
      (truth (k + 1)).time ≤ (truth (timing m).read).time + p.delay + p.commandTimeout)

/-- From the arrival of a step's command `c` up to tick `last`, the vehicle acts on that command
until it times out, or on stops with its curvature. -/
def OneStepThenStop (p : Params α) (truth : Nat → Truth α) (inForce : Nat → Command α) (t : Timing)
    (c : Command α) (last : Nat) : Prop :=
  ∀ k, t.arrived ≤ k → k < last → (inForce k).curvature = c.curvature ∧
    ((inForce k).speed = 0 ∨ (inForce k).speed = c.speed ∧
      (truth (k + 1)).time ≤ (truth t.read).time + p.delay + p.commandTimeout)

end Fieldproof.Guard
