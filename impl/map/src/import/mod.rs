//! Reads the boundary files that farms have.
