//! Each crate uses only those that the table of the architecture page allows it.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;

use serde_json::Value;

use crate::common::{ROOT, Ran};

const PAGE: &str = include_str!("../../docs/architecture.md");

/// The last part of a crate's folder, which is what the page calls it.
fn short_name(folder: &Path) -> String {
    let name = if folder == Path::new(ROOT) { "fieldproof".as_ref() } else { folder };
    name.file_name().unwrap().to_str().unwrap().into()
}

/// The column "May use", for each folder of the table.
fn allowed() -> BTreeMap<String, Vec<String>> {
    let mut allowed = BTreeMap::<String, Vec<String>>::new();
    for row in PAGE.lines().skip_while(|line| !line.ends_with("| May use |")).skip(2) {
        let [_, folder, _, may_use, _] = row.split('|').map(str::trim).collect::<Vec<_>>()[..]
        else {
            break;
        };
        let names = match may_use {
            "All above" => allowed.keys().cloned().collect(),
            names => names.split(", ").map(String::from).collect(),
        };
        allowed.insert(short_name(folder.trim_matches('`').as_ref()), names);
    }
    allowed
}

#[test]
fn each_crate_uses_only_what_it_may() {
    let (allowed, mut uses) = (allowed(), 0);
    for workspace in ["Cargo.toml", "fuzz/Cargo.toml"] {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(["metadata", "--no-deps", "--format-version=1", "--manifest-path", workspace]);
        let metadata = Ran::of(cargo.current_dir(ROOT), "").exits(0).json();
        let path = |value: &Value| value.as_str().map(|path| Path::new(path).to_owned());
        for package in metadata["packages"].as_array().unwrap() {
            let user = short_name(path(&package["manifest_path"]).unwrap().parent().unwrap());
            let may_use = allowed.get(&user).unwrap_or_else(|| panic!("{user} has no row"));
            let dependencies = package["dependencies"].as_array().unwrap().iter();
            let linked = dependencies.filter(|dependency| dependency["kind"] != "dev");
            for ours in linked.filter_map(|dependency| path(&dependency["path"])) {
                assert!(may_use.contains(&short_name(&ours)), "{user} may not use {ours:?}");
                uses += 1;
            }
        }
    }
    assert!(uses > 20, "only {uses} uses were seen");
}
