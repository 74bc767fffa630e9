//! Records the compiler's version and the commit, which results store beside their times.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

fn main() {
    let compiler = env::var("RUSTC")
        .ok()
        .and_then(|rustc| output_of(&rustc, &["--version"]));
    println!(
        "cargo::rustc-env=SUDOKU_BENCH_COMPILER={}",
        compiler.as_deref().unwrap_or("unknown")
    );
    if let Some(commit) = packaged_commit().or_else(checked_out_commit) {
        println!("cargo::rustc-env=SUDOKU_BENCH_COMMIT={commit}");
    }
    println!("cargo::rerun-if-changed=build.rs");
}

/// `cargo package` leaves the commit in this file.
fn packaged_commit() -> Option<String> {
    let info = fs::read_to_string(".cargo_vcs_info.json").ok()?;
    info.split('"')
        .skip_while(|&word| word != "sha1")
        .nth(2)
        .map(str::to_owned)
}

fn checked_out_commit() -> Option<String> {
    // Without this, a copy inside another project would record that project's commit.
    if !Path::new(".git").exists() {
        return None;
    }
    // Git adds to this file whenever HEAD moves.
    let log = output_of("git", &["rev-parse", "--git-path", "logs/HEAD"])?;
    if Path::new(&log).exists() {
        println!("cargo::rerun-if-changed={log}");
    }
    output_of("git", &["rev-parse", "HEAD"])
}

fn output_of(program: &str, arguments: &[&str]) -> Option<String> {
    let output = Command::new(program).args(arguments).output().ok()?;
    let text = String::from_utf8(output.stdout).ok()?;
    output.status.success().then(|| text.trim().to_owned())
}
