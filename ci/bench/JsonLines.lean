import Lean.Data.Json
import Fieldproof.Shield
import Fieldproof.Reward

/-! The usual way to ask a Lean model: a process that answers one JSON line with another. -/
open Lean Fieldproof

def ofHex (json : Json) : Except String Float := do
  let digit (c : Char) := (if c.isDigit then c.toNat - '0'.toNat else c.toNat - 'a'.toNat + 10).toUInt64
  return .ofBits (((← json.getStr?).drop 2).foldl (fun bits c => bits * 16 + digit c) 0)

def toHex (value : Float) : Json :=
  s!"0x{value.toBits.toBitVec.toHex}"

def answer (line : String) : Except String Json := do
  let case ← Json.parse line
  let input ← case.getObjVal? "in"
  let double (key : String) := input.getObjVal? key >>= ofHex
  if (← case.getObjValAs? String "fn") == "shield" then
    let out := Shield.shield Shield.defaults ⟨← double "curvature", ← double "speed",
      ← double "base_curvature", ← double "base_speed", ← double "cross_track",
      ← double "half_width_left", ← double "half_width_right", ← double "direction",
      ← double "speed_cap", ← double "obstacle_distance"⟩
    return .mkObj [("curvature", toHex out.curvature), ("speed", toHex out.speed),
      ("intervened", out.intervened), ("violated", out.violated)]
  let t ← (← (← input.getObjVal? "terms").getArr?).mapM ofHex
  let reward ← Reward.reward Reward.defaults
    ⟨t[0]!, t[1]!, t[2]!, t[3]!, t[4]!, t[5]!, t[6]!, t[7]!, t[8]!, t[9]!⟩
    (← double "events") (← input.getObjValAs? Bool "intervened") (← double "shaping")
  return .mkObj [("reward", toHex reward)]

def main : IO Unit := do
  let (input, output) := (← IO.getStdin, ← IO.getStdout)
  repeat
    let line ← input.getLine
    if line.isEmpty then break
    let reply : Json := match answer line with
      | .ok out => .mkObj [("out", out)]
      | .error reason => .mkObj [("error", reason)]
    output.putStrLn reply.compress
