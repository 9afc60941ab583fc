import Fieldproof.Proofs.Shield.Caps

/-! # The one-pass braking envelope is the minimum over all later points -/
namespace Fieldproof.Shield

variable {α : Type} [Exact α] {p : Params α} {arcs limits caps : List α}

/-- The square of the speed at point `i` from which braking gives `speeds[j]` at point `j`. -/
abbrev brakingSquare (p : Params α) (arcs speeds : List α) (i j : Nat) : α :=
  speeds.getD j 0 * speeds.getD j 0 + 2 * p.envelopeDeceleration * (arcs.getD j 0 - arcs.getD i 0)

/-- The square root that the envelope takes between each point and the next is exact. -/
abbrev EnvelopeRootsExact (p : Params α) (arcs caps : List α) : Prop :=
  ∀ i < arcs.length - 1, ExactRoot (brakingSquare p arcs caps i (i + 1))

/-- Each cap comes from the next one, and the last cap is the last limit. -/
theorem envelopeCaps_getD (same : arcs.length = limits.length) {i : Nat} (hi : i < arcs.length) :
    (envelopeCaps p arcs limits).getD i 0 =
      if i + 1 < arcs.length then
        min (limits.getD i 0) (sqrt (brakingSquare p arcs (envelopeCaps p arcs limits) i (i + 1)))
      else limits.getD i 0 := by
  induction arcs generalizing limits i with
  | nil => contradiction
  | cons arc rest ih =>
    match rest, limits, i with
    | [], _, _ => simp [envelopeCaps]
    | _ :: _, _ :: _, 0 =>
      simp [envelopeCaps, envelopeCap, brakingSquare, List.head?_eq_getElem?]
    | _ :: _, _ :: later, i + 1 =>
      simpa [envelopeCaps, brakingSquare] using
        ih (limits := later) (i := i) (by simpa using same) (by simpa using hi)

theorem envelopeCaps_length (p : Params α) (arcs limits : List α) :
    (envelopeCaps p arcs limits).length = limits.length := by
  fun_induction envelopeCaps p arcs limits <;> simp_all +zetaDelta

theorem of_envelope_ok (ok : envelope p arcs limits = .ok caps) :
    caps = envelopeCaps p arcs limits ∧ arcs.length = limits.length ∧ ∀ i, 0 ≤ limits.getD i 0 := by
  simp only [envelope, checkTable, bind_assoc, require_bind_eq_ok, List.all_eq_true,
    decide_eq_true_eq, Exact.zero_eq] at ok
  obtain ⟨-, same, -, -, signs, result⟩ := ok
  refine ⟨(Except.ok.inj result).symm, by simpa using same, fun i => ?_⟩
  rw [List.getD_eq_getElem?_getD]
  cases found : limits[i]? with
  | none => exact Std.le_refl _
  | some limit => exact signs limit (List.mem_of_getElem? found)

theorem caps_le_limits (ok : envelope p arcs limits = .ok caps) :
    caps.length = limits.length ∧ ∀ i < limits.length, caps.getD i 0 ≤ limits.getD i 0 := by
  obtain ⟨rfl, same, -⟩ := of_envelope_ok ok
  refine ⟨envelopeCaps_length .., fun i hi => ?_⟩
  rw [envelopeCaps_getD same (same ▸ hi), min]
  generalize sqrt (_ : α) = root
  grind

/-- Squaring turns the step of the envelope into a minimum of squares. -/
private theorem square_min {limit x : α} (sign : 0 ≤ limit) (root : ExactRoot x) :
    0 ≤ min limit (sqrt x) ∧ min limit (sqrt x) * min limit (sqrt x) = min (limit * limit) x := by
  obtain ⟨root_sign, square⟩ := root
  generalize sqrt x = s at root_sign square
  have := Exact.square_le_square sign (b := s)
  have := Exact.square_lt_square root_sign (b := limit)
  grind [min]

theorem cap_is_minimum (ok : envelope p arcs limits = .ok caps)
    (roots : EnvelopeRootsExact p arcs caps) {i : Nat} (hi : i < arcs.length) :
    let cap := caps.getD i 0
    0 ≤ cap ∧ (∀ j, i ≤ j → j < arcs.length → cap * cap ≤ brakingSquare p arcs limits i j) ∧
      ∃ j, i ≤ j ∧ j < arcs.length ∧ cap * cap = brakingSquare p arcs limits i j := by
  obtain ⟨same_caps, same, signs⟩ := of_envelope_ok ok
  have step := envelopeCaps_getD (p := p) same hi
  have here : brakingSquare p arcs limits i i = limits.getD i 0 * limits.getD i 0 := by
    simp only [brakingSquare]
    grind
  rw [← same_caps] at step
  split at step
  next inner =>
    obtain ⟨-, below, best, hbest, inside, attained⟩ := cap_is_minimum ok roots inner
    obtain ⟨sign, square⟩ := square_min (signs i) (roots i (by omega))
    have shift (j) : brakingSquare p arcs caps i (i + 1) - brakingSquare p arcs limits i j =
        caps.getD (i + 1) 0 * caps.getD (i + 1) 0 - brakingSquare p arcs limits (i + 1) j := by
      simp only [brakingSquare]
      grind only
    rw [← step] at sign square
    simp only [square, ← here]
    clear step square here roots signs ok same_caps
    generalize brakingSquare p arcs limits = direct, brakingSquare p arcs caps = next at *
    refine ⟨sign, fun j later hj => ?_, ?_⟩
    · have := shift j
      have := below j
      by_cases i = j <;> grind only [min]
    · have := shift best
      by_cases next i (i + 1) < direct i i
      · exact ⟨best, by omega, inside, by grind only [min]⟩
      · exact ⟨i, by omega, hi, by grind only [min]⟩
  next last =>
    simp only [step, ← here]
    refine ⟨signs i, fun j _ _ => ?_, i, Nat.le_refl i, hi, rfl⟩
    obtain rfl : j = i := by omega
    exact Std.le_refl _
termination_by arcs.length - i

end Fieldproof.Shield
