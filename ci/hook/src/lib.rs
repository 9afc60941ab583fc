//! Compiling this makes cargo-husky install `.cargo-husky/hooks`. See `ci/install-hook`.
