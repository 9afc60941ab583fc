import Bridge.Scalar

namespace Bridge.Number

def entries : List Entry := [
  entry "min" fun α _ => plain (Fieldproof.min (α := α)),
  entry "max" fun α _ => plain (Fieldproof.max (α := α)),
  entry "clamp" fun α _ => plain (Fieldproof.clamp (α := α))]

end Bridge.Number
