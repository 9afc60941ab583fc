import Fieldproof.Proofs.Guard.Motion.Order
import Fieldproof.Proofs.Guard.World

/-! # Forbidden ground that four walls outline -/
namespace Fieldproof.Guard.Scene
open Exact

/-- A pond beside the x axis. -/
def pond (q : Point Rat) : Prop :=
  (0 ≤ q.x ∧ q.x ≤ 8) ∧ 4 ≤ q.y ∧ q.y ≤ 8

/-- Its banks, which no scan shows. -/
def banks : List (Wall Float) :=
  [⟨⟨0.0, 4.0⟩, ⟨8.0, 4.0⟩, false⟩, ⟨⟨0.0, 8.0⟩, ⟨8.0, 8.0⟩, false⟩,
    ⟨⟨0.0, 4.0⟩, ⟨0.0, 8.0⟩, false⟩, ⟨⟨8.0, 4.0⟩, ⟨8.0, 8.0⟩, false⟩]

/-- On the way from `a` to `b` in an interval, a number is in it from the start, or enters at one of
its ends and then stays. -/
private theorem enters {α : Type} [Exact α] {lo hi b : α} (a : α) (inside : lo ≤ b ∧ b ≤ hi) :
    ∃ share, 0 ≤ share ∧ share ≤ 1 ∧
      (share = 0 ∧ lo ≤ a ∧ a ≤ hi ∨ a + share * (b - a) = lo ∨ a + share * (b - a) = hi) ∧
      ∀ later, share ≤ later → later ≤ 1 → lo ≤ a + later * (b - a) ∧ a + later * (b - a) ≤ hi := by
  have stays {share : α} (h : lo ≤ a + share * (b - a) ∧ a + share * (b - a) ≤ hi) (later : α)
      (h0 : share ≤ later) (h1 : later ≤ 1) :
      lo ≤ a + later * (b - a) ∧ a + later * (b - a) ≤ hi := by
    rcases Std.le_total (a := a) (b := b) with order | order <;>
    · have := mul_le_mul_left (c := later - share) order (by grind)
      have := mul_le_mul_left (c := 1 - later) order (by grind)
      grind
  by_cases low : a < lo
  · have gap : 0 < b - a := by clear stays; grind
    have edge := div_mul_cancel (lo - a) gap
    refine ⟨(lo - a) / (b - a), div_nonneg ?_ gap, (div_le_iff gap).mpr ?_, ?_, stays ?_⟩ <;>
      clear stays <;> generalize (lo - a) / (b - a) = share at edge ⊢ <;> grind
  by_cases high : hi < a
  · have gap : 0 < a - b := by clear stays; grind
    have edge := div_mul_cancel (a - hi) gap
    refine ⟨(a - hi) / (a - b), div_nonneg ?_ gap, (div_le_iff gap).mpr ?_, ?_, stays ?_⟩ <;>
      clear stays <;> generalize (a - hi) / (a - b) = share at edge ⊢ <;> grind
  · refine ⟨0, ?_, ?_, ?_, stays ?_⟩ <;> clear stays <;> grind

private theorem on_bank {q : Point Rat} (inside : pond q)
    (edge : (q.x = 0 ∨ q.x = 8) ∨ q.y = 4 ∨ q.y = 8) : ∃ w ∈ banks, OnWall w q := by
  have values : (Double.exact 0.0 : Rat) = 0 ∧ (Double.exact 4.0 : Rat) = 4 ∧
      (Double.exact 8.0 : Rat) = 8 := by decide +kernel
  obtain ⟨x, y⟩ := q
  simp only [pond] at inside edge
  simp only [banks, List.mem_cons, List.not_mem_nil, or_false, exists_eq_or_imp, exists_eq_left,
    OnWall, OnSegment, towards, Point.exact, values, Point.mk.injEq]
  clear values
  rcases edge with (h | h) | h | h
  · exact .inr (.inr (.inl ⟨(y - 4) / 4, by grind⟩))
  · exact .inr (.inr (.inr ⟨(y - 4) / 4, by grind⟩))
  · exact .inl ⟨x / 8, by grind⟩
  · exact .inr (.inl ⟨x / 8, by grind⟩)

theorem banks_outline_pond : Outlines (· ∈ banks) pond := by
  intro a b outside inside
  obtain ⟨s, s0, s1, edgeX, staysX⟩ := enters a.x inside.1
  obtain ⟨t, t0, t1, edgeY, staysY⟩ := enters a.y inside.2
  have crosses (share : Rat) (hs : s ≤ share) (ht : t ≤ share) (h1 : share ≤ 1) edge :
      ∃ w place, w ∈ banks ∧ OnWall w place ∧ OnSegment place a b :=
    have ⟨w, listed, on⟩ :=
      on_bank (q := towards a b share) ⟨staysX _ hs h1, staysY _ ht h1⟩ edge
    ⟨w, _, listed, on, share, Std.le_trans s0 hs, h1, rfl⟩
  rcases edgeX with ⟨rfl, withinX⟩ | edgeX <;> rcases edgeY with ⟨rfl, withinY⟩ | edgeY
  · exact absurd ⟨withinX, withinY⟩ outside
  · exact crosses t t0 (Std.le_refl _) t1 (.inr edgeY)
  · exact crosses s (Std.le_refl _) s0 s1 (.inl edgeX)
  · rcases Std.le_total (a := s) (b := t) with order | order
    · exact crosses t order (Std.le_refl _) t1 (.inr edgeY)
    · exact crosses s (Std.le_refl _) order s1 (.inl edgeX)

end Fieldproof.Guard.Scene
