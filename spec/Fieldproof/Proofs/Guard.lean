import Fieldproof.Proofs.Guard.Launch
import Fieldproof.Proofs.Guard.Launch.Defaults
import Fieldproof.Proofs.Guard.Run

/-!
# Theorems about the guard

The controller is `Chain.step` on doubles, iterated from any state over any requests. The vehicle
moves in exact numbers. `Guard/Vehicle.lean` says what is assumed of it, `Guard/World.lean` what is
assumed of the sensors, and `Guard/Drive.lean` on which steps.
-/
namespace Fieldproof.Guard
open Double (exact)
open Residual (Command)
open Chain (Run)

/-! ## The guard lets the vehicle drive -/

/-- If the inputs are trusted and in range, the command meets the hard cap and the lateral limit,
its stop region is free, and the rule for people is met, then the guard passes that command bit for
bit and names no broken rule. -/
theorem guard_passes_when_clear (p : Params Float) (s : State Float) (i : Input Float)
    (c : Command Float) (inputs : computable p i c = true) (capped : abs c.speed ≤ p.maxSpeed)
    (lateral : lateralKept p i.motion c = true) (free : RegionFree p i c)
    (people : SparesPeople p s i c) :
    (step p s i c).command = c ∧ (step p s i c).broken = none := by
  simp only [step_of_accepts (accepts_iff.mpr ⟨inputs, capped, lateral, free, people⟩), and_self]

/-- With accepted parameters, take a vehicle that stands with straight wheels and a fresh scan. If
the scan and the map show nothing as far as `launchClearance`, which is never above 1000 m, it gets
each speed straight ahead that it asks for, above 0 and up to 0.1 m/s, bit for bit. For the default
vehicle that clearance is at most 15 m, and with 30 m clear it keeps 4 m/s.

Rules: `check`. -/
theorem guard_lets_move (p : Params Float) (hp : WellFormed p) (s : State Float) (i : Input Float)
    (standing : Standing p i) (clear : ClearFor (launchClearance p) i) (speed : Float)
    (slow : zero < speed ∧ speed ≤ leastGain) :
    (step p s i ⟨zero, speed⟩).command = ⟨zero, speed⟩ ∧ launchClearance p ≤ maxDistance ∧
      DefaultsDrive :=
  ⟨by rw [step_of_accepts (hp.accepts_launch s standing clear slow)], hp.launchClearance_le,
    defaultsDrive⟩

/-! ## The motion -/

variable {α : Type} [Exact α]

/-- Take a command for which the guard gets as far as a region, and a vehicle within the contract
that acts on it for one more step and then on stops with its curvature. The region, as computed in
doubles, contains each point that the body covers from then on, however the steering is still
moving. That holds with the region laid at the true pose of the scan, or of any later tick, such as
that of the reading.

Rules: `stop`, `region`. -/
theorem stop_region_covers (p : Params Float) (i : Input Float) (c : Command Float)
    (admitted : Admitted p i c) (truth : Nat → Truth α) (inForce : Nat → Command α) (t : Timing)
    (last : Nat) (moves : Moves p.exact truth inForce) (arrives : Arrives p.exact truth t)
    (measures : Measures p.exact truth t i.motion.exact)
    (stops : OneStepThenStop p.exact truth inForce t (exactCommand c) last) (origin k : Nat)
    (laid : t.scanned ≤ origin) (during : origin ≤ k ∧ k ≤ last) (place : Point α)
    (covered : Covers p.exact (truth k).pose place) :
    ∃ q, (stopRegion p i c).exact.Holds q ∧ place = toMap (truth origin).pose q :=
  region_covers_stop admitted.ranges.sane moves arrives measures stops admitted.stopBounds
    admitted.regionBounds laid during.1 during.2 covered

variable (p : Chain.Params Float) (run : Run) (d : Drive α)

/-- For each policy and each vehicle within the contract: if the stop region is free at the start,
and the scans that the chain trusts miss no standing thing of the stated size, then from the first
reading on the body never touches such a thing. A thing has that size where it holds a disc of that
diameter.

Rules: `standingRule`, `returnClear`. -/
theorem never_hits_standing (hp : SoundParams p) (contract : WithinContract p run d)
    (start : StartsFree p run d) (things : Point α → Prop) (seen : ScansShow p run d things)
    (k : Nat) (started : (d.timing 0).read ≤ k) (place : Point α)
    (thing : InThingOfSize (exact p.guard.smallestThing) things place) :
    ¬Covers p.guard.exact (d.truth k).pose place := fun covered => by
  obtain ⟨n, h⟩ := exists_governs hp contract start started
  obtain ⟨q, inside, rfl⟩ :=
    h.covers (Nat.le_refl _) (Nat.le_trans h.measures.scanOrder h.read) (Nat.le_refl k) covered
  exact h.free.no_thing h.admitted (contract.moves.heading_unit _) (seen n h.taken h.trusts) inside
    thing

/-- For each policy and each vehicle within the contract: if the stop region is free at the start,
the body starts on allowed ground, and each trusted step has a pose within its stated errors and the
walls within reach, then from the first reading on the body never covers forbidden ground. No scan
needs to show that ground.

Rules: `standingRule`, `wallClear`. -/
theorem never_enters_forbidden (hp : SoundParams p) (contract : WithinContract p run d)
    (start : StartsFree p run d) (walls : Wall Float → Prop) (forbidden : Point α → Prop)
    (map : MapShows p run d walls forbidden)
    (allowed : ∀ place, Covers p.guard.exact (d.atReading 0).pose place → ¬forbidden place)
    (k : Nat) (started : (d.timing 0).read ≤ k) (place : Point α)
    (covered : Covers p.guard.exact (d.truth k).pose place) : ¬forbidden place := by
  induction k using Nat.strongRecOn generalizing place with | _ k ih
  obtain ⟨n, h⟩ := exists_governs hp contract start started
  have axle := covers_axle (hp.guard.sane (α := α)) (d.atReading n).pose
  have safe : ¬forbidden (toMap (d.atReading n).pose ⟨0, 0⟩) := by
    rcases h.before with rfl | before
    · exact allowed _ axle
    · exact ih _ before (contract.obeys.inOrder 0 n (Nat.zero_le n) h.taken) _ axle
  obtain ⟨o, first, same⟩ := h.covers h.measures.scanOrder (Nat.le_refl _) h.read axle
  obtain ⟨q, second, rfl⟩ := h.covers h.measures.scanOrder h.read (Nat.le_refl k) covered
  exact h.free.allowed h.admitted (map.located n h.taken h.trusts) map.outlines
    (map.listed n h.taken h.trusts) first (same ▸ safe) second

/-- For each policy and each vehicle within the contract, take a point that moves no faster than the
stated speed of a person. On each trusted step let it be out of sight, at or behind a return that
the map does not explain, or behind mapped cover. If the stop region is free at the start, where the
guard does not yet count the vehicle as creeping, then from the first reading on the body covers
that point only at or below the creep speed.

Rules: `personRule`, `creeps`. -/
theorem contact_only_at_creep (hp : SoundParams p) (contract : WithinContract p run d)
    (start : StartsFree p run d) (fresh : run.start.guard.creeping = false) (person : α → Point α)
    (noticed : Noticed p run d person) (k : Nat) (started : (d.timing 0).read ≤ k)
    (contact : Covers p.guard.exact (d.truth k).pose (person (d.truth k).time)) :
    abs (d.truth k).speed ≤ exact p.guard.creepSpeed := by
  obtain ⟨n, h⟩ := exists_governs hp contract start started
  rcases (accepts_iff.mp h.accepted).2.2.2.2 with creeping | nobody
  · exact h.creeping fresh creeping
  refine (creeps_in_time hp.guard.sane contract.moves (contract.obeys.arrives n h.taken) h.measures
    h.stops h.admitted.stopBounds h.read (Nat.le_refl k)).resolve_right fun soon => ?_
  have order := h.measures.scanOrder
  exact nobody.no_person h.free h.admitted (contract.moves.heading_unit _) noticed.slow
    (noticed.accounted n h.taken h.trusts) (contract.moves.time_le (Nat.le_trans order h.read)) soon
    (fun _ => h.covers order (Nat.le_refl _) h.read)
    (h.covers (Nat.le_refl _) (Nat.le_trans order h.read) (Nat.le_refl k) contact)
    (h.covers order h.read (Nat.le_refl k) contact)

/-! ## The check -/

/-- Parameters that the check accepts meet each hypothesis on parameters of the four theorems about
the motion. A contract that the guard's check accepts is in the ranges that `stop_region_covers`
assumes, and what the chain's check accepts is as the other three assume.

Rules: `check`, `checkRanges`. -/
theorem contract_check_sound :
    (WellFormed p.guard → InRanges p.guard) ∧ (Chain.WellFormed p → SoundParams p) :=
  have ranges (h : WellFormed p.guard) : InRanges p.guard := (bind_eq_ok.mp h).1
  ⟨ranges, fun h => ⟨h.stages.1, ranges h.stages.2⟩⟩

end Fieldproof.Guard
