import Bridge.Entries

/-!
# What the C shim calls

A project supplies the module `Bridge.Entries`, which defines `Bridge.entries : Array Entry`.
-/
namespace Bridge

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
