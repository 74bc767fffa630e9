//! The genetic algorithms side by side.

fn main() {}
