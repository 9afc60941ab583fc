import Fieldproof.Chain

/-! # Concrete inputs of a control step -/
namespace Fieldproof.Chain

/-- A vehicle at `x` on a straight lane along the x axis, which goes at `speed` and asks for 4 m/s.
Its scan is fresh, and neither the scan nor the map shows anything within 30 m. -/
def cruising (time x speed : Float) : Input Float where
  request := ⟨.command ⟨0.0, 4.0⟩, 6.0, ⟨⟨0.0, 4.0⟩, 0.0, 3.0, 3.0, 1.0, 5.0⟩, 30.0⟩
  reading := ⟨time, ⟨⟨x, 0.0⟩, ⟨1.0, 0.0⟩⟩, speed, 0.0⟩
  gear := some .forward
  scanAge := 0.0
  scan := ⟨(defaults : Params Float).guard.beams, 30.0, []⟩
  map := ⟨30.0, [], []⟩

/-- The default vehicle, about to take its first step at 4 m/s. -/
def cruisingStart : State Float :=
  start defaults (cruising 0.0 0.0 4.0).reading .forward

end Fieldproof.Chain
