//! Whatever reads as parameters is written so that it reads back to the same bits.
#![no_main]

use fieldproof::drive::params::{parse, to_toml};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(params) = parse("", &String::from_utf8_lossy(bytes)) {
        assert_eq!(format!("{:?}", parse("", &to_toml(&params)).unwrap()), format!("{params:?}"));
    }
});
