import Fieldproof.CommandPath
import Fieldproof.Proofs.Basic

/-! # What arrivals do to the queue -/
namespace Fieldproof.CommandPath

variable {α : Type} {queue arrivals : List (Stamped α)} {new : Stamped α}

/-- No command is due before one that stands ahead of it. -/
abbrev InOrder (commands : List (Stamped α)) : Prop :=
  commands.Pairwise (·.due ≤ ·.due)

/-- The commands are in order, and no more than the queue holds. An empty queue is so. -/
abbrev Orderly (commands : List (Stamped α)) : Prop :=
  InOrder commands ∧ commands.length ≤ capacity

/-- The queue once the arrivals of a control step have joined it. -/
abbrev queued (s : State α) (arrivals : List (Stamped α)) : List (Stamped α) :=
  arrivals.foldl enqueue s.queue

theorem due_of_mem_takeWhile {limit : Nat} {old : Stamped α}
    (h : old ∈ queue.takeWhile (·.due ≤ limit)) : old.due ≤ limit := by
  simpa using List.all_eq_true.mp List.all_takeWhile old h

theorem InOrder.due_of_mem_dropWhile (sorted : InOrder queue) {limit : Nat} {old : Stamped α}
    (h : old ∈ queue.dropWhile (·.due ≤ limit)) : limit < old.due := by
  induction queue with
  | nil => contradiction
  | cons first rest ih =>
    rw [InOrder, List.pairwise_cons] at sorted
    rw [List.dropWhile_cons] at h
    split at h <;> grind

theorem InOrder.due_le_last (sorted : InOrder (queue ++ [new])) {old : Stamped α}
    (mem : old ∈ queue ++ [new]) : old.due ≤ new.due := by
  rcases List.mem_append.mp mem with older | last
  · exact (List.pairwise_append.mp sorted).2.2 old older new (.head _)
  · exact Nat.le_of_eq (congrArg _ (List.mem_singleton.mp last))

theorem Orderly.enqueue (h : Orderly queue) (new : Stamped α) : Orderly (enqueue queue new) := by
  constructor
  · refine List.pairwise_append.mpr
      ⟨(h.1.sublist (List.takeWhile_sublist _)).drop, by simp, fun old mem _ last => ?_⟩
    rw [List.mem_singleton.mp last]
    exact due_of_mem_takeWhile (List.mem_of_mem_drop mem)
  · simp only [CommandPath.enqueue, List.length_append, List.length_drop, List.length_singleton,
      capacity]
    omega

theorem Orderly.queued {s : State α} (h : Orderly s.queue) (arrivals : List (Stamped α)) :
    Orderly (queued s arrivals) :=
  List.foldlRecOn arrivals _ h fun _ h new _ => h.enqueue new

theorem foldl_enqueue_sublist : (arrivals.foldl enqueue queue).Sublist (queue ++ arrivals) := by
  induction arrivals generalizing queue with
  | nil => simp
  | cons new rest ih =>
    rw [List.append_cons]
    exact ih.trans <|
      (((List.drop_sublist ..).trans (List.takeWhile_sublist _)).append_right _).append_right _

theorem getLast?_queued {s : State α} :
    (queued s arrivals).getLast? = (s.queue ++ arrivals).getLast? := by
  rw [queued]
  generalize s.queue = queue
  induction arrivals generalizing queue with
  | nil => simp
  | cons new rest ih =>
    rw [List.foldl_cons, ih]
    simp [enqueue, List.getLast?_cons]

theorem enqueue_of_last (h : ∀ old ∈ queue, old.due ≤ new.due) :
    enqueue queue new = queue.drop (queue.length + 1 - capacity) ++ [new] := by
  have kept := List.takeWhile_append_of_pos (l₂ := []) fun old mem => decide_eq_true (h old mem)
  simp only [List.append_nil, List.takeWhile_nil] at kept
  rw [enqueue, kept]

/-- Of commands that come in order, the queue keeps the last ones. -/
theorem foldl_enqueue_of_inOrder (sorted : InOrder (queue ++ arrivals))
    (fits : queue.length ≤ capacity) :
    arrivals.foldl enqueue queue =
      (queue ++ arrivals).drop (queue.length + arrivals.length - capacity) := by
  induction arrivals generalizing queue with
  | nil => simp [Nat.sub_eq_zero_of_le fits]
  | cons new rest ih =>
    have room : 0 < capacity := by decide
    have joined : enqueue queue new ++ rest =
        (queue ++ new :: rest).drop (queue.length + 1 - capacity) := by
      rw [enqueue_of_last fun old mem => (List.pairwise_append.mp sorted).2.2 old mem new (by simp),
        List.drop_append_of_le_length (by omega), List.append_assoc, List.singleton_append]
    have length := congrArg List.length joined
    simp only [List.length_append, List.length_drop, List.length_cons] at length ⊢
    rw [List.foldl_cons, ih (joined ▸ sorted.drop) (by omega), joined, List.drop_drop]
    congr 1
    omega

/-- Orderly arrivals all get into the queue, whatever it held. -/
theorem Orderly.suffix_foldl (h : Orderly queue) (orderly : Orderly arrivals) :
    arrivals <:+ arrivals.foldl CommandPath.enqueue queue := by
  cases arrivals with
  | nil => exact List.nil_suffix
  | cons new rest =>
    have ⟨sorted, fits⟩ := h.enqueue new
    obtain ⟨older, eq⟩ : ∃ older, CommandPath.enqueue queue new = older ++ [new] := ⟨_, rfl⟩
    rw [List.foldl_cons]
    rw [eq] at sorted fits ⊢
    have all : InOrder (older ++ [new] ++ rest) := by
      have ⟨next, later⟩ := List.pairwise_cons.mp orderly.1
      exact List.pairwise_append.mpr ⟨sorted, later, fun old mem _ h =>
        Nat.le_trans (sorted.due_le_last mem) (next _ h)⟩
    have := orderly.2
    rw [foldl_enqueue_of_inOrder all fits, List.append_assoc,
      List.drop_append_of_le_length (by simp at this ⊢; omega)]
    exact List.suffix_append ..

theorem resend_orderly (command : Residual.Command α) (delay : Nat) :
    Orderly (resend command delay) :=
  ⟨List.pairwise_map.mpr (List.pairwise_lt_range.imp (by simp only [resendBeats]; omega)),
    by simp [resend, stepResends, capacity]⟩

theorem Orderly.mem_resend {s : State α} (h : Orderly s.queue) (command : Residual.Command α)
    (delay : Nat) {copy : Nat} (sent : copy < stepResends) :
    ⟨delay + copy * resendBeats, command⟩ ∈ CommandPath.queued s (resend command delay) :=
  (h.suffix_foldl (resend_orderly ..)).subset
    (List.mem_map.mpr ⟨copy, List.mem_range.mpr sent, rfl⟩)

end Fieldproof.CommandPath
