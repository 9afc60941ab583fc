//! Any text reads as an orchard or is refused, and one that passes its check has a vehicle.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(orchard) = fieldproof::orchard::file::parse("", text)
        && orchard.check().is_ok()
    {
        orchard.machine.params().unwrap().check().unwrap();
    }
});
