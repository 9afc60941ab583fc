name: Cache Lean and cargo
description: Keeps the pinned Lean, what it has built, and cargo's builds between runs
runs:
  using: composite
  steps:
    - uses: actions/cache@v4
      with:
        path: ~/.cache/fieldproof/lean-*
        key: lean-${{ runner.os }}-${{ runner.arch }}-${{ hashFiles('spec/lean-toolchain') }}
    - uses: actions/cache@v4
      with:
        path: ~/.cache/fieldproof/build
        key: proofs-${{ runner.os }}-${{ runner.arch }}-${{ hashFiles('spec/**', 'lean-export/lean/**', 'impl/checks/lean/**') }}
        restore-keys: proofs-${{ runner.os }}-${{ runner.arch }}-
    - uses: Swatinem/rust-cache@v2
