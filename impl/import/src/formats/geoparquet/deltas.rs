//! The lists of lengths in a delta-encoded page. The crate allocates as many as a list states.

use parquet::basic::Encoding;

/// Whether no list at the start of some values states more than `max` lengths.
pub fn are_bounded(mut values: &[u8], encoding: Encoding, max: u64) -> bool {
    let lists = match encoding {
        Encoding::DELTA_LENGTH_BYTE_ARRAY => 1,
        // Those of the prefixes, then those of the suffixes.
        Encoding::DELTA_BYTE_ARRAY => 2,
        _ => 0,
    };
    (0..lists).all(|_| values.is_empty() || skip_list(&mut values, max).is_some())
}

fn skip_list(bytes: &mut &[u8], max: u64) -> Option<()> {
    let [block_size, miniblocks, count, _first] = [(); 4].map(|()| varint(bytes));
    let miniblock_size = block_size?.checked_div(miniblocks?).filter(|size| *size > 0)?;
    let mut left = count.filter(|count| *count <= max)?.saturating_sub(1);
    while left > 0 {
        let _least_delta = varint(bytes)?;
        for width in bytes.split_off(..usize::try_from(miniblocks?).ok()?)? {
            if left > 0 {
                let size = miniblock_size.checked_mul((*width).into())? / 8;
                bytes.split_off(..usize::try_from(size).ok()?.min(bytes.len()))?;
                left = left.saturating_sub(miniblock_size);
            }
        }
    }
    Some(())
}

fn varint(bytes: &mut &[u8]) -> Option<u64> {
    let last = bytes.iter().take(10).position(|byte| *byte < 0x80)?;
    let digits = bytes.split_off(..=last)?.iter().rev();
    Some(digits.fold(0, |number, digit| number << 7 | u64::from(digit & 0x7f)))
}
