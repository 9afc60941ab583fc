import Fieldproof.Proofs.Chain.Run

/-! # What a control step does not trust -/
namespace Fieldproof.Chain
open Monitor (Reading)
open scoped Double.ByRank

/-- The numbers of a reading, other than its time. -/
def measurements (now : Reading Float) : List Float :=
  [now.pose.position.x, now.pose.position.y, now.pose.heading.x, now.pose.heading.y, now.speed,
    now.steering]

/-- The measured speed is that of a standstill. -/
abbrev Stands (p : Params Float) (i : Input Float) : Prop :=
  abs i.reading.speed < p.gear.standstillSpeed

/-- The ways in which the inputs of a step from the state `s` cannot be trusted. -/
inductive Unusable (p : Params Float) (s : State Float) (i : Input Float) : Prop
  /-- The time is NaN or infinite. -/
  | time : isFinite i.reading.time = false → Unusable p s i
  /-- The clock has not advanced since the last step. -/
  | stuck : s.running = true → ¬s.last.time < i.reading.time → Unusable p s i
  /-- The step is late. -/
  | late : s.running = true → lateGap < i.reading.time - s.last.time → Unusable p s i
  /-- A part of the pose, the speed or the steering is NaN or infinite, now or in the last step. -/
  | notFinite (x : Float) : x ∈ measurements i.reading ∨ x ∈ measurements s.last →
    isFinite x = false → Unusable p s i
  /-- The position or the heading has leapt further than the speed explains. -/
  | leap : follows p s.last i.reading = false → Unusable p s i
  /-- The scan has no beam. -/
  | empty : i.scan.beams = 0 → Unusable p s i
  /-- The scan has fewer beams than the contract says. -/
  | coarse : i.scan.beams < p.guard.beams → Unusable p s i
  /-- The scan is too old, or its age is negative or NaN. -/
  | stale : ¬(zero ≤ i.scanAge ∧ i.scanAge ≤ p.guard.maxScanAge) → Unusable p s i
  /-- The reach of the scan or of the map is NaN, or not above 0. -/
  | noReach : ¬(zero < i.scan.reach ∧ zero < i.map.reach) → Unusable p s i
  /-- A beam has no usable range, and does not leave through the end of the body that trails under
  the command that is sent. -/
  | blind (b : Guard.Beam Float) : b ∈ i.scan.returns → Guard.usable b = false →
    Guard.trails p.guard (Guard.backs p.guard ⟨i.reading.speed, i.reading.steering, i.scanAge⟩
      (step p s i).command) b = false → Unusable p s i
  /-- This reading and the last one break the contract. -/
  | breach : s.running = true → (Monitor.breachOf p.guard s.monitor s.last i.reading
    (i.reading.time - s.last.time)).isSome = true → Unusable p s i
  /-- The contract was broken before, and the vehicle does not stand yet. -/
  | breached : s.monitor.breach.isSome = true → ¬Stands p i → Unusable p s i

variable {p : Params Float} {s : State Float} {i : Input Float}

theorem step_breach : (step p s i).state.monitor.breach = (monitored p s i.reading).breach := by
  show (Monitor.record ..).breach = _
  unfold Monitor.record
  split <;> rfl

theorem of_fault_eq_none (h : (step p s i).fault = none) :
    readingFault p s i.reading = none ∧ (monitored p s i.reading).breach = none ∧
      Guard.scanUsable p.guard i.scan i.scanAge = true := by
  replace h : faultOf p s i (monitored p s i.reading) = none := h
  generalize monitored p s i.reading = monitor at h ⊢
  revert h
  unfold faultOf
  cases readingFault p s i.reading <;> cases monitor.breach <;>
    cases Guard.scanUsable p.guard i.scan i.scanAge <;> simp

private theorem of_readingFault_eq_none {now : Reading Float} (h : readingFault p s now = none) :
    clockFault s now.time = none ∧ follows p s.last now = true := by
  revert h
  unfold readingFault
  cases clockFault s now.time <;> cases follows p s.last now <;> simp

private theorem of_clockFault_eq_none {time : Float} (h : clockFault s time = none) :
    isFinite time = true ∧
      (s.running = true → s.last.time < time ∧ time - s.last.time ≤ lateGap) := by
  unfold clockFault at h
  repeat' split at h
  all_goals simp_all

theorem breach_stays (broken : s.monitor.breach.isSome = true) (moving : ¬Stands p i) :
    (monitored p s i.reading).breach.isSome = true := by
  simp only [monitored, Monitor.observe, decide_eq_false moving]
  repeat' split
  all_goals simp_all

theorem Run.breach_stays {run : Run} {m n : Nat} (later : m ≤ n)
    (breach : (run.output p m).state.monitor.breach.isSome = true)
    (moving : ∀ l, m < l → l ≤ n → ¬Stands p (run.input l)) :
    (run.output p n).state.monitor.breach.isSome = true := by
  induction later with
  | refl => exact breach
  | @step n later ih =>
    rw [output, step_breach]
    exact Chain.breach_stays (ih fun l after before => moving l after (Nat.le_succ_of_le before))
      (moving _ (Nat.lt_succ_of_le later) (Nat.le_refl _))

private theorem breach_found (running : s.running = true) (fine : readingFault p s i.reading = none)
    (broken : (Monitor.breachOf p.guard s.monitor s.last i.reading
      (i.reading.time - s.last.time)).isSome = true) :
    (monitored p s i.reading).breach.isSome = true := by
  obtain ⟨breach, found⟩ := Option.isSome_iff_exists.mp broken
  simp [monitored, Monitor.observe, running, fine, found]

private theorem finite_of_possible {now : Reading Float} (top : p.guard.topSpeed ≤ 50.0)
    (h : Guard.possible p.guard now.pose now.speed now.steering = true) :
    ∀ x ∈ measurements now, isFinite x = true := by
  have finite {x bound : Float} (h : abs x ≤ bound) (b : isFinite bound = true) :
    isFinite x = true := by clear top; grind
  simp only [Guard.possible, Guard.inSquare, Bool.and_eq_true, decide_eq_true_eq] at h
  obtain ⟨⟨⟨⟨x, y⟩, cosine, sine⟩, speed⟩, steering⟩ := h
  simp only [measurements, List.forall_mem_cons]
  refine ⟨finite x ?_, finite y ?_, finite cosine ?_, finite sine ?_,
    finite (Double.le_trans speed top) ?_, finite steering ?_, nofun⟩ <;> decide +kernel

theorem Unusable.not_accepts (hp : Guard.WellFormed p.guard) (h : Unusable p s i) :
    ¬GuardAccepts p s i (step p s i).command := fun accepted => by
  have ranges := (bind_eq_ok.mp hp).1
  simp only [Guard.checkRanges, require_bind_eq_ok, Guard.between, Bool.and_eq_true,
    decide_eq_true_eq] at ranges
  have top : p.guard.topSpeed ≤ 50.0 := by simp only [ranges]
  have someBeams : 0 < p.guard.beams := by simp only [ranges]
  have ⟨reading, kept, scan⟩ := of_fault_eq_none accepted.fault
  have ⟨clock, follows⟩ := of_readingFault_eq_none reading
  have ⟨finite, advances⟩ := of_clockFault_eq_none clock
  have ⟨computable, _, _, free, _⟩ := Guard.accepts_iff.mp accepted
  simp only [Guard.scanUsable, Guard.between, Bool.and_eq_true, decide_eq_true_eq] at scan
  simp only [Guard.computable, Bool.and_eq_true, decide_eq_true_eq] at computable
  cases h with
  | time h => simp [h] at finite
  | stuck running h => exact h (advances running).1
  | late running h =>
    exact Int.not_le.mpr (Double.lt_iff_rank.mp h).2.2
      (Double.le_iff_rank.mp (advances running).2).2.2
  | notFinite x mem h =>
    simp only [Chain.follows, Bool.and_eq_true] at follows
    simp [mem.elim (finite_of_possible top follows.1.1.2 x)
      (finite_of_possible top follows.1.1.1 x)] at h
  | leap h => simp [h] at follows
  | empty h | coarse h => have := scan.1.1; omega
  | stale h => exact h scan.2
  | noReach h => exact h ⟨scan.1.2, computable.1.1.2⟩
  | blind b mem unusable h => exact nomatch h.symm.trans (free.blind b mem unusable)
  | breach running h => simpa [kept] using breach_found running reading h
  | breached h moving => simpa [kept] using breach_stays h moving

end Fieldproof.Chain
