//! Changes that need the program to be built again, made as a developer makes them: under the hook.

use std::os::unix::fs::symlink;
use std::path::Path;

use crate::common::{Folder, Ran};

/// A repository with the hook installed. Its builds are kept from run to run.
fn repository() -> Folder {
    let folder = Folder::empty();
    folder.copy(&[
        "Cargo.toml",
        "Cargo.lock",
        ".gitignore",
        "spec",
        "golden",
        "impl",
        "lean-export",
        "ci/bench",
    ]);
    folder.copy(&["ci/install-hook", "ci/pre-commit", ".cargo-husky/hooks/pre-commit"]);
    folder.copy(&["ci/hook/Cargo.toml", "ci/hook/Cargo.lock", "ci/hook/src"]);
    let builds = Path::new(env!("CARGO_TARGET_TMPDIR")).join("hook");
    std::fs::create_dir_all(&builds)
        .and_then(|()| std::fs::create_dir_all(folder.path("target/hook")))
        .unwrap();
    symlink(builds, folder.path("target/hook/build")).unwrap();
    let settings = "git config user.name A; git config user.email a@example.org; git config commit.gpgsign false";
    folder.shell(&format!("git init -q; {settings}; git add -A; git commit -qm Start")).exits(0);
    folder
}

#[test]
fn a_hook_of_the_developer_is_left_alone() {
    let folder = repository();
    folder.write(".git/hooks/pre-commit", "#!/bin/sh\nmine\n");
    folder.shell("ci/install-hook").exits(0).says(&["ci/pre-commit"]);
    assert_eq!(folder.read(".git/hooks/pre-commit"), "#!/bin/sh\nmine\n");
}

#[test]
#[ignore = "it builds the program several times"]
fn a_change_goes_from_lean_through_the_goldens_to_rust() {
    let folder = repository();
    folder.shell("ci/install-hook").exits(0);
    let commit = |paths: &str| folder.shell(&format!("git add {paths}; git commit -qm Change"));
    let staged_program = |arguments: &str| {
        Ran::of(folder.program("target/hook/build/debug/fieldproof").args(arguments.split(' ')), "")
    };

    // An operator in Rust. The hook judges the staged file, not the mended one in the working tree.
    let mirror = "impl/checked/src/shaping.rs";
    let right = folder.read(mirror);
    folder.edit(mirror, "p.discount * next - potential", "p.discount * next + potential");
    folder.shell("git add impl").exits(0);
    folder.write(mirror, &right);
    let before = folder.shell("git status --porcelain; git stash list").out;
    commit("golden").exits(1).says(&[
        "FAIL  replay",
        "shaping: logic in shaping",
        "FAIL  campaign",
        "check --file -",
    ]);
    assert_eq!(
        (folder.read(mirror), folder.shell("git status --porcelain; git stash list").out),
        (right.clone(), before)
    );

    // A panic, also under the generators, is a finding like any other.
    let shield = "impl/checked/src/shield.rs";
    folder.edit(
        shield,
        "let room = min(room, MAX_ROOM);",
        "assert!(room < 20.0, \"too far\");\nlet room = min(room, MAX_ROOM);",
    );
    commit("impl").exits(1).says(&["shield: crash", "it panicked: too far"]);
    assert!(
        !staged_program("hunt shield --cases 5000 --no-save")
            .exits(1)
            .says(&["shield: crash"])
            .err
            .contains("panicked")
    );
    folder.shell("git checkout -q HEAD -- impl").exits(0);

    // A constant in Lean alone.
    folder.edit("spec/Fieldproof/Reward.lean", "safetyWeight := 0.2", "safetyWeight := 0.25");
    commit("spec").exits(1).says(&[
        "FAIL  goldens",
        "golden/dense_terms.jsonl:",
        "safety_weight: 0.2 -> 0.25",
        "FAIL  campaign",
    ]);
    let all = folder.run("export --check --all").exits(1).out;
    let few = folder
        .run("export")
        .exits(0)
        .says(&["golden/reward_params.jsonl:", "cases changed", "ULPs)", "--all shows them"])
        .out;
    assert!(all.lines().count() > 10 * few.lines().count());
    folder.edit("impl/checked/src/reward.rs", "safety_weight: 0.2", "safety_weight: 0.25");
    folder.append(mirror, "not staged, and not Rust");
    commit("golden impl/checked/src/reward.rs").exits(0).says(&["The gate is green."]);
}
