import Fieldproof.Proofs.Guard.Drive
import Fieldproof.Proofs.Guard.Scene.Driving
import Fieldproof.Proofs.Guard.Scene.Pond

/-!
# Two control steps in a scene

The default chain runs for two steps and sends 2 m/s in both. Then its commands cease, and the
vehicle brakes to rest. A post stands ahead of it, a pond lies to its left, and a person follows it
and walks into it once it stands.
-/
namespace Fieldproof.Guard.Scene
open Double (exact)

/-- A square post on the x axis. -/
def post (q : Point Rat) : Prop :=
  12 ≤ q.x ∧ q.x ≤ 12.25 ∧ -0.125 ≤ q.y ∧ q.y ≤ 0.125

/-- A person who walks along the x axis at 1 m/s. -/
def person (time : Rat) : Point Rat :=
  ⟨time - 9.8, 0⟩

/-- The measured time of step `n`. -/
def clock (n : Nat) : Float :=
  if n = 0 then 0.0 else 0.1

/-- The measured place of the scanner on the x axis. -/
def scanner (n : Nat) : Float :=
  2.0 * clock n + (defaults : Params Float).scanOrigin

/-- The return of the post, straight ahead. -/
def postReturn (n : Nat) : Beam Float :=
  ⟨⟨1.0, 0.0⟩, 12.0 - scanner n⟩

/-- The return of the person, straight behind. -/
def personReturn (n : Nat) : Beam Float :=
  ⟨⟨-1.0, 0.0⟩, scanner n + 9.8 - clock n⟩

/-- Step `n` asks for 2 m/s straight ahead, and measures the truth. -/
def input (n : Nat) : Chain.Input Float where
  request := ⟨.command ⟨0.0, 2.0⟩, 6.0, ⟨⟨0.0, 2.0⟩, 0.0, 3.0, 3.0, 1.0, 6.0⟩, 100.0⟩
  reading := ⟨clock n, ⟨⟨2.0 * clock n, 0.0⟩, ⟨1.0, 0.0⟩⟩, 2.0, 0.0⟩
  gear := some .forward
  scanAge := 0.0
  scan := ⟨(defaults : Params Float).beams, 40.0, [postReturn n, personReturn n]⟩
  map := ⟨40.0, banks, []⟩

/-- The chain from its start, in forward gear. -/
def run : Chain.Run :=
  ⟨Chain.start Chain.defaults (input 0).reading .forward, input⟩

/-- Step `n` scans and reads at tick `n`, and its command arrives at once. -/
def drive : Drive Rat :=
  ⟨truth, inForce, 2, fun n => ⟨n, n, n⟩⟩

/-- Both steps send 2 m/s straight ahead. -/
theorem sends : ∀ n, n < 2 → (exact (run.command Chain.defaults n).curvature : Rat) = 0 ∧
    (exact (run.command Chain.defaults n).speed : Rat) = 2 := by
  decide +kernel

end Fieldproof.Guard.Scene
