# shellcheck shell=bash
# What the scripts of this folder share. Tools go below target/, and nowhere else.

tools=$PWD/target/tools
export PATH=$tools/python/bin:$tools/bin:$PATH

step() { printf '\n== %s (%d s)\n' "$1" "$SECONDS"; }

fieldproof() { cargo run --quiet --release --locked -- "$@"; }

# Ends a job of ci/full as neither passed nor failed.
skipped=77
skip() { echo "skipped: $1" && exit "$skipped"; }

# Lists the tests that `cargo test` would run with some arguments, `--` among them. It fails if there is none.
matching_tests() {
    cargo test --quiet --locked "$@" --list | grep ': test$' || {
        echo "error: no test matches: cargo test $*" >&2
        return 1
    }
}

# Runs those tests. Give one filter at a time, or one that matches nothing would go unseen.
rust_tests() { matching_tests "$@" >/dev/null && cargo test --locked "$@"; }

# Installs packages of conda-forge into a folder.
conda_forge() {
    local prefix=$1 conda
    shift
    conda=$(command -v micromamba || command -v mamba || command -v conda) || {
        echo "error: install $*, or micromamba to fetch that" >&2
        return 1
    }
    rm -rf "$prefix"
    "$conda" create --yes --quiet --override-channels --channel conda-forge --prefix "$prefix" "$@"
}

python_tools() {
    [ "$(cat "$tools/python/installed" 2>/dev/null)" != "$*" ] || return 0
    rm -rf "$tools/python"
    { python3 -c 'import tomllib' && python3 -m venv "$tools/python"; } 2>/dev/null ||
        conda_forge "$tools/python" 'python>=3.11' pip
    "$tools/python/bin/python3" -m pip install --quiet --disable-pip-version-check "$@" &&
        echo "$*" >"$tools/python/installed"
}

# Makes a new folder with the Python package, from a folder of builds. It is a copy, since a module
# among the sources would get into the next wheel.
python_package() {
    local module=$1/lib_fieldproof.so
    [ "$(uname)" != Darwin ] || module=$1/lib_fieldproof.dylib
    rm -rf "$2"
    mkdir "$2"
    cp -r impl/python/fieldproof "$2"
    cp "$module" "$2/fieldproof/_fieldproof.abi3.so"
}

# Installs `cargo NAME` at a version, unless there is one.
cargo_tool() {
    command -v "cargo-$1" >/dev/null || cargo install --quiet --locked --debug --root "$tools" "cargo-$1@$2"
}

oldest_rust() { sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml; }

oldest_cargo() { PATH=$tools/rust-$(oldest_rust)/bin:$PATH cargo "$@" --target-dir target/oldest; }

# Makes sure of some tools. It installs those that it can, and fails for any other that is missing.
need() {
    local tool
    for tool; do
        case $tool in
        rust-linters) { cargo clippy --version && cargo fmt --version; } >/dev/null || rustup component add clippy rustfmt ;;
        oldest-rust)
            [ -d "$tools/rust-$(oldest_rust)/lib/rustlib/src" ] ||
                conda_forge "$tools/rust-$(oldest_rust)" {rust,rust-src}"=$(oldest_rust)"
            ;;
        python)
            python_tools ruff==0.14.0 mypy==1.18.2 playwright==1.55.0 mcap==1.6.0 protobuf==7.37.1 \
                types-protobuf==7.37.0.20261227 foxglove-schemas-protobuf==0.4.0 \
                gymnasium==1.4.0 numpy==2.4.6 pyproj==3.7.2 pytest==9.2.0
            ;;
        # PyPI's PyTorch for Linux would bring gigabytes of CUDA.
        torch) [ -d "$tools/torch" ] || conda_forge "$tools/torch" python=3.11 pip pytorch-cpu ;;
        actionlint | shellcheck | cargo-deny | cargo-machete)
            export PATH=$tools/$tool/bin:$PATH
            command -v "$tool" >/dev/null || conda_forge "$tools/$tool" "$tool"
            ;;
        cargo-bundle-licenses) cargo_tool bundle-licenses 5.0.0 ;;
        cargo-fuzz) cargo_tool fuzz 0.13.2 ;;
        cargo-mutants) cargo_tool mutants 27.1.0 ;;
        cbindgen)
            [ "$(cbindgen --version 2>/dev/null)" = "cbindgen 0.29.4" ] ||
                cargo install --quiet --locked --debug --root "$tools" cbindgen@0.29.4
            ;;
        browser) { command -v chromium || command -v chromium-browser || command -v google-chrome; } >/dev/null ;;
        *) command -v "$tool" >/dev/null ;;
        esac || {
            echo "error: $tool is needed, and is missing" >&2
            return 1
        }
    done
    hash -r
}
