import Bridge.Number
import Bridge.Shield
import Bridge.Residual
import Bridge.Automaton
import Bridge.Shaping
import Bridge.Reward
import Bridge.Planner
import Bridge.LaunchHold
import Bridge.Gear
import Bridge.Action
import Bridge.CommandPath
import Bridge.Chunk
import Bridge.Guard
import Bridge.Chain

/-! # What the C shim calls -/
namespace Bridge

def entries : Array Entry := List.toArray <|
  Number.entries ++ Shield.entries ++ Residual.entries ++ Automaton.entries ++ Shaping.entries ++
    Reward.entries ++ Planner.entries ++ LaunchHold.entries ++ Gear.entries ++ Action.entries ++
    CommandPath.entries ++ Chunk.entries ++ Guard.entries ++ Chain.entries

/-- The names of the entry points, in order, with a space between them. -/
@[export fieldproof_bridge_names]
def names (_ : Unit) : String :=
  " ".intercalate (entries.toList.map (·.name))

@[export fieldproof_bridge_answer]
def answer (index : USize) (software explain : Bool) (request : FloatArray) : FloatArray :=
  match entries[index.toNat]? with
  | some entry => (if software then entry.software else entry.hardware) explain request
  | none => .empty

end Bridge
