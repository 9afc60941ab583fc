//! Instances in the format of GTSPLIB.
