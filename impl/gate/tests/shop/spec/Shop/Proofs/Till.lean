import Shop.Till

namespace Shop.Till

/-- A customer pays the price or the limit. -/
theorem capped_is_either (price limit : Float) :
    capped price limit = price ∨ capped price limit = limit := by
  unfold capped
  split <;> simp

end Shop.Till
