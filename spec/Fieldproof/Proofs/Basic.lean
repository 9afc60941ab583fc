import Fieldproof.Number

/-! # What the proofs of each model share -/
namespace Fieldproof

/-- Marks a use of a theorem with each hypothesis met, which shows that it is not vacuous. The
audit looks for `theorem name.witness : Witness := .of (name …)`. -/
inductive Witness : Prop
  | of {claim : Prop} (proof : claim)

/-- A guarded computation succeeds exactly when its guard holds and the rest succeeds. -/
@[simp] theorem require_bind_eq_ok {β : Type} {holds : Bool} {reason : String}
    {rest : Unit → Except String β} {result : β} :
    (require holds reason >>= rest) = .ok result ↔ holds = true ∧ rest () = .ok result := by
  cases holds <;> simp [require, bind, Except.bind]

@[simp] theorem require_eq_ok {holds : Bool} {reason : String} :
    require holds reason = .ok () ↔ holds = true := by
  cases holds <;> simp [require]

deriving instance DecidableEq for Except

end Fieldproof
