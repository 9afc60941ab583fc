//! Another project goes through the harness, the gate and the audit: the till of a shop.

mod functions;
#[path = "till/src/till.rs"]
mod till;

use std::path::Path;

use fieldproof_cases::shape::Shape;
use fieldproof_cases::{Function, Registry};
use fieldproof_gate::audit::Audit;
use fieldproof_gate::gate::{Gate, verify};
use fieldproof_gate::manifest::{Mirrors, Wording};
use fieldproof_gate::statements::Statements;
use fieldproof_gate::{Manifest, Project, export};
use fieldproof_harness::Oracle;
use functions::{Capped, Local, unary};
use lean_export::{Files, Package, Settings};

fn sources(folder: &str) -> Files {
    Files::read(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/shop").join(folder)).unwrap()
}

/// A checkout of the shop, without goldens. It pins the Lean that this repository does.
fn checkout() -> tempfile::TempDir {
    let (root, mut files) = (tempfile::tempdir().unwrap(), sources(""));
    let pin = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../spec/lean-toolchain");
    files.0.insert("spec/lean-toolchain".into(), std::fs::read(pin).unwrap());
    fieldproof_files::replace(files.0.iter().map(|(path, it)| (root.path().join(path), &it[..])))
        .unwrap();
    root
}

fn project<'r>(registry: &'r Registry, root: &Path) -> Project<'r> {
    let (name, library) = ("shop".into(), "Shop".into());
    let manifest = Manifest {
        registry,
        spec: Package { name, library, entry_points: sources("lean"), ..Package::default() },
        golden: &[],
        marks: &["spec/Shop"],
        mirrors: Mirrors { folder: "till", compiled: sources("till"), without_model: &[] },
        wording: Wording { product: "till", ..Wording::default() },
    };
    Project::find(manifest, root).unwrap()
}

/// The usual toolchain, with a cache of its own so that this repository's build stays in place.
fn settings(project: &Project) -> Settings {
    let usual = Settings::from_env().unwrap();
    let toolchain = Some(project.lean(&usual).unwrap().root().to_owned());
    Settings { toolchain, cache: Path::new(env!("CARGO_TARGET_TMPDIR")).join("shop"), ..usual }
}

fn failed(gate: &Gate) -> Vec<&str> {
    gate.steps.iter().filter(|step| !step.ok).map(|step| &*step.name).collect()
}

#[test]
fn another_project_is_exported_verified_and_audited_and_its_mistake_is_found() {
    // These names live on this stack, as those of a file would.
    let text = String::from("with_tax Till.withTax price value");
    let words: Vec<&str> = text.split(' ').collect();
    let fields = [[(words[2], Shape::Double)], [(words[3], Shape::Double)]];
    let registry = |with_tax| Registry {
        functions: vec![Function::of::<Capped>(), unary(words[0], &words[1..2], &fields, with_tax)],
    };
    let (right, wrong) = (registry(till::with_tax), registry(|price| price + price * 0.2));
    let root = checkout();

    let new = project(&right, root.path());
    let settings = settings(&new);
    let gate = verify(&new, &settings, false, |_| ());
    assert_eq!(failed(&gate), ["statements", "goldens", "replay"], "{:#?}", gate.steps);

    let oracle = Oracle(new.lean(&settings).unwrap().model().unwrap());
    let mut files = export::goldens(&new, oracle).unwrap();
    let statements = Statements::of(&gate.inventory.unwrap(), new.spec());
    files.push(export::statements(&new, &statements).unwrap().0);
    export::write(&files, &root.path().join("golden")).unwrap();

    let exported = project(&right, root.path());
    let audit = Audit::new(&exported, verify(&exported, &settings, false, |_| ()));
    assert!(audit.ok, "{:#?}", audit.gate.steps);
    let [theorem] = &audit.theorems[..] else { panic!("there is one theorem") };
    assert_eq!(theorem.name, "capped_is_either");
    assert_eq!([&theorem.rust[..], &theorem.goldens], [["till::capped"], ["golden/capped.jsonl"]]);
    let page = audit.html().to_lowercase();
    assert!(page.contains("what a customer pays.") && page.contains("the till runs a"));
    for word in ["shield", "guard", "vehicle", "farm", "impl/checked", "fieldproof."] {
        assert!(!page.contains(word), "the page says `{word}`");
    }

    let gate = verify(&project(&wrong, root.path()), &settings, false, |_| ());
    assert_eq!(failed(&gate), ["replay", "campaign"]);
    assert!(gate.steps[9].detail.starts_with("with_tax: rounding in value"), "{:#?}", gate.steps);
}
