# shellcheck shell=bash
# What the scripts of this folder share. Tools go below target/, and nowhere else.

tools=$PWD/target/tools
export PATH=$tools/python/bin:$tools/bin:$PATH

step() { printf '\n== %s (%d s)\n' "$1" "$SECONDS"; }

fieldproof() { cargo run --quiet --release --locked -- "$@"; }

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

# Installs those of some programs of conda-forge that are missing.
conda_tools() {
    local name
    for name; do
        export PATH=$tools/$name/bin:$PATH
        command -v "$name" >/dev/null || conda_forge "$tools/$name" "$name"
    done
}

python_tools() {
    [ "$(cat "$tools/python/installed" 2>/dev/null)" != "$*" ] || return 0
    rm -rf "$tools/python"
    { python3 -c 'import tomllib' && python3 -m venv "$tools/python"; } 2>/dev/null ||
        conda_forge "$tools/python" 'python>=3.11' pip
    "$tools/python/bin/python3" -m pip install --quiet --disable-pip-version-check "$@"
    echo "$*" >"$tools/python/installed"
    hash -r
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
    cargo "$1" --version >/dev/null 2>&1 || cargo install --quiet --locked --root "$tools" "cargo-$1@$2"
}
