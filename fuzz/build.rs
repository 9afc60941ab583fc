//! libFuzzer needs a C++ library, and the system's may be too old for Lean to load beside it.

use lean_export::{Files, Lean, Package, Settings};

fn main() -> Result<(), lean_export::Error> {
    println!("cargo::rerun-if-changed=../spec/lean-toolchain");
    println!("cargo::rerun-if-env-changed=FIELDPROOF_LEAN");
    println!("cargo::rerun-if-env-changed=FIELDPROOF_CACHE");
    let spec = Package { files: Files::read("../spec".as_ref())?, ..Package::default() };
    let lean = Lean::new(spec, Settings::from_env()?)?;
    println!("cargo::rustc-link-arg=-Wl,-rpath,{}", lean.root().join("lib").display());
    Ok(())
}
