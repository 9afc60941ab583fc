//! Any text is read or refused without a panic, and a small instance has a tour within its bound.
#![no_main]

use fieldproof::route::{gtsp, tour::Search};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Some(instance) = gtsp::read(bytes).ok().filter(|read| read.sets().len() <= 10) {
        let found = instance.solve(&Search { effort: 0.001, ..Search::default() }).unwrap();
        assert!(found.lower_bound <= found.cost);
        assert_eq!(found.tour.len(), instance.sets().len());
    }
});
