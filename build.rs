//! Records the compiler's version, which results store beside their times.

use std::{env, process::Command};

fn main() {
    let output =
        env::var_os("RUSTC").and_then(|rustc| Command::new(rustc).arg("--version").output().ok());
    let version = output.and_then(|output| String::from_utf8(output.stdout).ok());
    println!(
        "cargo::rustc-env=SUDOKU_BENCH_COMPILER={}",
        version.as_deref().unwrap_or("unknown").trim()
    );
    println!("cargo::rerun-if-changed=build.rs");
}
