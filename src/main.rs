//! The `reedswitch` binary.
fn main() {}
