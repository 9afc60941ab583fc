# shellcheck shell=bash
# The jobs of ci/full, in their order: job NAME TOOLS COMMAND PURPOSE. `need` in ci/tools.sh knows the tools.
# Each is meant to take less than 15 minutes on two cores, with the builds that the jobs before it leave.

job test-lints "rust-linters python" lints "Formats and lints"
job test-gate "cc" gate "The deep gate, and a million cases for each function"
job test-build "cc" "cargo test --locked --workspace --no-run" "The build of the tests"
job test-rust "cc" "cargo test --locked --workspace" "The tests in Rust"
job test-data "cc" "data_tests with_test_data --skip slow_with_test_data" "The tests on FIELDPROOF_TEST_DATA"
job test-fronts "cc c++ python" fronts "C, Python, the manual, logs in Python, and these scripts"

job scripts "actionlint shellcheck" scripts "The workflows and the shell scripts"
job dependencies "cargo-deny cargo-machete oldest-rust" ci/dependencies "Licences, unused crates, the oldest Rust"
job bare-metal "oldest-rust" bare_metal "The mirrors on bare-metal Arm"
job audit-page "python browser" audit_page "The audit page in a browser"
job c "c++ cbindgen valgrind" "ci/c header --verify; ci/c valgrind" "The C header, and the library under valgrind"
job debug-hunt "cc" "cargo run --quiet --locked -- hunt --no-save | tail -n 40" "A million cases each in a debug build"
job optimised "cc" optimised "Known faults, 10^8 cases in flat memory, and damaged logs"
job slow-sweep "cc" "slow_tests sweep::" "The lidar in more scenes, and on each field"
job slow-zones "cc" "slow_tests zones::" "Random keep-outs, gates and bodies on 500 farms"
job slow-orchards "cc" "slow_tests campaign::" "Two hundred orchards with stray trees, and 1,755 without"
job slow-hook "cc" "slow_tests rebuild::" "Changes of a model and a mirror under the pre-commit hook"
job slow-others "cc" other_slow_tests "Each other slow test"
job slow-data "cc" "data_tests slow_with_test_data" "The slow tests on FIELDPROOF_TEST_DATA"
job scenarios "python" scenarios "Generated scenarios: no contact above the creep, and 95 % finish"
job attacks "python" attacks "100,000 attacks: no hit with the guard, and hits without"

job installed-git "cc" "ci/installed git" "The command, installed from git"
job installed-packages "cc" "ci/installed packages" "The command, built from the crates' packages"
job installed-archive "cc cargo-bundle-licenses" "ci/installed archive" "The release archive"
job wheel-tests "python" "ci/wheel tests" "The wheel in a clean environment, alone and on Ray"
job wheel-training "python torch" "ci/wheel training" "Training, and trained policies in the command"
job fuzz-models "c++ unzip cargo-fuzz" "fuzz --files-with-matches" "Each fuzz target of a model, for 5 s"
job fuzz-parsers "c++ unzip cargo-fuzz" "fuzz --files-without-match" "Each other fuzz target, for 5 s"
job added-function "python" "python3 ci/added_function.py" "The manual's example of a new checked function"
for shard in 1 2; do
    job mistakes-$shard "python" "python3 ci/mistakes.py --shard $shard/2" "The catalogue of mistakes"
done
for shard in 1 2; do
    job mutants-$shard "python cargo-mutants" "python3 ci/mutants.py --shard $shard/2" "Mutants against the goldens"
done

lints() {
    cargo fmt --all --check
    cargo fmt --manifest-path fuzz/Cargo.toml --check
    cargo clippy --locked --workspace --all-targets -- -D warnings
    cargo clippy --locked --package fieldproof-checked -- -D warnings # Alone, so without `std`.
    cargo clippy --locked --package fieldproof-onboard -- -D warnings # Alone, so without `simulation`.
    cargo clippy --locked --manifest-path fuzz/Cargo.toml --target-dir target --no-default-features -- -D warnings
    ruff format --quiet --no-cache --check ci docs examples impl/python
    ruff check --quiet --no-cache ci docs examples impl/python
    mypy --strict --cache-dir target/mypy --exclude '/test_|/tests/' ci docs impl/python
}

gate() {
    fieldproof verify --deep
    fieldproof hunt --no-save | tail -n 40
}

fronts() {
    step "The C library"
    ci/c
    step "The Python package"
    ci/python
    step "The manual, the examples of --help, and these scripts"
    fieldproof --version
    python3 -m pytest --quiet -p no:cacheprovider ci/test_manual.py ci/test_scripts.py
    step "Logs in the Python reader"
    python3 ci/test_logs.py target/release/fieldproof
}

scripts() {
    actionlint
    git grep -l '^#!.*sh$' | xargs shellcheck --external-sources --check-sourced
}

# It builds `core` and `alloc` too, so the target needs no installation.
bare_metal() {
    RUSTC_BOOTSTRAP=1 oldest_cargo build --locked -Zbuild-std=core,alloc \
        --package fieldproof-checked --target thumbv7em-none-eabihf
}

audit_page() {
    fieldproof audit --html target/audit.html
    python3 ci/audit_page.py target/audit.html
}

optimised() {
    rust_tests --release --test command -- faults::
    rust_tests --release --test command -- memory_does_not_grow
    rust_tests --release --test command -- --ignored each_changed_byte
}

# A slow test is an ignored one. Other jobs run those that need data or a release build, and
# `write_the_sample` is run by hand.
slow_tests() {
    rust_tests --workspace --tests -- --ignored --skip with_test_data --skip each_changed_byte --skip write_the_sample "$@"
}

other_slow_tests() {
    slow_tests --skip sweep:: --skip zones:: --skip campaign:: --skip rebuild::
}

data_tests() {
    if [ -z "${FIELDPROOF_TEST_DATA:-}" ]; then
        matching_tests --workspace --tests -- --ignored "$@"
        skip "these tests need FIELDPROOF_TEST_DATA"
    fi
    rust_tests --workspace --tests -- --ignored "$@"
}

# Tests a Python expression on the JSON report of a command, which it calls `it`.
reports() {
    fieldproof "${@:2}" --json | python3 -c "import json, sys; it = json.load(sys.stdin); assert $1, it"
}

scenarios() {
    fieldproof traffic --scenarios 1100 --seed 1 --noise --conditions wet --policy hostile
    reports 'it["finished"] >= 0.95 * it["finishable"]' traffic --scenarios 11000
}

attacks() {
    reports 'it["search"]["vehicles"]["drove"] >= 0.9 * it["search"]["vehicles"]["drawn"]' \
        traffic --attacks 100000 --vehicles 1000
    local status=0
    fieldproof traffic --attacks 5000 --unguarded || status=$?
    test "$status" = 1
}

# Runs the targets that compare with a model, or the others, as an option of grep chooses.
fuzz() {
    grep "$1" fieldproof_fuzz::compare fuzz/fuzz_targets/*.rs | sed 's|.*/||; s|\.rs$||' | xargs ci/fuzz 5
}
