//! Lean allocates each item of a list with `malloc`, which this replaces for the whole process.

#[cfg(target_os = "linux")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;
