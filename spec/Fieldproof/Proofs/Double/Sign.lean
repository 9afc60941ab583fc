import Fieldproof.Proofs.Double.Order

/-!
# Signs of doubles

Negation and `abs` act on the rank as they do on integers. A product or a quotient has the sign that
it has in exact arithmetic, however it rounds, and is NaN only in the cases listed here.
-/
namespace Fieldproof.Double
open Float.Model
open Float.Model.UnpackedFloat (Sign roundWithAccuracy)

theorem parts_neg (x : Float) : parts (-x) = (parts x).neg := by
  have h := canonical_parts x
  refine parts_pack (u := (parts x).neg) ?_
  generalize parts x = u at h
  cases u <;> exact h

theorem parts_abs (x : Float) : parts (abs x) = (parts x).abs := by
  have h := canonical_parts x
  refine parts_pack (u := (parts x).abs) ?_
  generalize parts x = u at h
  cases u <;> exact h

theorem rank_neg (x : Float) : isNaN (-x) = isNaN x ∧ rank (-x) = -rank x := by
  simp only [isNaN_eq_parts, rank, parts_neg]
  rcases parts x with (_ | _) | _ | _ | ⟨_ | _, m, e, _⟩ <;>
    first | exact ⟨rfl, rfl⟩ | exact ⟨rfl, (Int.neg_neg _).symm⟩

theorem rank_abs (x : Float) :
    isNaN (abs x) = isNaN x ∧ rank (abs x) = if rank x < 0 then -rank x else rank x := by
  have h := canonical_parts x
  simp only [isNaN_eq_parts]
  rw [rank, rank, parts_abs]
  generalize parts x = u at h
  rcases u with (_ | _) | _ | _ | ⟨_ | _, m, e, _⟩ <;> refine ⟨rfl, ?_⟩ <;> first | rfl | skip
  all_goals grind [Canonical, rankOfParts, UnpackedFloat.abs, Sign.apply]

namespace ByRank
scoped grind_pattern rank_neg => -x
scoped grind_pattern rank_abs => abs x
end ByRank

/-- The parts are those of a number, not of a NaN, and have the sign `s`. -/
private def HasSign (s : Sign) : UnpackedFloat → Prop
  | .notANumber => False
  | .infinity t | .zero t | .finite t .. => t = s

private theorem hasSign_round (s m e accuracy) :
    HasSign s (roundWithAccuracy .binary64 s m e accuracy) := by
  simp only [roundWithAccuracy]
  split <;> rfl

private theorem HasSign.pack {s : Sign} {u : UnpackedFloat} (h : HasSign s u) :
    HasSign s (parts (.ofModel (.pack u))) := by
  cases u with
  | finite t m e hm =>
    simp only [parts, Float.Model.pack, Float.Model.unpack]
    rw [pack_finite]
    split <;> rw [unpack_packComponents] <;> simp only [BitVec.toNat_ofNat] <;> grind [HasSign]
  | _ => rwa [parts_pack (by trivial)]

/-- What the rank shows of a sign. A zero has either. -/
private def SignedRank (s : Sign) (u : UnpackedFloat) : Prop :=
  u.isNaN = false ∧ 0 ≤ s.apply (rankOfParts u)

private theorem HasSign.signedRank {s : Sign} {u : UnpackedFloat} (h : HasSign s u) :
    SignedRank s (parts (.ofModel (.pack u))) := by
  have canonical := canonical_parts (.ofModel (.pack u))
  have h := h.pack
  generalize parts _ = v at h canonical
  cases v <;> cases s <;> simp only [HasSign] at h <;> subst h <;>
    simp [SignedRank, Canonical, UnpackedFloat.isNaN, rankOfParts, Sign.apply, infiniteRank]
      at canonical ⊢ <;> omega

/-- The sign bit. -/
private def signOf : UnpackedFloat → Sign
  | .notANumber => .positive
  | .infinity s | .zero s | .finite s .. => s

private def isZero : UnpackedFloat → Bool
  | .zero _ => true
  | _ => false

/-- How the rank tells the kinds of parts apart. -/
private theorem classify (x : Float) :
    isNaN x = (parts x).isNaN ∧ isFinite x = (parts x).isFinite ∧
      (isZero (parts x) ↔ isNaN x = false ∧ rank x = 0) ∧
      (0 < rank x → signOf (parts x) = .positive) ∧
      (rank x < 0 → signOf (parts x) = .negative) := by
  refine ⟨rfl, rfl, ?_⟩
  have h := canonical_parts x
  rw [rank, isNaN_eq_parts]
  generalize parts x = u at h
  rcases u with (_ | _) | _ | _ | ⟨_ | _, m, e, _⟩ <;>
    simp [Canonical, rankOfParts, Sign.apply, infiniteRank, UnpackedFloat.isNaN, isZero, signOf]
      at h ⊢ <;> omega

private theorem nan_pack : (parts (.ofModel (.pack .notANumber))).isNaN = true := by decide +kernel
private theorem zero_pack (s) : rankOfParts (parts (.ofModel (.pack (.zero s)))) = 0 := by
  rw [parts_pack (by trivial)]; rfl

private theorem mul_parts (u v : UnpackedFloat) :
    let w := parts (.ofModel (.pack (u.mul .binary64 v)))
    if u.isNaN || v.isNaN || isZero u && !v.isFinite || !u.isFinite && isZero v then w.isNaN = true
    else SignedRank (signOf u * signOf v) w ∧ (isZero u || isZero v → rankOfParts w = 0) := by
  cases u <;> cases v <;> simp only [UnpackedFloat.mul, nan_pack, zero_pack] <;>
    simp [UnpackedFloat.isNaN, UnpackedFloat.isFinite, isZero, signOf] <;>
    apply HasSign.signedRank <;> first | exact hasSign_round .. | rfl

private theorem div_parts (u v : UnpackedFloat) :
    let w := parts (.ofModel (.pack (u.div .binary64 v)))
    if u.isNaN || v.isNaN || isZero u && isZero v || !u.isFinite && !v.isFinite then w.isNaN = true
    else SignedRank (signOf u * signOf v) w ∧ (isZero u || !v.isFinite → rankOfParts w = 0) := by
  cases u <;> cases v <;> simp only [UnpackedFloat.div, nan_pack, zero_pack] <;>
    simp [UnpackedFloat.isNaN, UnpackedFloat.isFinite, isZero, signOf] <;>
    apply HasSign.signedRank <;> first | exact hasSign_round .. | rfl

theorem parts_mul (a b : Float) :
    parts (a * b) = parts (.ofModel (.pack ((parts a).mul .binary64 (parts b)))) := rfl

theorem parts_div (a b : Float) :
    parts (a / b) = parts (.ofModel (.pack ((parts a).div .binary64 (parts b)))) := rfl

deriving instance DecidableEq for Sign

private theorem apply_mul (s t : Sign) (n : Int) :
    (s * t).apply n = if s = t then n else -n := by
  cases s <;> cases t <;> rfl

open scoped ByRank
variable {a b : Float}

/-- The sign of `result` is the product of the signs of `a` and `b`. A zero counts as either. -/
def SignRule (a b result : Float) : Prop :=
  (zero ≤ a ∧ zero ≤ b ∨ a ≤ zero ∧ b ≤ zero → zero ≤ result) ∧
    (zero ≤ a ∧ b ≤ zero ∨ a ≤ zero ∧ zero ≤ b → result ≤ zero)

private theorem mul_facts (a b : Float) :
    (isNaN (a * b) ↔
      isNaN a ∨ isNaN b ∨ a == zero ∧ isFinite b = false ∨ isFinite a = false ∧ b == zero) ∧
    (isNaN (a * b) = false → SignRule a b (a * b)) := by
  have h := mul_parts (parts a) (parts b)
  have ha := classify a
  have hb := classify b
  simp only [← parts_mul, SignedRank, apply_mul, ← isNaN_eq_parts, ← rank.eq_1] at h
  simp only [SignRule, le_iff_rank, beq_iff_rank, rank_zero]
  grind

private theorem div_facts (a b : Float) :
    (isNaN (a / b) ↔
      isNaN a ∨ isNaN b ∨ a == zero ∧ b == zero ∨ isFinite a = false ∧ isFinite b = false) ∧
    (isNaN (a / b) = false → (b == zero) = false → SignRule a b (a / b)) := by
  have h := div_parts (parts a) (parts b)
  have ha := classify a
  have hb := classify b
  simp only [← parts_div, SignedRank, apply_mul, ← isNaN_eq_parts, ← rank.eq_1] at h
  simp only [SignRule, le_iff_rank, ← Bool.not_eq_true (b == _), beq_iff_rank, rank_zero]
  grind

theorem isNaN_mul : isNaN (a * b) ↔
    isNaN a ∨ isNaN b ∨ a == zero ∧ isFinite b = false ∨ isFinite a = false ∧ b == zero :=
  (mul_facts a b).1

theorem isNaN_div : isNaN (a / b) ↔
    isNaN a ∨ isNaN b ∨ a == zero ∧ b == zero ∨ isFinite a = false ∧ isFinite b = false :=
  (div_facts a b).1

theorem signRule_mul (h : isNaN (a * b) = false) : SignRule a b (a * b) :=
  (mul_facts a b).2 h

theorem signRule_div (h : isNaN (a / b) = false) (hb : (b == zero) = false) :
    SignRule a b (a / b) :=
  (div_facts a b).2 h hb

theorem mul_nonneg (ha : zero ≤ a) (hb : zero ≤ b) (fa : isFinite a = true)
    (fb : isFinite b = true) : zero ≤ a * b :=
  (signRule_mul (by have := @isNaN_mul a b; grind)).1 (.inl ⟨ha, hb⟩)

theorem div_nonneg (ha : zero ≤ a) (hb : zero < b) (h : isFinite a = true ∨ isFinite b = true) :
    zero ≤ a / b :=
  (signRule_div (by have := @isNaN_div a b; grind) (by grind)).1 (.inl ⟨ha, le_of_lt hb⟩)

end Fieldproof.Double
