//! Ties the types of `fieldproof-checked` to the traits of `fieldproof-cases`.

use fieldproof_cases::wire::Tag;
use fieldproof_checked::Refusal;

/// The [`Tag`] of this crate's declarations.
pub struct Local;

impl Tag for Local {
    type Refusal = Refusal;

    #[inline]
    fn reason(refusal: Refusal) -> &'static str {
        refusal.reason()
    }
}
