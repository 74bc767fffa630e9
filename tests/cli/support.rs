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

impl Ran {
    /// Its standard output, given that it succeeded.
    #[track_caller]
    pub fn succeeded(self) -> String {
        assert_eq!(self.status, 0, "{}", self.stderr);
        self.stdout
    }

    /// Checks that it exited with status 2 and said each of these things.
    #[track_caller]
    pub fn refused(self, phrases: &[&str]) {
        assert_eq!(self.status, 2, "{}", self.stderr);
        for phrase in phrases {
            assert!(
                self.stderr.contains(phrase),
                "no {phrase:?} in: {}",
                self.stderr
            );
        }
    }
}
