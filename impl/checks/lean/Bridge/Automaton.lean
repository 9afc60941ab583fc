import Bridge.Scalar
import Fieldproof.Automaton

namespace Bridge.Automaton
open Fieldproof.Automaton

@[inline] instance : Get Event := ⟨Event.ofNat <$> next Nat⟩

@[inline] instance : Get State where
  get := do
    let phase ← next Nat
    let field ← next Nat
    return match phase with
    | 0 => .idle | 1 => .goto field | 2 => .scout field | 3 => .return | 4 => .done
    | _ => .failed

@[inline] instance : Put State where
  put state := put (state.ctorIdx, match state with | .goto field | .scout field => field | _ => 0)

def entries : List Entry := [
  entry "automaton" fun _ _ => plain fun fields state events =>
    let state := controlStep fields state events
    (state, legIndex fields state, rank fields state),
  entry "phase_one_hot" fun _ _ => plain phaseOneHot]

end Bridge.Automaton
