import Fieldproof.Proofs.Guard.Motion.BrakingTime

/-!
# Speed, distance and time in a stop

Each direction is bounded by itself. `measured` and `commanded` are any bounds on the parts of the
measured and the commanded speed in that direction.
-/
namespace Fieldproof.Guard
open Exact
open Residual (Command)
variable {α : Type} [Exact α] {p : Params α} {truth : Nat → Truth α} {inForce : Nat → Command α}
  {t : Timing} {m : Motion α} {c : Command α} {j k last : Nat} {sign bound measured commanded : α}

/-- The distance that the speed gives in one direction, up to a tick. -/
def odometer (truth : Nat → Truth α) (sign : α) : Nat → α
  | 0 => 0
  | k + 1 => odometer truth sign k + ((truth (k + 1)).time - (truth k).time) *
    (part sign (truth k).speed + part sign (truth (k + 1)).speed) / 2

theorem startSpeed_le_peakSpeed : startSpeed p measured ≤ peakSpeed p measured commanded := by
  unfold peakSpeed
  split
  · exact le_max (.inl (Std.le_refl _))
  · exact Std.le_refl _

theorem startSpeed_nonneg (sane : Sane p) : 0 ≤ startSpeed p measured :=
  add_nonneg (le_max (.inl (Std.le_refl _))) sane.surge

theorem peakSpeed_nonneg (sane : Sane p) : 0 ≤ peakSpeed p measured commanded :=
  Std.le_trans (startSpeed_nonneg sane) startSpeed_le_peakSpeed

theorem delay_le_reactionTime (sane : Sane p) : p.delay ≤ reactionTime p commanded := by
  have := sane.commandTimeout
  grind [reactionTime]

private theorem stopping_nonneg (sane : Sane p) :
    0 ≤ peakSpeed p measured commanded * reactionTime p commanded +
      brakingDistance p (peakSpeed p measured commanded) :=
  add_nonneg
    (mul_nonneg (peakSpeed_nonneg sane) (Std.le_trans sane.delay (delay_le_reactionTime sane)))
    (brakingDistance_nonneg sane (peakSpeed_nonneg sane))

theorem exactTravel_nonneg (sane : Sane p) {age : α} (h : 0 ≤ age) :
    0 ≤ exactTravel p measured commanded age := by
  rw [exactTravel, Lean.Grind.Semiring.add_assoc]
  exact add_nonneg
    (mul_nonneg (add_nonneg (startSpeed_nonneg sane) (mul_nonneg sane.hardestBraking h)) h)
    (stopping_nonneg sane)

namespace Moves

/-- Under a command that does not drive in a direction, the vehicle stands or brakes in it. -/
theorem stands_or_brakes (moves : Moves p truth inForce) (hs : IsSign sign)
    (h : sign * (inForce k).speed ≤ 0) :
    part sign (truth k).speed = 0 ∧ part sign (truth (k + 1)).speed = 0 ∨
      Brakes p (part sign (truth k).speed) (part sign (truth (k + 1)).speed)
        ((truth (k + 1)).time - (truth k).time) := by
  have follows := moves.speed k sign hs
  by_cases moving : 0 < part sign (truth k).speed
  · exact .inr ⟨by have := moves.time k; grind, part_nonneg _ _, follows.braked h moving⟩
  · have stands : part sign (truth k).speed = 0 :=
      Std.le_antisymm (Std.not_lt.mp moving) (part_nonneg _ _)
    exact .inl ⟨stands, follows.held h stands⟩

/-- The speed stays below a bound on where it was and on each command since. -/
theorem speed_le (moves : Moves p truth inForce) (sane : Sane p) (hs : IsSign sign) (hjk : j ≤ k)
    (start : part sign (truth j).speed ≤ bound)
    (commands : ∀ l, j ≤ l → l < k → 0 < sign * (inForce l).speed →
      sign * (inForce l).speed + p.overspeed ≤ bound) : part sign (truth k).speed ≤ bound := by
  induction k, hjk using tick_induction with
  | start => exact start
  | step k hjk ih =>
    have before := ih fun l h1 h2 => commands l h1 (by omega)
    by_cases driven : 0 < sign * (inForce k).speed
    · have := (moves.speed k sign hs).driven driven
      have := commands k hjk (by omega) driven
      clear ih commands
      grind [max]
    · rcases moves.stands_or_brakes hs (Std.not_lt.mp driven) with stands | brakes
      · rwa [stands.2, ← stands.1]
      · exact Std.le_trans (brakes.slower sane) before

/-- An earlier speed was no higher than the hardest braking explains. -/
theorem earlier_speed_le (moves : Moves p truth inForce) (hs : IsSign sign) (hjk : j ≤ k) :
    part sign (truth j).speed ≤
      part sign (truth k).speed + p.hardestBraking * ((truth k).time - (truth j).time) := by
  induction k, hjk using tick_induction with
  | start => grind
  | step k _ ih =>
    have := (moves.speed k sign hs).gradual
    grind

theorem odometer_mono (moves : Moves p truth inForce) (hjk : j ≤ k) :
    odometer truth sign j ≤ odometer truth sign k := by
  induction k, hjk using tick_induction with
  | start => exact Std.le_refl _
  | step k _ ih =>
    have := mul_le_mul_left (moves.time k)
      (add_nonneg (part_nonneg sign (truth k).speed) (part_nonneg sign (truth (k + 1)).speed))
    rw [odometer]
    grind

theorem odometer_le (moves : Moves p truth inForce) (hjk : j ≤ k) {span : α} (h0 : 0 ≤ bound)
    (short : (truth k).time ≤ (truth j).time + span)
    (slow : ∀ l, j ≤ l → l ≤ k → part sign (truth l).speed ≤ bound) :
    odometer truth sign k - odometer truth sign j ≤ bound * span := by
  induction k, hjk using tick_induction generalizing span with
  | start =>
    have := mul_nonneg h0 (b := span) (by grind)
    grind
  | step k hjk ih =>
    have before := ih (span := (truth k).time - (truth j).time) (by grind)
      fun l h1 h2 => slow l h1 (by omega)
    have gap : 0 ≤ (truth (k + 1)).time - (truth k).time := by have := moves.time k; grind
    have := mul_le_mul_left (slow k hjk (by omega)) gap
    have := mul_le_mul_left (slow (k + 1) (by omega) (by omega)) gap
    have := mul_le_mul_left short h0
    clear ih slow
    rw [odometer]
    grind

end Moves

/-- A vehicle within the contract, from the scan of a control step to the arrival of its command. -/
structure Stepping (p : Params α) (truth : Nat → Truth α) (inForce : Nat → Command α) (t : Timing)
    (m : Motion α) : Prop where
  sane : Sane p
  moves : Moves p truth inForce
  arrives : Arrives p truth t
  measures : Measures p truth t m

namespace Stepping

theorem until_arrival (h : Stepping p truth inForce t m) (hs : IsSign sign)
    (hm : sign * m.speed ≤ measured) (read : t.read ≤ k) (early : k ≤ t.arrived) :
    part sign (truth k).speed ≤ startSpeed p measured := by
  have := h.arrives.surge k sign hs read early
  have := abs_le.mp h.measures.speed
  have : part sign (truth t.read).speed ≤ max 0 (measured + p.speedError) := by
    rcases hs with rfl | rfl <;> grind [part, max]
  simp only [startSpeed, zero_eq]
  grind

theorem until_reading (h : Stepping p truth inForce t m) (hs : IsSign sign)
    (hm : sign * m.speed ≤ measured) (scanned : t.scanned ≤ k) (early : k ≤ t.read) :
    part sign (truth k).speed ≤ startSpeed p measured + p.hardestBraking * m.scanAge := by
  have := h.until_arrival hs hm (Nat.le_refl _) h.arrives.order
  have := h.moves.earlier_speed_le hs early
  have := mul_le_mul_left (a := (truth t.read).time - (truth k).time) (b := m.scanAge)
    (by have := h.moves.time_le scanned; have := h.measures.scanAge; grind) h.sane.hardestBraking
  grind

/-- From the reading on, the speed stays below a bound on its start and on each command. -/
theorem speed_le (h : Stepping p truth inForce t m) (hs : IsSign sign)
    (hm : sign * m.speed ≤ measured) (start : startSpeed p measured ≤ bound) (read : t.read ≤ k)
    (commands : ∀ l, t.arrived ≤ l → l < k → 0 < sign * (inForce l).speed →
      sign * (inForce l).speed + p.overspeed ≤ bound) : part sign (truth k).speed ≤ bound := by
  by_cases early : k ≤ t.arrived
  · exact Std.le_trans (h.until_arrival hs hm read early) start
  · exact h.moves.speed_le h.sane hs (by omega)
      (Std.le_trans (h.until_arrival hs hm h.arrives.order (Nat.le_refl _)) start) commands

variable (h : Stepping p truth inForce t m) (stops : OneStepThenStop p truth inForce t c last)
  (hs : IsSign sign)
include h stops

include hs in
theorem speed_le_peak (hm : sign * m.speed ≤ measured) (hc : sign * c.speed ≤ commanded)
    (read : t.read ≤ k) (hk : k ≤ last) :
    part sign (truth k).speed ≤ peakSpeed p measured commanded := by
  refine h.speed_le hs hm startSpeed_le_peakSpeed read fun l arrived hl driven => ?_
  rcases (stops l arrived (by omega)).2 with same | ⟨same, _⟩ <;> rw [same] at driven ⊢
  · grind
  · rw [peakSpeed, zero_eq, if_pos (Std.lt_of_lt_of_le driven hc)]
    exact le_max (.inr (by grind))

/-- Each tick ends within the reaction time, or has no command that drives in the direction. -/
theorem early_or_braked (hc : sign * c.speed ≤ commanded) (hk : k < last) :
    (truth (k + 1)).time ≤ (truth t.read).time + reactionTime p commanded ∨
      sign * (inForce k).speed ≤ 0 := by
  by_cases early : k < t.arrived
  · have := h.moves.time_le (j := k + 1) early
    have := h.arrives.delay
    have := delay_le_reactionTime (commanded := commanded) h.sane
    grind
  rcases (stops k (by omega) hk).2 with same | ⟨same, soon⟩ <;> rw [same]
  · grind
  refine Classical.or_iff_not_imp_right.mpr fun driven => ?_
  rwa [reactionTime, zero_eq, if_pos (Std.lt_of_lt_of_le (Std.not_le.mp driven) hc),
    ← Lean.Grind.Semiring.add_assoc]

include hs

/-- The distance since the reading, and the braking distance that is left, stay bounded. -/
theorem distance_le (read : t.read ≤ k) (hk : k ≤ last) :
    let peak := peakSpeed p (sign * m.speed) (sign * c.speed)
    odometer truth sign k - odometer truth sign t.read +
        brakingDistance p (part sign (truth k).speed) ≤
      peak * reactionTime p (sign * c.speed) + brakingDistance p peak := by
  intro peak
  have slow {l : Nat} : t.read ≤ l → l ≤ last → part sign (truth l).speed ≤ peak :=
    h.speed_le_peak stops hs (Std.le_refl _) (Std.le_refl _)
  have early {l : Nat} (read : t.read ≤ l) (hl : l ≤ last)
      (soon : (truth l).time ≤ (truth t.read).time + reactionTime p (sign * c.speed)) :=
    Lean.Grind.OrderedAdd.add_le_add
      (h.moves.odometer_le read (peakSpeed_nonneg h.sane) soon fun _ h1 h2 => slow h1 (by omega))
      (brakingDistance_le h.sane (part_nonneg _ _) (slow read hl))
  induction k, read using tick_induction with
  | start =>
    exact early (Nat.le_refl _) hk <| by
      have := Std.le_trans h.sane.delay (delay_le_reactionTime (commanded := sign * c.speed) h.sane)
      clear early slow
      grind
  | step k read ih =>
    rcases h.early_or_braked stops (Std.le_refl (sign * c.speed)) hk with soon | braked
    · exact early (by omega) hk soon
    refine Std.le_trans ?_ (ih (by omega))
    clear ih early slow
    rw [odometer]
    rcases h.moves.stands_or_brakes hs braked with stands | brakes
    · rw [stands.1, stands.2]
      grind
    · have := brakes.distance h.sane
      grind

/-- From the scan on, the vehicle drives no further in a direction than `travel`. -/
theorem travel_le (scanned : t.scanned ≤ j) (hk : k ≤ last) :
    odometer truth sign k - odometer truth sign j ≤
      exactTravel p (sign * m.speed) (sign * c.speed) m.scanAge := by
  have age := h.measures.scanAge_nonneg h.moves
  have past := h.moves.odometer_le h.measures.scanOrder
    (add_nonneg (startSpeed_nonneg h.sane) (mul_nonneg h.sane.hardestBraking age))
    h.measures.scanAge fun _ => h.until_reading hs (Std.le_refl _)
  have := h.moves.odometer_mono (sign := sign) scanned
  unfold exactTravel
  by_cases read : t.read ≤ k
  · have := h.distance_le stops hs read hk
    have := brakingDistance_nonneg h.sane (part_nonneg sign (truth k).speed)
    grind
  · have := h.moves.odometer_mono (sign := sign) (Nat.le_of_not_le read)
    have := stopping_nonneg (measured := sign * m.speed) (commanded := sign * c.speed) h.sane
    grind

/-- While the vehicle is above the creep, the time and the braking time left stay bounded. -/
theorem time_le (hm : sign * m.speed ≤ measured) (hc : sign * c.speed ≤ commanded)
    (read : t.read ≤ k) (hk : k ≤ last) (fast : p.creepSpeed < part sign (truth k).speed) :
    (truth k).time + brakingTime p (part sign (truth k).speed) ≤
      (truth t.read).time + reactionTime p commanded +
        brakingTime p (peakSpeed p measured commanded) := by
  have left := brakingTime_le h.sane (Std.le_of_lt fast) (h.speed_le_peak stops hs hm hc read hk)
  induction k, read using tick_induction with
  | start =>
    have := Std.le_trans h.sane.delay (delay_le_reactionTime (commanded := commanded) h.sane)
    grind
  | step k read ih =>
    rcases h.early_or_braked stops hc hk with soon | braked
    · exact Lean.Grind.OrderedAdd.add_le_add soon left
    rcases h.moves.stands_or_brakes hs braked with stands | brakes
    · exact absurd (stands.2 ▸ fast) (Std.not_lt.mpr h.sane.creepSpeed)
    have before := Std.lt_of_lt_of_le fast (brakes.slower h.sane)
    have := ih (by omega) before (brakingTime_le h.sane (Std.le_of_lt before)
      (h.speed_le_peak stops hs hm hc read (by omega)))
    have := brakes.time h.sane (Std.le_of_lt fast)
    clear ih
    grind

end Stepping
end Fieldproof.Guard
