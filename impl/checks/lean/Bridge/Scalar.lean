import Bridge.Entry
import Fieldproof.Number

/-! # Entry points for models that are generic over `Number` -/
namespace Bridge
open Fieldproof

/-- A kind of double that the models can run on. -/
class Scalar (α : Type) extends Number α, Get α, Put α

@[inline] instance : Scalar Float := {}

/-- Doubles in software: the very definitions that the theorems read. -/
instance : Scalar Float.Model where
  ofScientific mantissa negative exponent :=
    .ofScientific mantissa (if negative then -exponent else exponent)
  zero := .ofNat 0
  one := .ofNat 1
  two := .ofNat 2
  ofNat := .ofNat
  abs := Float.Model.abs
  sqrt := Float.Model.sqrt
  isFinite := Float.Model.isFinite
  isNaN := Float.Model.isNaN
  decLt := inferInstance
  decLe := inferInstance

/-- One entry point, on the processor's doubles and on those in software. With a plain `inline`,
Lean would compile `handler` once for all numbers, and box each double. -/
@[macro_inline] def entry (name : String) (handler : (α : Type) → [Scalar α] → Handler) : Entry where
  name
  hardware explain request := handler Float explain request
  software explain request := handler Float.Model explain request

end Bridge
