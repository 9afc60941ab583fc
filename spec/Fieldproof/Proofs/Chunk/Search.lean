import Fieldproof.Proofs.Chunk.Rules
import Fieldproof.Proofs.Double.Order

/-! # The checker's search finds the first rule that is not kept -/
namespace Fieldproof.Chunk
open Shield (Params)

variable {p : Params Float} {i : Input Float} {n : Nat} {rule : Rule} {breach : Breach Float}

private theorem all_ite {c : Prop} [Decidable c] {xs ys : List (Bound Float)} :
    (if c then xs else ys).all (·.holds) = true ↔
      if c then xs.all (·.holds) = true else ys.all (·.holds) = true := by
  split <;> rfl

private theorem all_finite {q : Quantity} {x : Float} :
    (finite q x).all (·.holds) = true ↔ isFinite x = true := by
  simp [finite, Bound.holds]

private theorem all_atLeast {q : Quantity} {x limit : Float} :
    (atLeast q x limit).all (·.holds) = true ↔ limit ≤ x := by
  simp [atLeast, Bound.holds]

private theorem all_atMost {q : Quantity} {x limit : Float} :
    (atMost q x limit).all (·.holds) = true ↔ x ≤ limit := by
  simp [atMost, Bound.holds]

private theorem all_count : (countBounds i).all (·.holds) = true ↔ RightCount i := by
  simp only [countBounds, RightCount, all_ite]
  simp [Bound.holds, mostStations]

private theorem all_obstacle :
    (obstacleBounds p i n).all (·.holds) = true ↔ CanStopAt p i n := by
  simp only [obstacleBounds, CanStopAt, all_atLeast]
  split <;> with_reducible rfl

private theorem mem_indices {count : Nat} : n ∈ indices count rule ↔ match rule with
    | .count | .start => n = 0
    | .increasing | .acceleration => 0 < n ∧ n < count
    | _ => n < count := by
  cases rule <;> simp only [indices, List.mem_range'_1] <;> omega

theorem keepsAt_iff : KeepsAt p i n rule ↔
    (n ∈ indices i.stations.size rule → (bounds p i n rule).all (·.holds) = true) := by
  cases rule <;>
    simp only [mem_indices, KeepsAt, bounds, all_count, all_obstacle, finiteBounds, startBounds,
      corridorBounds, curvatureBounds, speedBounds, accelerationBounds, near, between,
      List.all_append, Bool.and_eq_true, all_ite, all_finite, all_atLeast, all_atMost, and_assoc,
      FiniteAt, AdvancesAt, StartsAtVehicle, InCorridorAt, SteerableAt, SlowEnoughAt, SmoothAt,
      Near, Within]

theorem keepsRules_iff : KeepsRules p i ↔ ∀ rule n, KeepsAt p i n rule := by
  constructor
  · rintro ⟨finite, count, increasing, start, corridor, curvature, speed, smooth, stop⟩ rule n
    cases rule
    · exact finite n
    · exact fun _ => count
    · exact increasing n
    · exact fun _ => start
    · exact corridor n
    · exact curvature n
    · exact speed n
    · exact smooth n
    · exact stop n
  · exact fun h => ⟨h .finite, h .count 0 rfl, h .increasing, h .start 0 rfl, h .corridor,
      h .curvature, h .speed, h .acceleration, h .obstacle⟩

private theorem mem_rules (rule : Rule) : rule ∈ rules := by
  cases rule <;> decide

private theorem find_eq_none {xs : List (Bound Float)} {f : Bound Float → Breach Float} :
    (xs.find? (!·.holds)).map f = none ↔ xs.all (·.holds) = true := by
  simp

theorem firstBreach_eq_none : firstBreach p i = none ↔ ∀ rule n, KeepsAt p i n rule := by
  simp only [firstBreach, List.findSome?_eq_none_iff, find_eq_none, keepsAt_iff, mem_rules,
    forall_const]

/-- In a list that rises, each item below the one that gave the answer gave none. -/
private theorem findSome_sorted {β γ : Type} {xs : List β} {f : β → Option γ} {y : γ}
    (key : β → Nat) (sorted : xs.Pairwise (key · < key ·)) (h : xs.findSome? f = some y) :
    ∃ x ∈ xs, f x = some y ∧ ∀ earlier ∈ xs, key earlier < key x → f earlier = none := by
  obtain ⟨before, x, after, rfl, found, none⟩ := List.findSome?_eq_some_iff.mp h
  refine ⟨x, by simp, found, ?_⟩
  simp only [List.pairwise_append, List.pairwise_cons] at sorted
  grind

private theorem indices_sorted (count : Nat) : (indices count rule).Pairwise (· < ·) := by
  cases rule <;> exact List.pairwise_lt_range'

theorem firstBreach_eq_some (h : firstBreach p i = some breach) :
    (breach.index ∈ indices i.stations.size breach.rule ∧
      breach.bound ∈ bounds p i breach.index breach.rule ∧ breach.bound.holds = false) ∧
    (∀ rule, rules.idxOf rule < rules.idxOf breach.rule → ∀ n, KeepsAt p i n rule) ∧
    ∀ n < breach.index, KeepsAt p i n breach.rule := by
  obtain ⟨rule, -, h, earlierRules⟩ := findSome_sorted (rules.idxOf ·) (by decide) h
  obtain ⟨index, tried, h, earlier⟩ := findSome_sorted id (indices_sorted _) h
  obtain ⟨bound, found, rfl⟩ := Option.map_eq_some_iff.mp h
  simp only [List.findSome?_eq_none_iff, find_eq_none] at earlierRules earlier
  exact ⟨⟨tried, List.mem_of_find?_eq_some found, by simpa using List.find?_some found⟩,
    fun rule before n => keepsAt_iff.mpr (earlierRules rule (mem_rules rule) before n),
    fun n before => keepsAt_iff.mpr (earlier n · before)⟩

private theorem mem_countBounds {b : Bound Float} (mem : b ∈ bounds p i n rule)
    (h : b.relation = .miscount) : b ∈ countBounds i := by
  have other : rule ≠ .count → (bounds p i n rule).all (·.relation != .miscount) = true := by
    cases rule
    case count => simp
    case speed =>
      simp only [bounds, speedBounds]
      split <;> exact fun _ => rfl
    all_goals exact fun _ => rfl
  by_cases isCount : rule = .count
  · subst isCount
    exact mem
  · simpa [h] using List.all_eq_true.mp (other isCount) b mem

open scoped Double.ByRank in
theorem broken_of_not_holds {b : Bound Float} (mem : b ∈ bounds p i n rule)
    (h : b.holds = false) : Broken i b := by
  have count := mem_countBounds mem
  obtain ⟨relation, quantity, value, limit⟩ := b
  cases relation <;> simp only [Broken, Bound.holds, decide_eq_false_iff_not] at h ⊢
  · exact h
  · grind
  · grind
  · have count := count rfl
    simp only [countBounds] at count
    have : mostStations = 64 := rfl
    grind

end Fieldproof.Chunk
