import Fieldproof.Proofs.Chain.Run
import Fieldproof.Proofs.Guard.World

/-!
# A vehicle under the whole control step

What the theorems about the motion assume of a run of `Chain.step`. The sensors need to keep their
contract only on the steps whose inputs the chain trusts.
-/
namespace Fieldproof.Guard
open Residual (Command)
open Chain (Run)

/-- What truly happens during a count of control steps, and ever after. -/
structure Drive (α : Type) where
  /-- The vehicle at each tick. -/
  truth : Nat → Truth α
  /-- The command that it acts on from each tick to the next. -/
  inForce : Nat → Command α
  steps : Nat
  /-- The ticks of each control step. -/
  timing : Nat → Timing

variable {α : Type} [Exact α] (p : Chain.Params Float) (run : Run) (d : Drive α)

/-- The truth at the end of the scan that step `n` uses. -/
abbrev Drive.atScan (n : Nat) : Truth α :=
  d.truth (d.timing n).scanned

/-- The truth at the reading of step `n`. -/
abbrev Drive.atReading (n : Nat) : Truth α :=
  d.truth (d.timing n).read

/-- All that the theorems about the motion assume of the parameters. -/
structure SoundParams : Prop where
  shield : Shield.WellFormed p.shield
  guard : InRanges p.guard

/-- The vehicle moves within the contract and obeys the commands of the run. On each trusted step
its speed, its steering and the age of its scan are measured within their errors. -/
structure WithinContract : Prop where
  moves : Moves p.guard.exact d.truth d.inForce
  obeys : Obeys p.guard.exact d.truth d.inForce d.steps d.timing
    fun n => exactCommand (run.command p n)
  measures : ∀ n, n < d.steps → run.Trusts p n →
    Measures p.guard.exact d.truth (d.timing n) (run.sensed p n).motion.exact

/-- There is a first step, and in it the guard would accept a stop with the curvature that it
holds. -/
structure StartsFree : Prop where
  starts : 0 < d.steps
  free : Accepts p.guard (Chain.guardState p run.start) (run.sensed p 0)
    ⟨(Chain.guardState p run.start).curvature, zero⟩

/-- The scan of each trusted step misses no standing thing of the stated size. -/
def ScansShow (things : Point α → Prop) : Prop :=
  ∀ n, n < d.steps → run.Trusts p n →
    ShowsThings p.guard (run.input n).scan (d.atScan n).pose things

/-- The walls outline the forbidden ground. On each trusted step the pose is within its errors, and
each wall within the reach of the map is listed. -/
structure MapShows (walls : Wall Float → Prop) (forbidden : Point α → Prop) : Prop where
  outlines : Outlines walls forbidden
  located : ∀ n, n < d.steps → run.Trusts p n →
    Locates p.guard.exact (run.input n).reading.pose.exact (d.atReading n).pose
  listed : ∀ n, n < d.steps → run.Trusts p n → ListsWalls α (run.sensed p n) walls

/-- A point of a person moves no faster than the stated speed, and the scan or the map of each
trusted step accounts for it. -/
structure Noticed (person : α → Point α) : Prop where
  slow : NoFasterThan (Double.exact p.guard.personSpeed) person
  accounted : ∀ n, n < d.steps → run.Trusts p n →
    AccountsFor p.guard (run.sensed p n) (d.atScan n) (d.atReading n) person

end Fieldproof.Guard
