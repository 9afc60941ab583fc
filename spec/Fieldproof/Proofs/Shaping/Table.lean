import Fieldproof.Proofs.Shaping.Params

/-! # The table of the steps that remain -/
namespace Fieldproof.Shaping

variable {α : Type} [Exact α]

/-- The table has one count of steps for each arc length, and the arcs do not decrease. The counts
are not negative, do not increase and end at 0. -/
structure Table.WellFormed (t : Table α) : Prop where
  sameLength : t.arcs.length = t.steps.length
  arcsSorted : sorted t.arcs = true
  nonNegative : ∀ steps ∈ t.steps, 0 ≤ steps
  falling : t.steps.Pairwise fun earlier later => later ≤ earlier
  endsAtZero : t.steps.getLast? = some 0

/-- The steps that the whole path takes: the first count of the table. -/
def Table.total (t : Table α) : α :=
  t.steps.headD 0

/-- The arc length at which the path starts. -/
def Table.firstArc (t : Table α) : α :=
  t.arcs.headD 0

/-- The arc length at which the path ends. -/
def Table.lastArc (t : Table α) : α :=
  t.arcs.getLastD 0

/-- There is one time for each segment between two arcs, no time is negative, and the arcs do not
decrease. -/
abbrev IsTimedPath (arcs times : List α) : Prop :=
  arcs.length = times.length + 1 ∧ (∀ time ∈ times, 0 ≤ time) ∧ sorted arcs = true

theorem timesToGo_headD (times : List α) : (timesToGo times).headD 0 = times.sum := by
  induction times with
  | nil => rfl
  | cons time times ih =>
    simp only [timesToGo, Exact.zero_eq, ih, List.headD_cons, List.sum_cons]
    grind

theorem costToGoOfSteps_nil (p : Params α) : costToGoOfSteps p [] = [0] := by
  simp only [costToGoOfSteps, timesToGo, Exact.zero_eq, List.map_singleton]
  grind

theorem costToGoOfSteps_cons (p : Params α) (time : α) (times : List α) :
    costToGoOfSteps p (time :: times) =
      (time + times.sum) / p.controlStep :: costToGoOfSteps p times := by
  simp only [costToGoOfSteps, timesToGo, Exact.zero_eq, timesToGo_headD, List.map_cons]
  grind

theorem costToGoOfSteps_headD (p : Params α) (times : List α) :
    (costToGoOfSteps p times).headD 0 = times.sum / p.controlStep := by
  cases times with
  | nil => simp only [costToGoOfSteps_nil, List.headD_cons, List.sum_nil]; grind
  | cons time times => rw [costToGoOfSteps_cons]; rfl

/-- A table is well formed if it starts with a knot at or above a well-formed rest. -/
theorem Table.WellFormed.cons {arc nextArc first : α} {arcs steps : List α}
    (h : Table.WellFormed ⟨nextArc :: arcs, steps⟩) (harc : arc ≤ nextArc)
    (hfirst : steps.headD 0 ≤ first) :
    Table.WellFormed ⟨arc :: nextArc :: arcs, first :: steps⟩ := by
  obtain ⟨sameLength, arcsSorted, nonNegative, falling, endsAtZero⟩ := h
  obtain _ | ⟨next, steps⟩ := steps
  · cases sameLength
  simp only [List.headD_cons, List.pairwise_cons, List.forall_mem_cons] at *
  refine ⟨by simpa using sameLength, by simp [sorted, harc, arcsSorted], ?_, ?_,
    by simpa using endsAtZero⟩
  · simp only [List.forall_mem_cons]
    exact ⟨Std.le_trans nonNegative.1 hfirst, nonNegative⟩
  · simp only [List.pairwise_cons, List.forall_mem_cons]
    exact ⟨⟨hfirst, fun x hx => Std.le_trans (falling.1 x hx) hfirst⟩, falling⟩

theorem IsTimedPath.wellFormed {p : Params α} (hp : WellFormed p) {arcs times : List α}
    (h : IsTimedPath arcs times) : Table.WellFormed ⟨arcs, costToGoOfSteps p times⟩ := by
  induction times generalizing arcs with
  | nil =>
    rw [costToGoOfSteps_nil]
    exact ⟨h.1, h.2.2, by simp, by simp, rfl⟩
  | cons time times ih =>
    obtain ⟨hlength, htimes, hsorted⟩ := h
    obtain _ | ⟨arc, _ | ⟨nextArc, arcs⟩⟩ := arcs <;> simp at hlength
    simp only [sorted, Bool.and_eq_true, decide_eq_true_eq, List.forall_mem_cons] at hsorted htimes
    rw [costToGoOfSteps_cons]
    refine (ih ⟨by simpa using hlength, htimes.2, hsorted.2⟩).cons hsorted.1 ?_
    have := Exact.div_nonneg htimes.1 hp.controlStep_pos
    have split : (time + times.sum) / p.controlStep =
        time / p.controlStep + times.sum / p.controlStep := by
      simp only [Lean.Grind.Field.div_eq_mul_inv, Lean.Grind.Semiring.right_distrib]
    rw [costToGoOfSteps_headD, split]
    clear ih split
    grind

theorem segmentTime_nonneg {p : Params α} (hp : WellFormed p) {length : α} (h : 0 ≤ length)
    (speed nextSpeed : α) : 0 ≤ segmentTime p length speed nextSpeed := by
  have floored (mean : α) : 0 < max mean p.minSpeed := by
    have := hp.minSpeed_pos
    unfold max
    grind
  exact Exact.div_nonneg h (floored _)

theorem segmentTimes_isTimedPath {p : Params α} (hp : WellFormed p) {arcs speeds : List α}
    (hempty : arcs ≠ []) (hlength : arcs.length = speeds.length) (hsorted : sorted arcs = true) :
    IsTimedPath arcs (segmentTimes p arcs speeds) :=
  match arcs, speeds, hempty, hlength with
  | [_], [_], _, _ => by simp [IsTimedPath, segmentTimes, sorted]
  | arc :: nextArc :: arcs, speed :: nextSpeed :: speeds, _, hlength => by
    have ⟨harc, hrest⟩ : arc ≤ nextArc ∧ sorted (nextArc :: arcs) = true := by
      simpa [sorted] using hsorted
    have ih := segmentTimes_isTimedPath hp (speeds := nextSpeed :: speeds) (List.cons_ne_nil _ _)
      (Nat.succ.inj hlength) hrest
    exact ⟨congrArg (· + 1) ih.1,
      List.forall_mem_cons.mpr ⟨segmentTime_nonneg hp (by grind) _ _, ih.2.1⟩, hsorted⟩

/-- Whatever `costToGo` returns is a well-formed table for its arcs. -/
theorem Table.WellFormed.of_costToGo {p : Params α} (hp : Shaping.WellFormed p)
    {arcs speeds steps : List α} (h : costToGo p arcs speeds = .ok steps) :
    Table.WellFormed ⟨arcs, steps⟩ := by
  simp only [costToGo, checkTable, bind_assoc, require_bind_eq_ok] at h
  obtain ⟨hempty, hlength, -, hsorted, -, ⟨⟩⟩ := h
  exact (segmentTimes_isTimedPath hp (by simpa using hempty) (by simpa using hlength)
    hsorted).wellFormed hp

end Fieldproof.Shaping
