import Fieldproof.Proofs.Action.Scaling
import Fieldproof.Proofs.CommandPath.Ticks
import Fieldproof.Proofs.Gear

/-! # Theorems about the command path -/
namespace Fieldproof.CommandPath
open Residual (Command)

variable {α : Type} [Number α] (s : State α) (arrivals : List (Stamped α))

/-! ## The queue -/

/-- A queue that starts in order and within its capacity, as an empty one does, stays so: after any
arrivals, however many and however stamped, and after the control step. -/
theorem queue_bounded (h : Orderly s.queue) :
    Orderly (queued s arrivals) ∧ Orderly (controlStep s arrivals).state.queue :=
  ⟨h.queued arrivals, h.controlStep arrivals⟩

omit [Number α] in
/-- The queue holds only commands that were sent, each once at most and in the order of sending, and
it never loses the last one. If their stamps are in order and they fit, it loses none. -/
theorem queue_order :
    (queued s arrivals).Sublist (s.queue ++ arrivals) ∧
      (queued s arrivals).getLast? = (s.queue ++ arrivals).getLast? ∧
      (Orderly (s.queue ++ arrivals) → queued s arrivals = s.queue ++ arrivals) := by
  refine ⟨foldl_enqueue_sublist, getLast?_queued, fun ⟨sorted, fits⟩ => ?_⟩
  rw [List.length_append] at fits
  rw [queued, foldl_enqueue_of_inOrder sorted (by omega), Nat.sub_eq_zero_of_le fits]
  rfl

/-- Each tick applies the newest queued command that is due, so an older one never follows a newer
one. While none is due, it applies the command from before, until the watchdog runs out. -/
theorem applied_in_order (h : Orderly s.queue) (index : Nat) (within : index < stepTicks) :
    appliedAt s arrivals index = some (
      match newestDue s arrivals index with
      | some c => ⟨c.command, true⟩
      | none => if index + 1 < s.ticksLeft then ⟨s.command, true⟩ else timedOut s.command) :=
  appliedAt_eq h within

omit [Number α] in
/-- A queued command is taken on the first tick at which it is due: never early, and less than one
tick late. So the gap between taking two commands is less than one tick longer than that between
their stamps. -/
theorem no_stretched_gaps (h : Orderly s.queue) (a b : Stamped α) (ha : a ∈ queued s arrivals)
    (hb : b ∈ queued s arrivals) :
    (∀ index, TakenAt s arrivals a index ↔ index = a.dueTick) ∧
      (a.due ≤ a.dueTick * tickBeats ∧ a.dueTick * tickBeats < a.due + tickBeats) ∧
      ∀ first second, TakenAt s arrivals a first → TakenAt s arrivals b second →
        (second - first) * tickBeats < b.due - a.due + tickBeats := by
  simp only [TakenAt, afterTicks_queue h, List.mem_filter, ha, hb, true_and, decide_eq_true_eq]
  simp only [Stamped.dueTick, tickBeats]
  refine ⟨?_, ?_, ?_⟩ <;> intros <;> omega

/-- A queued command that is not due within the control step is still queued after it, and due
exactly one step sooner. The end of a step neither loses nor delays a command. -/
theorem carryOver_on_time (h : Orderly s.queue) (c : Stamped α) (mem : c ∈ queued s arrivals)
    (waits : stepTicks ≤ c.dueTick) :
    carryOver c ∈ (controlStep s arrivals).state.queue ∧
      (carryOver c).dueTick + stepTicks = c.dueTick := by
  rw [controlStep_queue h]
  refine ⟨List.mem_map_of_mem (by simpa [mem]), ?_⟩
  simp only [Stamped.dueTick, carryOver, stepTicks, tickBeats] at waits ⊢
  omega

/-! ## The watchdog -/

/-- If the controller sends each 20 ms on two control steps in a row, the watchdog is engaged on
each tick of the second, whatever came before. The link may take up to 45 beats, which is 75 ms, and
its delay may change from one step to the next. -/
theorem watchdog_no_timeout (h : Orderly s.queue) (first second : Command α)
    (firstDelay secondDelay index : Nat) (short : firstDelay ≤ 45 ∧ secondDelay ≤ 45)
    (within : index < stepTicks) :
    ∃ command, appliedAt (controlStep s (resend first firstDelay)).state
      (resend second secondDelay) index = some ⟨command, true⟩ := by
  have fed := ticksLeft_of_resend h first (delay := firstDelay) (by omega)
  have next := h.controlStep (resend first firstDelay)
  generalize (controlStep s (resend first firstDelay)).state = t at fed next ⊢
  rw [appliedAt_eq next within]
  by_cases early : index + 1 < t.ticksLeft
  · split <;> simp [early]
  · obtain ⟨newest, eq, -⟩ := newestDue_of_mem (index := index) next
      (next.mem_resend second secondDelay (copy := 0) (by decide))
      (by simp only [dueTick_le, tickBeats]; omega)
    exact ⟨newest.command, by rw [eq]⟩

/-- Suppose that the last command is taken on some tick, and that no other comes. It is applied
until the same tick of the next control step, 0.1 s later. From that tick on the watchdog is
disengaged and the speed is 0, and so it stays through each further silent step. -/
theorem watchdog_disengages (h : Orderly s.queue) (c : Stamped α) (index : Nat)
    (last : (s.queue ++ arrivals).getLast? = some c) (due : c.dueTick < stepTicks)
    (within : index < stepTicks) :
    let next := (controlStep s arrivals).state
    let off : State α := ⟨[], c.command, 0⟩
    appliedAt next [] index =
        some (if index < c.dueTick then ⟨c.command, true⟩ else timedOut c.command) ∧
      (controlStep next []).state = off ∧
      appliedAt off [] index = some (timedOut c.command) ∧ (controlStep off []).state = off := by
  simp only [controlStep_of_last h last due, appliedAt_of_silent _ _ within, controlStep_of_silent,
    Nat.add_lt_add_iff_right, Nat.sub_eq_zero_of_le due, Nat.zero_sub, Nat.not_lt_zero, if_false,
    and_self]

/-! ## A stop -/

open scoped Double.ByRank in
/-- With accepted limits, a speed of 0 from the shield is still 0 after the gear logic and the
actuator clip, in any state of the gear and whatever speed is measured. -/
theorem stop_reaches_ulc (p : Shield.Params Float) (hp : Shield.WellFormed p)
    (i : Shield.Input Float) (stop : (Shield.shield p i).speed == zero) (gear : Gear.Params Float)
    (state : Gear.State) (measuredSpeed : Float) :
    let safe := Shield.shield p i
    let sent := (Gear.step gear state safe.speed measuredSpeed).speed
    (Action.clip p ⟨safe.curvature, sent⟩).speed == zero := by
  have := Gear.gear_only_stops gear state (Shield.shield p i).speed measuredSpeed
  obtain ⟨-, low, high, -, -, -⟩ := hp.accepted
  simp only [Action.clip, Action.numberOrZero, Shield.limitSpeed]
  clear hp
  grind [clamp]

/-- Suppose that the last command sent is a stop. On each tick from when it is due, the watchdog is
engaged and that stop is the command applied, whatever stood in the queue before it. If nothing
follows, it stays applied through the next control step, with the watchdog engaged or not. -/
theorem stop_applied_while_engaged (h : Orderly s.queue) (stop : Stamped α) (index : Nat)
    (last : (s.queue ++ arrivals).getLast? = some stop) (stops : stop.command.speed = zero)
    (due : stop.dueTick ≤ index ∧ index < stepTicks) :
    appliedAt s arrivals index = some ⟨stop.command, true⟩ ∧
      ∀ later < stepTicks,
        (appliedAt (controlStep s arrivals).state [] later).map (·.command) =
          some stop.command := by
  refine ⟨by rw [appliedAt_eq h due.2, newestDue_of_last last due.1], fun later within => ?_⟩
  rw [(watchdog_disengages s arrivals h stop later last (by omega) within).1]
  split <;> simp [← stops]

end Fieldproof.CommandPath
