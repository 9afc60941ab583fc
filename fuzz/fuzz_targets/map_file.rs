//! Whatever reads as a map has fields with an area and names of their own, and nothing panics.
#![no_main]

use std::collections::BTreeSet;

use fieldproof::map::import::read_bytes;

// The fuzzer's hook would abort at a panic of the Parquet decoders, which the import turns into a
// message. A panic that escapes is still a crash.
libfuzzer_sys::fuzz_target!(init: drop(std::panic::take_hook()), |bytes: &[u8]| {
    // A bare `.shp` is known by its name alone.
    let surveys = ["map", "map.shp"].into_iter().flat_map(|name| read_bytes(name, bytes));
    for survey in surveys {
        let mut names = BTreeSet::new();
        for field in &survey.fields {
            assert!(names.insert(field.name.to_lowercase()));
            assert!(!field.name.is_empty() && !field.name.contains(char::is_control));
            let ring = field.boundary.exterior();
            assert!(ring.0.len() > 3 && ring.coords().all(|at| at.x.hypot(at.y).is_finite()));
        }
    }
});
