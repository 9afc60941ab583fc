//! Inputs that are each finite, and overflow together. They expose a port that tests a sum or a
//! product where the model tests each value.

use fieldproof_cases::Draw;
use fieldproof_cases::wire::Wire;

use crate::tag::Local;

/// Moves about half of the doubles to the end of their range.
pub(super) fn near_overflow(draw: &mut Draw, input: &mut impl Wire<Local>) {
    input.doubles(&mut |double| {
        let huge = draw.magnitude(1023, 1024);
        *double = draw.pick(&[*double, *double, huge, -huge]);
    });
}

/// Adds copies of `input` in which each two doubles have both a sum and a difference that overflow.
pub(super) fn overflows<In: Wire<Local>>(input: &In, mut add: impl FnMut(&str, In)) {
    // Two places differ in some bit of their index, and none has the last bit.
    for bit in 0..=input.clone().count_doubles().next_power_of_two().ilog2() {
        let (mut input, mut index) = (input.clone(), 0);
        input.doubles(&mut |double| {
            *double = if index >> bit & 1 == 0 { f64::MAX } else { f64::MIN };
            index += 1;
        });
        add("finite values whose sum is not", input);
    }
}
