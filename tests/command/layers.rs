//! Each crate uses only those that the table of the architecture page allows it.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;

use crate::common::{Folder, ROOT, Ran};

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
        if may_use.is_empty() {
            continue;
        }
        let names = match may_use {
            "All above" => allowed.keys().cloned().collect(),
            names => names.split(", ").map(String::from).collect(),
        };
        allowed.insert(short_name(folder.trim_matches('`').as_ref()), names);
    }
    allowed
}

/// Each of our crates that a workspace's crates link, as the user and the used.
fn uses(manifest: &Path) -> Vec<[String; 2]> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["metadata", "--no-deps", "--format-version=1", "--manifest-path"]).arg(manifest);
    let metadata = Ran::of(&mut cargo, "").exits(0).json();
    let mut uses = Vec::new();
    for package in metadata["packages"].as_array().unwrap() {
        let folder = Path::new(package["manifest_path"].as_str().unwrap()).parent().unwrap();
        let dependencies = package["dependencies"].as_array().unwrap().iter();
        let linked = dependencies.filter(|dependency| dependency["kind"] != "dev");
        let ours = linked.filter_map(|dependency| dependency["path"].as_str());
        uses.extend(ours.map(|used| [short_name(folder), short_name(used.as_ref())]));
    }
    uses
}

fn forbidden(uses: Vec<[String; 2]>) -> Vec<[String; 2]> {
    let allowed = allowed();
    let may = |[user, used]: &[String; 2]| allowed.get(user).is_some_and(|it| it.contains(used));
    uses.into_iter().filter(|it| !may(it)).collect()
}

#[test]
fn each_crate_uses_only_the_crates_that_the_table_allows() {
    let uses = ["Cargo.toml", "fuzz/Cargo.toml"].map(|it| uses(&Path::new(ROOT).join(it))).concat();
    assert!(uses.len() > 100, "only {} uses were seen", uses.len());
    assert_eq!(forbidden(uses), [[""; 2]; 0]);
}

#[test]
fn a_planted_import_of_the_simulator_in_the_onboard_crate_is_found() {
    let folder = Folder::empty();
    let manifest = format!(
        "[workspace]\n[package]\nname = 'fieldproof-onboard'\n[lib]\npath = 'lib.rs'\n[dependencies]\n\
         fieldproof-map.path = '{ROOT}/impl/map'\nfieldproof-sim.path = '{ROOT}/impl/sim'\n"
    );
    std::fs::create_dir(folder.path("onboard")).unwrap();
    std::fs::write(folder.path("onboard/Cargo.toml"), manifest).unwrap();
    assert_eq!(forbidden(uses(&folder.path("onboard/Cargo.toml"))), [["onboard", "sim"]]);
}

#[test]
fn the_page_gives_the_size_of_the_onboard_crate_within_five_percent() {
    let (_, stated) = PAGE.split_once("`impl/onboard/src` has ").unwrap();
    let stated: f64 = stated.split(' ').next().unwrap().replace(',', "").parse().unwrap();
    let sources = fieldproof::lean::Files::read(&Path::new(ROOT).join("impl/onboard/src")).unwrap();
    let lines = sources.0.values().flatten().filter(|&&byte| byte == b'\n').count() as f64;
    assert!((stated / lines - 1.0).abs() < 0.05, "it has {lines} lines");
}
