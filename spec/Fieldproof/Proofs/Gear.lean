import Fieldproof.Proofs.Gear.Run

/-! # Theorems about the gear logic -/
namespace Fieldproof.Gear
open scoped Double.ByRank

variable (p : Params Float) (s : State) (speed measuredSpeed : Float)

/-- The speed that is sent is the requested one, bit for bit, or 0. -/
theorem gear_only_stops :
    (step p s speed measuredSpeed).speed = speed ∨ (step p s speed measuredSpeed).speed = zero := by
  grind [step]

/-- The speed that is sent never goes against the gear, and is never NaN, whatever is requested and
measured. -/
theorem gear_never_against :
    Suits (step p s speed measuredSpeed).state.gear (step p s speed measuredSpeed).speed := by
  unfold step
  repeat' split
  all_goals first | exact suits_zero _ | exact suits_iff.mpr ‹_›

/-- A gear command is sent only while the measured speed is below that of a standstill, which a NaN
is not, and it comes with a speed of 0. The gear changes with such a command and in no other way. -/
theorem gear_no_shift_in_motion :
    let o := step p s speed measuredSpeed
    o.command = none ∧ o.state.gear = s.gear ∨
      o.command = some o.state.gear ∧ o.state.gear = opposite s.gear ∧
        abs measuredSpeed < p.standstillSpeed ∧ o.speed = zero := by
  simp only [step]
  repeat' split
  all_goals simp_all

/-- A request inside the band, on either side of 0, sends no gear command. Nor does a NaN. -/
theorem gear_band_keeps (inside : abs speed ≤ p.band ∨ isNaN speed = true) :
    (step p s speed measuredSpeed).command = none := by
  have : ¬along s.gear speed < -p.band := by cases s.gear <;> grind [along]
  simp only [step, this]
  repeat' split
  all_goals first | rfl | contradiction

/-- After a gear command the speed stays 0 and no other command is sent until the hold is over,
however the request jumps. With the defaults two gear commands are at least 1.1 s apart. -/
theorem gear_no_dither (run : Run Float) (n later : Nat) (sent : (run.output p n).command ≠ none)
    (within : n < later ∧ later < n + p.holdSteps) :
    (run.output p later).command = none ∧ (run.output p later).speed = zero := by
  have hold := run.hold_after_command sent (later - n - 1) (by omega)
  rw [show n + (later - n - 1) + 1 = later by omega] at hold
  rw [Run.output, step, if_pos (by omega)]
  exact ⟨rfl, rfl⟩

/-- With accepted parameters, suppose that each request asks for one gear, and that the vehicle
stands on some step `stop`, once a hold that was under way is over. From one hold after that step
on, the vehicle is in that gear and gets each requested speed. -/
theorem gear_liveness (hp : WellFormed p) (run : Run Float) (gear : Direction) (stop n : Nat)
    (asks : ∀ i, AsksFor p gear (run.speed i)) (late : run.start.hold ≤ stop)
    (stands : abs (run.measuredSpeed stop) < p.standstillSpeed)
    (after : stop < n ∧ stop + p.holdSteps ≤ n) :
    (run.output p n).state.gear = gear ∧ (run.output p n).speed = run.speed n := by
  obtain ⟨right, over⟩ := (run.on_its_way hp asks late stands n).resolve_right (by omega)
  rw [Run.output, step, if_neg (by omega), right, if_pos (suits_iff.mp ((asks n).suits hp).1)]
  exact ⟨right, rfl⟩

end Fieldproof.Gear
