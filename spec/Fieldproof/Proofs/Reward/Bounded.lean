import Fieldproof.Proofs.Reward.Params

/-! # The bounded map, and the total of a step -/
namespace Fieldproof.Reward
open Lean.Grind

/-- The bounded map as the reward adds it up: the dense sum, then its correction. -/
def corrected {α : Type} [Number α] (p : Params α) (dense : α) : α :=
  dense + bound p dense

/-- `next` is the double just above the negative double `x`. -/
abbrev NextAboveNegative (x next : Float) : Prop :=
  x < 0 ∧ x.toBits = next.toBits + 1

variable {α : Type} [Exact α] {p : Params α}

theorem bounded_of_knee_le {d : α} (h : p.knee ≤ d) : bounded p d = d :=
  if_neg (Std.not_lt.mpr h)

/-- Below the knee, the height above the floor shrinks as the excess grows. -/
theorem bounded_of_lt_knee (hp : WellFormed p) {d : α} (h : d < p.knee) :
    ∃ share, 0 < share ∧ share * (p.knee - d + (p.knee - p.floor)) = p.knee - p.floor ∧
      bounded p d = p.floor + (p.knee - p.floor) * share := by
  have floor := hp.signs.floor
  have sum : 0 < p.knee - d + (p.knee - p.floor) := by grind
  have inverse := Field.mul_inv_cancel (Preorder.ne_of_gt sum)
  refine ⟨(p.knee - p.floor) * (p.knee - d + (p.knee - p.floor))⁻¹,
    OrderedRing.mul_pos (by grind) (Field.IsOrdered.inv_pos_iff.mpr sum), ?_⟩
  simp only [bounded, if_pos h, Field.div_eq_mul_inv]
  generalize (p.knee - d + (p.knee - p.floor))⁻¹ = i at inverse
  grind

theorem floor_lt_bounded (hp : WellFormed p) (d : α) : p.floor < bounded p d := by
  have floor := hp.signs.floor
  by_cases h : d < p.knee
  · obtain ⟨share, positive, -, eq⟩ := bounded_of_lt_knee hp h
    have := OrderedRing.mul_pos (a := p.knee - p.floor) (by grind) positive
    grind
  · rw [bounded_of_knee_le (Std.not_lt.mp h)]
    grind

theorem bounded_lt_bounded (hp : WellFormed p) {d e : α} (h : d < e) :
    bounded p d < bounded p e := by
  by_cases hd : d < p.knee
  case neg => rwa [bounded_of_knee_le (by grind), bounded_of_knee_le (by grind)]
  have depth : 0 < p.knee - p.floor := by have := hp.signs.floor; grind
  obtain ⟨s, positive, hs, eq⟩ := bounded_of_lt_knee hp hd
  rw [eq]
  clear eq
  by_cases he : e < p.knee
  · obtain ⟨t, -, ht, eq⟩ := bounded_of_lt_knee hp he
    rw [eq]
    clear eq
    have := OrderedRing.mul_lt_mul_of_pos_left h positive
    have : s < t := (Field.IsOrdered.mul_lt_mul_iff_of_pos_right
      (c := p.knee - e + (p.knee - p.floor)) (by grind)).mp (by rw [ht]; grind)
    exact (OrderedAdd.add_lt_right_iff _).mp (OrderedRing.mul_lt_mul_of_pos_left this depth)
  · rw [bounded_of_knee_le (Std.not_lt.mp he)]
    have := OrderedRing.mul_lt_mul_of_pos_left hd positive
    grind

theorem bounded_le (hp : WellFormed p) {d limit : α} (knee : p.knee ≤ limit) (h : d ≤ limit) :
    bounded p d ≤ limit := by
  have := bounded_lt_bounded hp (d := d) (e := limit)
  have := bounded_of_knee_le knee
  grind

theorem shieldTerm_range (hp : WellFormed p) (intervened : Bool) :
    -p.shieldCost ≤ shieldTerm p intervened ∧ shieldTerm p intervened ≤ 0 := by
  have := hp.signs.shieldCost
  simp only [shieldTerm, Exact.zero_eq]
  grind

theorem stepFloor_lt (hp : WellFormed p) (d : α) (intervened : Bool) :
    stepFloor p < bounded p d + shieldTerm p intervened := by
  have := floor_lt_bounded hp d
  have := shieldTerm_range hp intervened
  unfold stepFloor
  grind

variable (t : Terms α) (events : α) (intervened : Bool) (shaping : α)

theorem total_bounded (h : p.variant = .bounded) :
    total p t events intervened shaping = bounded p (denseSum t) + events := by
  simp only [total, h, bound]
  grind

theorem total_residual (h : p.variant = .residual) :
    total p t events intervened shaping =
      bounded p (denseSum t) + shieldTerm p intervened + events + shaping := by
  simp only [total, h, bound]
  grind

/-- In each variant, a higher dense sum earns more when all else is equal. -/
theorem total_lt_total (hp : WellFormed p) {t better : Terms α} (h : denseSum t < denseSum better) :
    total p t events intervened shaping < total p better events intervened shaping := by
  have := bounded_lt_bounded hp h
  simp only [total, bound]
  split <;> grind

end Fieldproof.Reward
