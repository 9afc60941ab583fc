import Fieldproof.Proofs.CommandPath.Queue

/-! # What the ticks of a control step take, and what they apply -/
namespace Fieldproof.CommandPath

variable {α : Type} {s : State α} {arrivals : List (Stamped α)} {c : Stamped α}

/-- The first tick that is not before the command is due. -/
def Stamped.dueTick (c : Stamped α) : Nat :=
  (c.due + tickBeats - 1) / tickBeats

/-- The state once the arrivals have joined the queue and `count` ticks have run. -/
def afterTicks (s : State α) (arrivals : List (Stamped α)) (count : Nat) : State α :=
  (List.range count).foldl tick { s with queue := queued s arrivals }

/-- Tick `index` of the control step takes the command from the queue. -/
abbrev TakenAt (s : State α) (arrivals : List (Stamped α)) (c : Stamped α) (index : Nat) : Prop :=
  c ∈ (afterTicks s arrivals index).queue ∧ c ∉ (afterTicks s arrivals (index + 1)).queue

/-- Of the queued commands that are due by tick `index`, the one that came last. -/
def newestDue (s : State α) (arrivals : List (Stamped α)) (index : Nat) : Option (Stamped α) :=
  ((queued s arrivals).filter (·.dueTick ≤ index)).getLast?

theorem dueTick_le {index : Nat} : c.dueTick ≤ index ↔ c.due ≤ index * tickBeats := by
  simp only [Stamped.dueTick, tickBeats]
  omega

theorem afterTicks_succ (count : Nat) :
    afterTicks s arrivals (count + 1) = tick (afterTicks s arrivals count) count := by
  rw [afterTicks, List.range_succ, List.foldl_append, ← afterTicks, List.foldl_cons, List.foldl_nil]

/-- The command and the watchdog after `count` ticks, if `last` is the last command taken. -/
private def watch (s : State α) (count : Nat) :
    (last : Option (Stamped α)) → Residual.Command α × Nat
  | some c => (c.command, timeoutTicks + c.dueTick + 1 - count)
  | none => (s.command, s.ticksLeft - count)

private theorem afterTicks_split (h : Orderly s.queue) (count : Nat) :
    let t := afterTicks s arrivals count
    ∃ taken, queued s arrivals = taken ++ t.queue ∧ (∀ c ∈ taken, c.dueTick < count) ∧
      (∀ c ∈ t.queue, count ≤ c.dueTick) ∧
      (t.command, t.ticksLeft) = watch s count taken.getLast? := by
  induction count with
  | zero => exact ⟨[], rfl, by simp, by simp, rfl⟩
  | succ n ih =>
    obtain ⟨taken, split, early, late, state⟩ := ih
    rw [afterTicks_succ]
    generalize afterTicks s arrivals n = t at *
    have sorted : InOrder t.queue := (List.pairwise_append.mp (split ▸ h.queued arrivals).1).2.1
    have now (c) (mem : c ∈ t.queue.takeWhile (·.due ≤ n * tickBeats)) : c.dueTick = n :=
      Nat.le_antisymm (dueTick_le.mpr (due_of_mem_takeWhile mem))
        (late c ((List.takeWhile_sublist _).subset mem))
    have rest : (tick t n).queue = t.queue.dropWhile (·.due ≤ n * tickBeats) := by
      unfold tick
      split
      · rfl
      · rename_i nothing
        have parts := List.takeWhile_append_dropWhile (p := (·.due ≤ n * tickBeats)) (l := t.queue)
        rwa [List.getLast?_eq_none_iff.mp nothing, eq_comm] at parts
    refine ⟨taken ++ t.queue.takeWhile (·.due ≤ n * tickBeats), ?_, ?_, ?_, ?_⟩
    · simp [rest, split]
    · exact List.forall_mem_append.mpr ⟨fun c mem => Nat.lt_succ_of_lt (early c mem),
        fun c mem => Nat.lt_succ_of_le (Nat.le_of_eq (now c mem))⟩
    · intro c mem
      have := sorted.due_of_mem_dropWhile (rest ▸ mem)
      have := @dueTick_le _ c n
      omega
    · simp only [tick, List.getLast?_append]
      split <;> rename_i last
      · simp [last, watch, now _ (List.mem_of_getLast? last)]
      · rw [last, Option.none_or]
        generalize taken.getLast? = before at state
        cases before <;> simp only [watch, Prod.mk.injEq] at state <;> simp only [state] <;> rfl

theorem afterTicks_queue (h : Orderly s.queue) (count : Nat) :
    (afterTicks s arrivals count).queue = (queued s arrivals).filter (count ≤ ·.dueTick) := by
  obtain ⟨taken, split, early, late, -⟩ := afterTicks_split (arrivals := arrivals) h count
  rw [split, List.filter_append, List.filter_eq_nil_iff.mpr (by simpa using early),
    List.filter_eq_self.mpr (by simpa using late), List.nil_append]

theorem afterTicks_watch (h : Orderly s.queue) (index : Nat) :
    let t := afterTicks s arrivals (index + 1)
    match newestDue s arrivals index with
    | some c => t.command = c.command ∧ t.ticksLeft = timeoutTicks + c.dueTick - index
    | none => t.command = s.command ∧ t.ticksLeft = s.ticksLeft - (index + 1) := by
  obtain ⟨taken, split, early, late, state⟩ := afterTicks_split (arrivals := arrivals) h (index + 1)
  rw [newestDue, split, List.filter_append,
    List.filter_eq_self.mpr (by simpa [Nat.lt_succ_iff] using early),
    List.filter_eq_nil_iff.mpr (by simpa [Nat.succ_le_iff] using late), List.append_nil]
  cases last : taken.getLast? <;> simpa [last, watch] using state

/-- A queued command that is due makes the newest one no earlier than itself. -/
theorem newestDue_of_mem (h : Orderly s.queue) {index : Nat} (mem : c ∈ queued s arrivals)
    (due : c.dueTick ≤ index) :
    ∃ newest, newestDue s arrivals index = some newest ∧ c.due ≤ newest.due := by
  have sorted := (h.queued arrivals).1.filter (·.dueTick ≤ index)
  have mem : c ∈ (queued s arrivals).filter (·.dueTick ≤ index) := by simpa [mem]
  have last := List.getLast?_eq_some_getLast (List.ne_nil_of_mem mem)
  obtain ⟨older, eq⟩ := List.getLast?_eq_some_iff.mp last
  exact ⟨_, last, InOrder.due_le_last (eq ▸ sorted) (eq ▸ mem)⟩

theorem newestDue_of_last {index : Nat} (last : (s.queue ++ arrivals).getLast? = some c)
    (due : c.dueTick ≤ index) : newestDue s arrivals index = some c := by
  obtain ⟨older, eq⟩ := List.getLast?_eq_some_iff.mp (getLast?_queued.trans last)
  simp [newestDue, eq, due]

variable [Number α]

/-- What the actuators get on tick `index` of the control step. There are twelve. -/
abbrev appliedAt (s : State α) (arrivals : List (Stamped α)) (index : Nat) : Option (Applied α) :=
  (controlStep s arrivals).applied[index]?

/-- A stop on the arc of `command`, with the watchdog disengaged. -/
abbrev timedOut (command : Residual.Command α) : Applied α :=
  ⟨{ command with speed := zero }, false⟩

private theorem runTicks_eq (s : State α) (indices : List Nat) :
    (runTicks s indices).state = indices.foldl tick s ∧
      ∀ place < indices.length, (runTicks s indices).applied[place]? =
        some (applied ((indices.take (place + 1)).foldl tick s)) := by
  induction indices generalizing s with
  | nil => exact ⟨rfl, nofun⟩
  | cons index later ih =>
    refine ⟨(ih _).1, fun place within => ?_⟩
    cases place with
    | zero => rfl
    | succ place => exact (ih _).2 place (by simpa using within)

theorem controlStep_state (s : State α) (arrivals : List (Stamped α)) :
    (controlStep s arrivals).state =
      { afterTicks s arrivals stepTicks with
        queue := (afterTicks s arrivals stepTicks).queue.map carryOver } := by
  unfold controlStep
  -- With a known count, the kernel would run the ticks.
  generalize stepTicks = count
  simp only [(runTicks_eq ..).1, afterTicks]

private theorem appliedAt_eq_applied {index : Nat} (within : index < stepTicks) :
    appliedAt s arrivals index = some (applied (afterTicks s arrivals (index + 1))) := by
  unfold appliedAt controlStep
  generalize stepTicks = count at within
  dsimp only
  rw [(runTicks_eq ..).2 index (by simpa), List.take_range, Nat.min_eq_left within, afterTicks]

theorem controlStep_watch (h : Orderly s.queue)
    (last : newestDue s arrivals (stepTicks - 1) = some c) :
    (controlStep s arrivals).state.command = c.command ∧
      (controlStep s arrivals).state.ticksLeft = c.dueTick + 1 := by
  have state := afterTicks_watch (arrivals := arrivals) h (stepTicks - 1)
  rw [last, show stepTicks - 1 + 1 = stepTicks from rfl] at state
  rw [controlStep_state]
  generalize afterTicks s arrivals stepTicks = t at state
  simp only [state, stepTicks, timeoutTicks, true_and]
  omega

theorem appliedAt_eq (h : Orderly s.queue) {index : Nat} (within : index < stepTicks) :
    appliedAt s arrivals index = some (
      match newestDue s arrivals index with
      | some c => ⟨c.command, true⟩
      | none => if index + 1 < s.ticksLeft then ⟨s.command, true⟩ else timedOut s.command) := by
  have state := afterTicks_watch (arrivals := arrivals) h index
  rw [appliedAt_eq_applied within, applied]
  generalize afterTicks s arrivals (index + 1) = t at state
  simp only [stepTicks, timeoutTicks] at within state
  split at state <;> simp only [state]
  · rw [if_pos (by omega)]
  · simp only [Nat.sub_pos_iff_lt]

theorem controlStep_queue (h : Orderly s.queue) :
    (controlStep s arrivals).state.queue =
      ((queued s arrivals).filter (stepTicks ≤ ·.dueTick)).map carryOver := by
  rw [controlStep_state, afterTicks_queue h]

theorem Orderly.controlStep (h : Orderly s.queue) (arrivals : List (Stamped α)) :
    Orderly (controlStep s arrivals).state.queue := by
  have ⟨sorted, fits⟩ := h.queued arrivals
  rw [controlStep_queue h]
  exact ⟨List.pairwise_map.mpr ((sorted.filter _).imp (Nat.sub_le_sub_right · _)),
    Nat.le_trans (by rw [List.length_map]; exact List.length_filter_le ..) fits⟩

/-- The last command that was sent, if it is due within the step, leaves the queue empty. -/
theorem controlStep_of_last (h : Orderly s.queue) (last : (s.queue ++ arrivals).getLast? = some c)
    (due : c.dueTick < stepTicks) :
    (controlStep s arrivals).state = ⟨[], c.command, c.dueTick + 1⟩ := by
  have ⟨command, ticksLeft⟩ := controlStep_watch h (newestDue_of_last last (by omega))
  obtain ⟨older, eq⟩ := List.getLast?_eq_some_iff.mp (getLast?_queued.trans last)
  have sorted := (h.queued arrivals).1
  have empty : (queued s arrivals).filter (stepTicks ≤ ·.dueTick) = [] := by
    refine List.filter_eq_nil_iff.mpr fun old mem => ?_
    have := InOrder.due_le_last (eq ▸ sorted) (eq ▸ mem)
    simp only [decide_eq_true_eq]
    simp only [Stamped.dueTick, tickBeats] at due ⊢
    omega
  have queue := controlStep_queue (arrivals := arrivals) h
  rw [empty, List.map_nil] at queue
  generalize (controlStep s arrivals).state = next at command ticksLeft queue
  rw [← command, ← ticksLeft, ← queue]

theorem appliedAt_of_silent (command : Residual.Command α) (ticksLeft : Nat) {index : Nat}
    (within : index < stepTicks) :
    appliedAt ⟨[], command, ticksLeft⟩ [] index =
      some (if index + 1 < ticksLeft then ⟨command, true⟩ else timedOut command) :=
  appliedAt_eq (s := ⟨[], command, ticksLeft⟩) ⟨.nil, Nat.zero_le _⟩ within

theorem controlStep_of_silent (command : Residual.Command α) (ticksLeft : Nat) :
    (controlStep ⟨[], command, ticksLeft⟩ []).state = ⟨[], command, ticksLeft - stepTicks⟩ := by
  have (count : Nat) :
      afterTicks ⟨[], command, ticksLeft⟩ [] count = ⟨[], command, ticksLeft - count⟩ := by
    induction count with
    | zero => rfl
    | succ n ih => rw [afterTicks_succ, ih]; rfl
  rw [controlStep_state, this, List.map_nil]

/-- A step of a live controller leaves ten ticks or more on the watchdog. -/
theorem ticksLeft_of_resend (h : Orderly s.queue) (command : Residual.Command α) {delay : Nat}
    (short : delay ≤ 55) : 10 ≤ (controlStep s (resend command delay)).state.ticksLeft := by
  have mem := h.mem_resend command delay (copy := (55 - delay) / 12) (by rw [stepResends]; omega)
  generalize resend command delay = arrivals at mem
  obtain ⟨newest, eq, later⟩ := newestDue_of_mem (index := stepTicks - 1) h mem
    (by simp only [dueTick_le, resendBeats, tickBeats, stepTicks]; omega)
  rw [(controlStep_watch h eq).2]
  simp only [Stamped.dueTick, tickBeats, resendBeats] at later ⊢
  omega

end Fieldproof.CommandPath
