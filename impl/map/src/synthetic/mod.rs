//! A synthetic farm, generated from a seed.
