import Fieldproof.Proofs.Double.Sign
import Fieldproof.Proofs.Shield.Rules

/-!
# Clamps that share a centre

Each speed rule clamps into an interval that holds 0, and each curvature rule into one that holds
the base curvature. A chain of such clamps is the clamp into the intersection, in whatever order.
-/
namespace Fieldproof.Shield
open scoped Double.ByRank

/-- `rule` moves each number to the nearest point of the interval `allows`, which holds `centre`. -/
structure Clamps (centre : Float) (rule : Float → Float) (allows : Float → Prop) : Prop where
  convex {x y} : allows x → Between centre x y → allows y
  allows_result {x} : isNaN x = false → allows (rule x)
  between {x} : isNaN x = false → Between centre x (rule x)
  eq_self {x} : isNaN x = false → allows x → rule x = x
  nearest {x y} : allows y → Between centre x y → Between centre (rule x) y

namespace Clamps
variable {centre x : Float} {f g : Float → Float} {A B : Float → Prop}

theorem not_isNaN (hf : Clamps centre f A) (hx : isNaN x = false) : isNaN (f x) = false := by
  have := hf.between hx
  grind

theorem beq_self_iff (hf : Clamps centre f A) (hx : isNaN x = false) : (f x == x) = true ↔ A x := by
  have := hf.between hx
  refine ⟨fun h => hf.convex (hf.allows_result hx) (by grind), fun h => ?_⟩
  rw [hf.eq_self hx h]
  grind

theorem comp (hf : Clamps centre f A) (hg : Clamps centre g B) :
    Clamps centre (fun x => g (f x)) (fun x => A x ∧ B x) where
  convex h between := ⟨hf.convex h.1 between, hg.convex h.2 between⟩
  allows_result hx :=
    ⟨hf.convex (hf.allows_result hx) (hg.between (hf.not_isNaN hx)),
      hg.allows_result (hf.not_isNaN hx)⟩
  between hx := by
    have := hf.between hx
    have := hg.between (hf.not_isNaN hx)
    grind
  eq_self hx h := by rw [hf.eq_self hx h.1, hg.eq_self hx h.2]
  nearest h between := hg.nearest h.2 (hf.nearest h.1 between)

/-- Two clamps agree on a number if each allows what the other makes of it. -/
theorem beq_of_allows (hf : Clamps centre f A) (hg : Clamps centre g B) (hx : isNaN x = false)
    (ha : A (g x)) (hb : B (f x)) : (f x == g x) = true := by
  have := hf.nearest ha (hg.between hx)
  have := hg.nearest hb (hf.between hx)
  grind

theorem congr (hf : Clamps centre f A) (h : ∀ x, isNaN x = false → (A x ↔ B x)) :
    Clamps centre f B where
  convex hx between :=
    (h _ (by grind)).1 (hf.convex ((h _ (by grind)).2 hx) between)
  allows_result hx := (h _ (hf.not_isNaN hx)).1 (hf.allows_result hx)
  between := hf.between
  eq_self hx allowed := hf.eq_self hx ((h _ hx).2 allowed)
  nearest hy between := hf.nearest ((h _ (by grind)).2 hy) between

theorem of_identity (h : isNaN centre = false) : Clamps centre (fun x => x) (fun _ => True) := by
  constructor <;> grind

theorem of_clamp {lo hi : Float} (hlo : lo ≤ centre) (hhi : centre ≤ hi) :
    Clamps centre (clamp · lo hi) (fun x => lo ≤ x ∧ x ≤ hi) := by
  constructor <;> grind [clamp]

theorem of_min (h : isNaN centre = false) : Clamps centre (min · centre) (· ≤ centre) := by
  constructor <;> grind [min]

theorem of_max (h : isNaN centre = false) : Clamps centre (max · centre) (centre ≤ ·) := by
  constructor <;> grind [max]

theorem of_list {rules : List (Float → Float)} (hc : isNaN centre = false)
    (h : ∀ rule ∈ rules, ∃ allows, Clamps centre rule allows) :
    Clamps centre (applyInOrder rules) (fun x => ∀ rule ∈ rules, (rule x == x) = true) := by
  induction rules with
  | nil => exact (of_identity hc).congr (by simp)
  | cons rule rest ih =>
    obtain ⟨⟨_, first⟩, others⟩ := List.forall_mem_cons.1 h
    exact (first.comp (ih others)).congr fun x hx => by
      rw [List.forall_mem_cons, first.beq_self_iff hx]

theorem order_free {rules order : List (Float → Float)} (hc : isNaN centre = false)
    (h : ∀ rule ∈ rules, ∃ allows, Clamps centre rule allows) (perm : order.Perm rules)
    (hx : isNaN x = false) : (applyInOrder order x == applyInOrder rules x) = true :=
  have given := of_list hc h
  have other := of_list hc fun rule mem => h rule (perm.mem_iff.1 mem)
  other.beq_of_allows given hx (fun rule mem => given.allows_result hx rule (perm.mem_iff.1 mem))
    fun rule mem => other.allows_result hx rule (perm.mem_iff.2 mem)

end Clamps
end Fieldproof.Shield
