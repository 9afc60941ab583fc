/-!
# Rounding to 53 bits

Rounding to nearest, ties to even, as arithmetic on natural numbers. A magnitude is counted in
units of the smallest positive double, and there is no largest one yet.
-/
namespace Fieldproof.Double

/-- The natural number nearest to `n / d`, and the even one on a tie. -/
def nearestEven (n d : Nat) : Nat :=
  if 2 * (n % d) < d then n / d
  else if 2 * (n % d) = d then n / d + n / d % 2
  else n / d + 1

theorem nearestEven_bounds (n d : Nat) :
    n / d ≤ nearestEven n d ∧ nearestEven n d ≤ n / d + 1 := by
  unfold nearestEven
  repeat' split
  all_goals omega

@[simp] theorem nearestEven_one (n : Nat) : nearestEven n 1 = n := by
  simp [nearestEven, Nat.mod_one]

theorem nearestEven_mono {a b : Nat} (d : Nat) (h : a ≤ b) :
    nearestEven a d ≤ nearestEven b d := by
  rcases Nat.lt_or_eq_of_le (Nat.div_le_div_right (c := d) h) with below | same
  · have := nearestEven_bounds a d
    have := nearestEven_bounds b d
    omega
  · have ha := Nat.div_add_mod a d
    have hb := Nat.div_add_mod b d
    unfold nearestEven
    rw [same] at ha ⊢
    repeat' split
    all_goals omega

theorem nearestEven_mul_right (n d : Nat) {c : Nat} (hc : 0 < c) :
    nearestEven (n * c) (d * c) = nearestEven n d := by
  simp only [nearestEven, Nat.mul_mod_mul_right, Nat.mul_div_mul_right _ _ hc, ← Nat.mul_assoc,
    Nat.mul_lt_mul_right hc, Nat.mul_left_inj (Nat.ne_of_gt hc)]

/-- Strict because a tie between 0 and 1 goes to 0. -/
theorem nearestEven_lt_double {n d : Nat} (hn : 0 < n) (hd : 0 < d) :
    nearestEven n d * d < 2 * n := by
  have parts := Nat.div_add_mod' n d
  unfold nearestEven
  rcases Nat.eq_zero_or_pos (n / d) with small | large
  · rw [small] at parts ⊢
    repeat' split
    all_goals omega
  · have := Nat.le_mul_of_pos_left d large
    have : n / d % 2 * d ≤ 1 * d := Nat.mul_le_mul_right d (by omega)
    repeat' split
    all_goals (try simp only [Nat.add_mul]); omega

theorem log2_mul_two_pow {m : Nat} (hm : m ≠ 0) (j : Nat) : (m * 2 ^ j).log2 = m.log2 + j := by
  induction j with
  | zero => simp
  | succ j ih =>
    rw [Nat.pow_succ', Nat.mul_left_comm, Nat.log2_two_mul (by simp [Nat.mul_eq_zero, hm]), ih]
    rfl

theorem log2_mono {a b : Nat} (h : a ≤ b) : a.log2 ≤ b.log2 := by
  by_cases ha : a = 0
  · simp [ha]
  · exact (Nat.le_log2 (by omega)).mpr (Nat.le_trans (Nat.log2_self_le ha) h)

theorem nearestEven_le_of_log2 {n k : Nat} (h : n.log2 ≤ 52 + k) :
    nearestEven n (2 ^ k) ≤ 2 ^ 53 := by
  have : n / 2 ^ k < 2 ^ 53 := by
    rw [Nat.div_lt_iff_lt_mul (Nat.two_pow_pos k), ← Nat.pow_add]
    exact Nat.lt_of_lt_of_le Nat.lt_log2_self (Nat.pow_le_pow_right (by decide) (by omega))
  have := nearestEven_bounds n (2 ^ k)
  omega

theorem le_nearestEven_of_log2 {n k : Nat} (h : 52 + k ≤ n.log2) :
    2 ^ 52 ≤ nearestEven n (2 ^ k) := by
  refine Nat.le_trans ?_ (nearestEven_bounds ..).1
  rw [Nat.le_div_iff_mul_le (Nat.two_pow_pos k), ← Nat.pow_add]
  exact (Nat.le_log2 (by rintro rfl; simp at h)).mp h

/-- A number of one binade is at most the first number of a later one. -/
theorem binade_boundary {i j : Nat} (h : i < j) : 2 ^ 53 * 2 ^ i ≤ 2 ^ 52 * 2 ^ j := by
  rw [← Nat.pow_add, ← Nat.pow_add]
  exact Nat.pow_le_pow_right (by decide) (by omega)

/-- `n / 2 ^ scale`, rounded to a whole number with at most 53 significant bits. -/
def roundMagnitude (scale n : Nat) : Nat :=
  let dropped := Max.max (n.log2 - 52) scale
  nearestEven n (2 ^ dropped) * 2 ^ (dropped - scale)

@[simp] theorem roundMagnitude_zero (scale : Nat) : roundMagnitude scale 0 = 0 := by
  simp [roundMagnitude, nearestEven, Nat.two_pow_pos]

theorem roundMagnitude_mono (scale : Nat) {a b : Nat} (h : a ≤ b) :
    roundMagnitude scale a ≤ roundMagnitude scale b := by
  have := log2_mono h
  simp only [roundMagnitude]
  by_cases same : Max.max (a.log2 - 52) scale = Max.max (b.log2 - 52) scale
  · rw [same]
    exact Nat.mul_le_mul_right _ (nearestEven_mono _ h)
  · exact Nat.le_trans (Nat.mul_le_mul_right _ (nearestEven_le_of_log2 (by omega))) <|
      Nat.le_trans (binade_boundary (by omega))
        (Nat.mul_le_mul_right _ (le_nearestEven_of_log2 (by omega)))

/-- Trailing zeros do not matter: rounding drops them, and `k` bits of `m`. -/
theorem roundMagnitude_mul_two_pow {scale m j k : Nat} (hm : m ≠ 0)
    (hk : k + j = Max.max (m.log2 + j - 52) scale) :
    roundMagnitude scale (m * 2 ^ j) = nearestEven m (2 ^ k) * 2 ^ (k + j - scale) := by
  simp only [roundMagnitude, log2_mul_two_pow hm, ← hk]
  rw [Nat.pow_add, nearestEven_mul_right _ _ (Nat.two_pow_pos j)]

theorem roundMagnitude_lt_double (scale : Nat) {n : Nat} (hn : 0 < n) :
    roundMagnitude scale n * 2 ^ scale < 2 * n := by
  simp only [roundMagnitude]
  rw [Nat.mul_assoc, ← Nat.pow_add, Nat.sub_add_cancel (by omega)]
  exact nearestEven_lt_double hn (Nat.two_pow_pos _)

end Fieldproof.Double
