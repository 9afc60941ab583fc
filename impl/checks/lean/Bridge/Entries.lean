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

/-! # The entry point of each checked function -/
namespace Bridge

def entries : Array Entry := List.toArray <|
  Number.entries ++ Shield.entries ++ Residual.entries ++ Automaton.entries ++ Shaping.entries ++
    Reward.entries ++ Planner.entries ++ LaunchHold.entries ++ Gear.entries ++ Action.entries ++
    CommandPath.entries ++ Chunk.entries ++ Guard.entries ++ Chain.entries

end Bridge
