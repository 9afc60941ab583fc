import Fieldproof.Proofs.Double.Value
import Fieldproof.Proofs.Exact

/-! # A double as an exact number -/
namespace Fieldproof.Double
attribute [local instance] Lean.Grind.Ring.intCast

/-- The number that a double stands for. A NaN gives 0, and an infinity a number beyond each
double. -/
@[irreducible] def exact {α : Type} [Exact α] (x : Float) : α :=
  ((value x : Int) : α) / 2 ^ 1074

end Fieldproof.Double
