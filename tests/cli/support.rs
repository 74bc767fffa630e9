//! What the command tests share.

use assert_cmd::Command;

/// What a finished command left behind.
pub struct Ran {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

/// Runs `sudoku-bench` with these arguments and this standard input.
pub fn bench(arguments: &[&str], stdin: impl Into<Vec<u8>>) -> Ran {
    let mut command = Command::new(env!("CARGO_BIN_EXE_sudoku-bench"));
    let output = command.args(arguments).write_stdin(stdin).output().unwrap();
    Ran {
        status: output.status.code().expect("no signal ends the command"),
        stdout: String::from_utf8(output.stdout).unwrap(),
        stderr: String::from_utf8(output.stderr).unwrap(),
    }
}
