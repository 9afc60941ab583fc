//! The gate refuses, by name, whatever would make a proof worthless.

use std::fs;

use crate::common::Folder;

const AUTOMATON_PROOFS: &str = "spec/Fieldproof/Proofs/Automaton.lean";

#[test]
fn the_gate_refuses_sorry_axioms_and_native_decide() {
    let checkout = Folder::checkout();
    checkout.append(
        AUTOMATON_PROOFS,
        "
theorem with_a_hole : 1 = 2 := sorry
example : 2 = 3 := sorry
axiom wishful : 3 = 4
theorem by_wish : 4 = 3 := wishful.symm
axiom behind_a_type : Nat
noncomputable def typed : Fin (behind_a_type + 1) := 0
theorem by_compiler : 10 * 10 = 100 := by native_decide
theorem by_compiler_too : 11 * 11 = 121 := by decide +native
",
    );
    let ran = checkout.run("verify").exits(1).says(&[
        "`with_a_hole` uses sorry",
        "`wishful` is an axiom",
        "`by_wish` uses the axiom wishful",
        "`typed` uses the axiom behind_a_type",
        "`by_compiler` trusts the compiler, as native_decide does",
        "`by_compiler_too` trusts the compiler",
    ]);
    assert_eq!(ran.out.matches("`sorry` is not allowed").count(), 2);
    // Pinning their statements does not make them theorems.
    checkout.run("export").exits(0);
    let audit = checkout.run("audit --json").exits(1).json();
    let names = |key: &str| {
        audit[key]
            .as_array()
            .unwrap()
            .iter()
            .map(|item| item["name"].as_str().unwrap())
            .collect::<Vec<_>>()
    };
    assert_eq!(names("open"), ["with_a_hole", "by_wish", "by_compiler", "by_compiler_too"]);
    assert!(!names("theorems").contains(&"with_a_hole"));
}

#[test]
fn the_gate_refuses_implemented_by_extern_and_csimp() {
    let checkout = Folder::checkout();
    checkout.append(
        "spec/Fieldproof/Automaton.lean",
        r#"
def quick (n : Nat) : Nat := n + 1
@[implemented_by quick] def swapped (n : Nat) : Nat := n
@[extern "lean_nat_log2"] def foreign (n : Nat) : Nat := n
def slow (n : Nat) : Nat := n + 1
@[csimp] theorem slow_eq_quick : @slow = @quick := rfl
"#,
    );
    checkout.run("verify").exits(1).says(&[
        "`swapped` runs other code, by implemented_by",
        "`foreign` runs other code, by extern",
        "`slow_eq_quick` makes other code run, by csimp",
    ]);
}

#[test]
fn the_gate_refuses_an_unimported_proof_and_a_model_that_imports_a_proof() {
    let checkout = Folder::checkout();
    checkout.write(
        "spec/Fieldproof/Proofs/Shield/Forgotten.lean",
        "theorem forgotten : 1 = 2 := rfl\n",
    );
    checkout.write("spec/Fieldproof/Circular.lean", "import Fieldproof.Proofs.Basic\n");
    checkout.append("spec/Fieldproof.lean", "import Fieldproof.Circular\n");
    checkout.run("verify").exits(1).says(&[
        "spec/Fieldproof/Proofs/Shield/Forgotten.lean: nothing imports this file",
        "spec/Fieldproof/Circular.lean: a model may not import the proof Fieldproof.Proofs.Basic",
    ]);
}

#[test]
fn the_gate_refuses_a_theorem_that_is_removed_or_restated_without_export() {
    let checkout = Folder::checkout();
    let original = checkout.read(AUTOMATON_PROOFS);
    let add = |text: &str| {
        checkout
            .write(AUTOMATON_PROOFS, format!("{original}\nnamespace Fieldproof.Automaton\n{text}"))
    };
    add("def Small (n : Nat) : Prop := n < 3
         /-- <script>alert(1)</script> -/
         theorem small : Small 2 := by simp [Small]
         theorem bound : rank 0 .idle ≤ 2 := by decide
         theorem gone : rank 0 .done = 0 := rfl");
    checkout.run("verify").exits(1).says(&["the theorem Automaton.bound is new"]);
    checkout.run("export").exits(0);
    checkout.write("old.json", checkout.run("audit --json --html audit.html").exits(0).out);
    assert!(checkout.read("audit.html").contains("&lt;script&gt;alert(1)"));

    add("def Small (n : Nat) : Prop := n < 300
         theorem small : Small 2 := by simp [Small]
         theorem bound : rank 0 .idle ≤ 9 := by decide
         theorem fresh : rank 0 .failed = 0 := rfl
         /-- Nobody knows. -/
         def Open.riddle : Prop := ∀ x : Float, x < 1 → x < 2");
    let ran = checkout.run("verify").exits(1).says(&[
        "the theorem Automaton.gone was removed",
        "the statement of Automaton.bound changed",
        "the statement of Automaton.small changed, in a definition that it uses",
        "the definition Automaton.Small changed",
    ]);
    assert_eq!(ran.failed_steps(), ["statements"]);
    checkout.run("export").exits(0);
    checkout.run("audit --since old.json").exits(0).says(&[
        "added: fresh",
        "removed: gone",
        "restated: small, bound",
        "Open: riddle",
    ]);
    fs::remove_file(checkout.path("golden/theorems.toml")).unwrap();
    checkout.run("verify").exits(1).says(&["golden/theorems.toml is missing"]);
}
