import Lean
import SPEC_LIBRARY

/-!
# What the specification holds

Writes a JSON file from Lean's environment: the rules of the models, the headline theorems with
the definitions that their statements use, and each declaration that the gate must refuse.

`Lean::new` fills in the name of the library. A model is one of its modules outside `Proofs`, and a
headline theorem is one in `Proofs.<Model>`.
-/
open Lean Meta

namespace Inventory

structure Place where
  module : Name
  line : Nat
  lastLine : Nat
  deriving ToJson

structure Rule where
  name : Name
  place : Place
  doc : String
  /-- Each rule that this one reaches, itself included. -/
  reaches : Array Name
  deriving ToJson

structure Definition where
  name : Name
  place : Place
  doc : String
  deriving ToJson

structure Claim where
  name : Name
  place : Place
  doc : String
  proved : Bool
  statement : String
  hypotheses : Array String
  domain : String
  axioms : Array Name
  rules : Array Name
  definitions : Array Name
  witnessed : Bool
  fingerprint : String
  deriving ToJson

structure Offence where
  name : Name
  module : Name
  cause : String
  deriving ToJson

def moduleOf (env : Environment) (name : Name) : Name :=
  (env.getModuleIdxFor? name).elim .anonymous (env.header.moduleNames[·.toNat]!)

def library : Name := `SPEC_LIBRARY
def isOurs (module : Name) : Bool := library.isPrefixOf module
def isProof (module : Name) : Bool := (library ++ `Proofs).isPrefixOf module
def isModel (module : Name) : Bool := isOurs module && !isProof module

def isHeadline (env : Environment) : Name → Bool
  | .str parent model =>
    parent == library ++ `Proofs && env.header.moduleNames.contains (.str library model)
  | _ => false

def place (name : Name) : MetaM Place := do
  let ranges ← findDeclarationRanges? name
  return {
    module := moduleOf (← getEnv) name
    line := ranges.elim 0 (·.selectionRange.pos.line)
    lastLine := ranges.elim 0 (·.range.endPos.line) }

def doc (name : Name) : MetaM String :=
  return (← findDocString? (← getEnv) name).getD ""

/-- Whether a person wrote this declaration, and Lean did not derive it from another. -/
def isWritten (name : Name) : MetaM Bool := do
  let env ← getEnv
  return !(privateToUserName name).isInternalDetail && (← findDeclarationRangesCore? name).isSome &&
    !env.isProjectionFn name && !env.isConstructor name && !isAuxRecursor env name

/-- A function or a constant of a model. What belongs to a type, such as an instance, is not one. -/
def isRule (name : Name) : MetaM Bool := do
  let env ← getEnv
  return isModel (moduleOf env name) && (← getConstInfo name).isDefinition && (← isWritten name) &&
    !env.contains name.getPrefix && !(← isInstance name)

/-- What gives a declaration its meaning. A proof gives none. -/
def meaning : ConstantInfo → Array Expr
  | .defnInfo info => #[info.type, info.value]
  | .inductInfo info => #[info.type] ++ info.ctors.toArray.map (.const · [])
  | info => #[info.type]

/-- `root` and each constant that it names, looking inside those whose module passes `enter`. -/
partial def reach (env : Environment) (enter : Name → Bool) (root : Name) : Array Name :=
  (visit root {}).toArray.qsort Name.lt
where
  visit (name : Name) (seen : NameSet) : NameSet :=
    if seen.contains name then seen
    else if !enter (moduleOf env name) then seen.insert name
    else
      let used := ((env.find? name).elim #[] meaning).flatMap Expr.getUsedConstants
      used.foldl (fun seen name => visit name seen) (seen.insert name)

def domain (named : Array Name) : String :=
  if named.contains ``Float then "binary64"
  else if named.contains (library ++ `Exact) || named.contains ``Rat then "exact"
  else "discrete"

/-- Whether `name.witness` applies the theorem to all its arguments, under no hypothesis. -/
def isWitnessed (env : Environment) (info : ConstantInfo) : Bool :=
  match env.find? (info.name ++ `witness) with
  | some (.thmInfo witness) =>
    witness.value.consumeMData.isAppOfArity (library ++ `Witness.of) 2 &&
      let use := witness.value.consumeMData.appArg!.consumeMData
      use.isAppOf info.name && info.type.getForallArity ≤ use.getAppNumArgs
  | _ => false

def claim (info : ConstantInfo) : MetaM Claim := do
  let env ← getEnv
  let doc ← doc info.name
  let named := reach env isProof info.name
  let own := named.filter fun name => isProof (moduleOf env name)
  -- A docstring may cite a rule of its model that the statement does not name.
  let cited := (doc.splitOn "`").toArray.map info.name.getPrefix.str
  let rules ← (named ++ cited.filter fun name => env.contains name && name ∉ named).filterM isRule
  let parts := own.flatMap fun name => (env.find? name).elim #[] meaning
  let formula := if info.isTheorem then info.type else info.value!
  withTheReader Core.Context ({ · with currNamespace := info.name.getPrefix }) do
    let hypotheses ← forallTelescope formula fun binders _ => binders.filterMapM fun binder => do
      let binder ← binder.fvarId!.getDecl
      if binder.binderInfo.isInstImplicit || !(← isProp binder.type) then return none
      return some ((← ppExpr binder.type).pretty 100)
    return {
      name := info.name, place := ← place info.name, doc, hypotheses, rules
      proved := info.isTheorem
      statement := (← ppExpr formula).pretty 100
      domain := domain named
      axioms := (← collectAxioms info.name).qsort Name.lt
      definitions := ← own.filterM fun name => do
        return name != info.name && !(← getConstInfo name).isTheorem && (← isWritten name)
      witnessed := isWitnessed env info
      fingerprint := toString (parts.foldl (mixHash · ·.hash) 0) }

def standardAxioms : List Name := [``propext, ``Classical.choice, ``Quot.sound]

def describeAxiom (name : Name) : String :=
  if name == ``sorryAx then "uses sorry"
  else if name.components.contains `_native || (`Lean).isPrefixOf name then
    s!"trusts the compiler, as native_decide does (the axiom {name})"
  else s!"uses the axiom {name}"

/-- Why the gate refuses a declaration. Each of ours is asked, so only the first one on a path to an
axiom is named. `foreign` remembers the axioms of Lean's own declarations. -/
def causes (foreign : IO.Ref (NameMap (Array Name))) (info : ConstantInfo) :
    MetaM (Array String) := do
  let env ← getEnv
  let mut axioms : NameSet := {}
  for used in info.getUsedConstantsAsSet do
    if (← getConstInfo used).isAxiom then axioms := axioms.insert used
    else if !isOurs (moduleOf env used) then
      let found ← ((← foreign.get).find? used).elim (collectAxioms used) pure
      foreign.modify (·.insert used found)
      axioms := axioms.insertMany found
  let swapped := (Compiler.CSimp.ext.getState env).thmNames.contains info.name
  let marks := #[
    (info.isAxiom && !info.name.components.contains `_native, "is an axiom"),
    ((Compiler.getImplementedBy? env info.name).isSome, "runs other code, by implemented_by"),
    (isExtern env info.name, "runs other code, by extern"),
    (swapped, "makes other code run, by csimp"),
    ((getExportNameFor? env info.name).isSome, "can replace a symbol of the runtime, by export")]
  return (axioms.toArray.filter (· ∉ standardAxioms)).map describeAxiom ++
    (marks.filter (·.1)).map (·.2)

def inventory : MetaM Json := do
  let env ← getEnv
  let foreign ← IO.mkRef {}
  let mut imports : Array (String × Json) := #[]
  let mut docs : Array (String × Json) := #[]
  let mut rules : Array Rule := #[]
  let mut claims : Array Claim := #[]
  let mut offences : Array Offence := #[]
  for module in env.header.moduleNames, data in env.header.moduleData do
    unless isOurs module do continue
    imports := imports.push (module.toString, toJson (data.imports.map (·.module)))
    if let some opening := (getModuleDoc? env module).bind (·[0]?) then
      docs := docs.push (module.toString, opening.doc)
    for info in data.constants do
      let name := info.name
      offences := offences ++ (← causes foreign info).map ({ name, module, cause := · })
      if ← isRule name then
        let reaches ← (reach env isModel name).filterM isRule
        rules := rules.push { name, place := ← place name, doc := ← doc name, reaches }
      let isOpen := info.isDefinition && name.components.contains `Open
      if isHeadline env module && (info.isTheorem || isOpen) && (← isWritten name) then
        claims := claims.push (← claim info)
  let used := NameSet.ofArray (claims.flatMap (·.definitions))
  let definitions ← used.toArray.mapM fun name => do
    return { name, place := ← place name, doc := ← doc name : Definition }
  return .mkObj [("imports", .mkObj imports.toList), ("docs", .mkObj docs.toList),
    ("rules", toJson rules), ("claims", toJson claims), ("definitions", toJson definitions),
    ("offences", toJson offences)]

end Inventory

set_option maxHeartbeats 0 in
set_option pp.deepTerms true in
set_option pp.fieldNotation.generalized false in
set_option pp.maxSteps 1000000 in
run_meta do
  let some path ← IO.getEnv "INVENTORY" | throwError "INVENTORY must name the file to write"
  IO.FS.writeFile path (← Inventory.inventory).compress
