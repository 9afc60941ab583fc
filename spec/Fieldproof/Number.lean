/-!
# Numbers

Each model is written once over `Number`. The goldens run it on `Float`, a cross-check runs it on
`Float.Model` (doubles in software), and the proofs read it on `Float` and on exact numbers.

Each operation rounds once, in the order in which it is written.
-/
namespace Fieldproof

/-- What a model may do with a number. No law is assumed here. -/
class Number (α : Type) extends Add α, Sub α, Mul α, Div α, Neg α, LT α, LE α, BEq α,
    OfScientific α where
  zero : α
  one : α
  two : α
  ofNat : Nat → α
  abs : α → α
  sqrt : α → α
  isFinite : α → Bool
  isNaN : α → Bool
  decLt : DecidableLT α
  decLe : DecidableLE α

export Number (zero one two abs sqrt isFinite isNaN)

-- Low priority: a concrete type keeps its own operators, and so the lemmas about them.
attribute [instance low] Number.toAdd Number.toSub Number.toMul Number.toDiv Number.toNeg
  Number.toLT Number.toLE Number.toBEq Number.toOfScientific
attribute [reducible, instance low] Number.decLt Number.decLe

-- Lean may parse a literal inside a branch on each call, so constants are never inlined.
@[noinline] def Number.floatZero : Float := 0.0
@[noinline] def Number.floatOne : Float := 1.0
@[noinline] def Number.floatTwo : Float := 2.0

@[inline] instance : Number Float where
  zero := Number.floatZero
  one := Number.floatOne
  two := Number.floatTwo
  ofNat := Float.ofNat
  abs := Float.abs
  sqrt := Float.sqrt
  isFinite := Float.isFinite
  isNaN := Float.isNaN
  decLt := Float.decLt
  decLe := Float.decLe

variable {α : Type} [Number α]

/-- The smaller number. On a tie or a NaN it is `a`. -/
@[inline] def min (a b : α) : α :=
  if b < a then b else a

/-- The larger number. On a tie or a NaN it is `a`. -/
@[inline] def max (a b : α) : α :=
  if a < b then b else a

/-- `x` moved into the interval from `lo` to `hi`. A NaN passes, and a NaN bound does not bind. -/
@[inline] def clamp (x lo hi : α) : α :=
  if x < lo then lo else if hi < x then hi else x

/-- Whether `x` is outside the interval from `lo` to `hi`. -/
@[inline] def outside (x lo hi : α) : Bool :=
  x < lo || hi < x

/-- Finite and not below 0. -/
@[inline] def nonNegative (x : α) : Bool :=
  isFinite x && zero ≤ x

/-- Finite and not above 0. -/
@[inline] def nonPositive (x : α) : Bool :=
  isFinite x && x ≤ zero

/-- Finite and above 0. -/
@[inline] def positive (x : α) : Bool :=
  isFinite x && zero < x

/-- No value is below the one before it. -/
@[specialize] def sorted : List α → Bool
  | a :: b :: rest => a ≤ b && sorted (b :: rest)
  | _ => true

/-- Refuses with `reason` unless `holds`. -/
@[inline] def require (holds : Bool) (reason : String) : Except String Unit :=
  if holds then .ok () else .error reason

/-- Accepts one finite value for each of some finite arc lengths that do not decrease. -/
@[inline] def checkTable (arcs values : List α) : Except String Unit := do
  require (!arcs.isEmpty) "the table is empty"
  require (arcs.length == values.length) "the table's columns differ in length"
  require (arcs.all isFinite && values.all isFinite) "the table holds a value that is not finite"
  require (sorted arcs) "the table's arcs decrease"

end Fieldproof
