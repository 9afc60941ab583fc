import Fieldproof.Proofs.Basic
import Fieldproof.Proofs.Double.Monotone
import Fieldproof.Proofs.Planner.Optimality

/-! # Costs in doubles -/
namespace Fieldproof.Planner
open scoped Double.ByRank

/-- A sum of such doubles is never NaN, even when it overflows. -/
theorem floatLaws : CostLaws fun cost : Float => zero ≤ cost where
  zero := by decide +kernel
  add := Double.add_nonneg
  le_of_lt := Double.le_of_lt
  le_of_not_lt := by grind
  le_trans := Double.le_trans
  add_le_add ha hc le := Double.add_le_add_right_of_nonneg ha le hc

/-- Each table that the planner accepts meets the hypothesis of `solve_optimal_float`. -/
theorem nonNegativeCosts_of_check {α : Type} [Number α] {c : Costs α} (checked : check c = .ok ()) :
    NonNegativeCosts c := by
  simp only [check, require_bind_eq_ok, require_eq_ok, Array.all_eq_true_iff_forall_mem] at checked
  intro row rowMem cost costMem
  have bounded := checked.2.2 row rowMem _ costMem
  simp only [Option.all_some, Bool.and_eq_true, decide_eq_true_eq] at bounded
  exact bounded.1

end Fieldproof.Planner
