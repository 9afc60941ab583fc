import Fieldproof.Proofs.Shaping.Table

/-! # The steps that remain between the knots, and the potential that follows from them -/
namespace Fieldproof.Shaping
open Lean.Grind

variable {α : Type} [Exact α]

/-- The steps that remain never increase with the progress and stay between 0 and the total. They
are the total before the first arc, and 0 from the last arc on. -/
structure IsCostToGo (t : Table α) : Prop where
  falling : ∀ x y, x ≤ y → remaining t y ≤ remaining t x
  range : ∀ x, 0 ≤ remaining t x ∧ remaining t x ≤ t.total
  beforePath : ∀ x, x < t.firstArc → remaining t x = t.total
  afterPath : ∀ x, t.lastArc ≤ x → remaining t x = 0

theorem remaining_single (arc steps x : α) : remaining ⟨[arc], [steps]⟩ x = steps := by
  by_cases h : arc ≤ x <;> simp [remaining, h]

theorem remaining_cons (a b f g x : α) (arcs steps : List α) :
    remaining ⟨a :: b :: arcs, f :: g :: steps⟩ x =
      if a ≤ x then
        if b ≤ x then remaining ⟨b :: arcs, g :: steps⟩ x else (g - f) / (b - a) * (x - a) + f
      else f := by
  by_cases ha : a ≤ x
  · by_cases hb : b ≤ x
    · simp [remaining, ha, hb]
    · simp [remaining, ha, hb]
      grind
  · simp [remaining, ha]

/-- The line from `f` at `a` down to `g` at `b` does not rise. -/
theorem line_falling {a b f g x y : α} (hab : a < b) (hgf : g ≤ f) (hxy : x ≤ y) :
    (g - f) / (b - a) * (y - a) + f ≤ (g - f) / (b - a) * (x - a) + f := by
  have slope : (g - f) / (b - a) ≤ 0 := (Exact.div_le_iff (by grind)).mpr (by grind)
  generalize (g - f) / (b - a) = s at slope
  have := OrderedRing.mul_le_mul_of_nonpos_left hxy slope
  grind

theorem line_range {a b f g x : α} (hgf : g ≤ f) (ha : a ≤ x) (hb : ¬b ≤ x) :
    g ≤ (g - f) / (b - a) * (x - a) + f ∧ (g - f) / (b - a) * (x - a) + f ≤ f := by
  have hab : a < b := by grind
  have atEnd : (g - f) / (b - a) * (b - a) + f = g := by grind
  have atStart : (g - f) / (b - a) * (a - a) + f = f := by grind
  exact ⟨Std.le_trans (Std.le_of_eq atEnd.symm) (line_falling hab hgf (Std.le_of_not_ge hb)),
    Std.le_trans (line_falling hab hgf ha) (Std.le_of_eq atStart)⟩

theorem le_getLastD_of_sorted {a : α} : {arcs : List α} → sorted (a :: arcs) = true →
    a ≤ (a :: arcs).getLastD 0
  | [], _ => Std.le_refl a
  | _ :: _, h => by
    simp only [sorted, Bool.and_eq_true, decide_eq_true_eq] at h
    exact Std.le_trans h.1 (le_getLastD_of_sorted h.2)

theorem IsCostToGo.cons {a b f g : α} {arcs steps : List α}
    (rest : IsCostToGo ⟨b :: arcs, g :: steps⟩) (hab : a ≤ b)
    (hlast : b ≤ (b :: arcs).getLastD 0) (hgf : g ≤ f) :
    IsCostToGo ⟨a :: b :: arcs, f :: g :: steps⟩ := by
  -- Naming the line keeps the case analyses below linear.
  obtain ⟨line, hline⟩ : ∃ line : α → α, ∀ x, (g - f) / (b - a) * (x - a) + f = line x :=
    ⟨_, fun _ => rfl⟩
  have onLine (x : α) := hline x ▸ line_range (a := a) (b := b) (x := x) hgf
  have onRest (x : α) : (0 : α) ≤ _ ∧ _ ≤ g := rest.range x
  have pieces (x : α) := hline x ▸ remaining_cons a b f g x arcs steps
  refine ⟨fun x y hxy => ?_, fun x => ?_, fun x (hx : x < a) => ?_, fun x hx => ?_⟩
  · have := rest.falling x y hxy
    have (hab : a < b) : line y ≤ line x := hline x ▸ hline y ▸ line_falling hab hgf hxy
    have := onLine x; have := onLine y; have := onRest y
    rw [pieces, pieces]
    clear hline onLine onRest pieces
    grind
  · have := onLine x; have := onRest x
    show _ ∧ _ ≤ f
    rw [pieces]
    clear hline onLine onRest pieces
    grind
  · rw [pieces, if_neg (Std.not_le.mpr hx)]; rfl
  · have hb : b ≤ x := Std.le_trans hlast hx
    rw [pieces, if_pos (Std.le_trans hab hb), if_pos hb]
    exact rest.afterPath x hx

theorem Table.WellFormed.isCostToGo {t : Table α} (h : t.WellFormed) : IsCostToGo t := by
  obtain ⟨arcs, steps⟩ := t
  induction arcs generalizing steps with
  | nil =>
    obtain rfl := List.eq_nil_of_length_eq_zero h.sameLength.symm
    cases h.endsAtZero
  | cons a arcs ih =>
    obtain ⟨sameLength, arcsSorted, nonNegative, falling, endsAtZero⟩ := h
    match arcs, steps, sameLength with
    | [], [f], _ =>
      obtain rfl : f = 0 := Option.some.inj endsAtZero
      constructor <;> simp [remaining_single, Table.total]
    | b :: arcs, f :: g :: steps, sameLength =>
      simp only [sorted, Bool.and_eq_true, decide_eq_true_eq] at arcsSorted
      have rest := ih (g :: steps) ⟨Nat.succ.inj sameLength, arcsSorted.2,
        (List.forall_mem_cons.mp nonNegative).2, falling.of_cons, by simpa using endsAtZero⟩
      exact rest.cons arcsSorted.1 (le_getLastD_of_sorted arcsSorted.2)
        (List.rel_of_pairwise_cons falling List.mem_cons_self)

theorem potential_range {p : Params α} (hp : WellFormed p) {t : Table α} (ht : t.WellFormed)
    (x : α) : -(p.costPerStep * t.total) ≤ potential p t x ∧ potential p t x ≤ 0 := by
  have ⟨low, high⟩ := ht.isCostToGo.range x
  have := Exact.mul_nonneg hp.costPerStep_nonneg low
  have := Exact.mul_le_mul_left high hp.costPerStep_nonneg
  unfold potential
  grind

theorem shapingStep_range {p : Params α} (hp : WellFormed p) {t : Table α} (ht : t.WellFormed)
    {before after : α} (h : before ≤ after) (terminated : Bool) :
    0 ≤ shapingStep p t before after terminated ∧
      shapingStep p t before after terminated ≤ p.costPerStep * t.total := by
  have rising : potential p t before ≤ potential p t after :=
    OrderedRing.mul_le_mul_of_nonpos_left (ht.isCostToGo.falling _ _ h)
      (by have := hp.costPerStep_nonneg; grind)
  have := potential_range hp ht before
  have next := (potential_range hp ht after).2
  have := OrderedRing.mul_nonpos_of_nonneg_of_nonpos hp.isDiscount.1 next
  have := OrderedRing.mul_le_mul_of_nonpos_right (Std.le_of_lt hp.isDiscount.2) next
  cases terminated <;> simp only [shapingStep, Exact.zero_eq] <;> grind

end Fieldproof.Shaping
