//! A program and all that it starts, which end together.

use std::io;
use std::process::{Child, Command};
use std::time::Duration;

#[cfg(unix)]
pub(in crate::solvers) use unix::Group;
#[cfg(not(unix))]
pub(in crate::solvers) use windows::Group;

#[cfg(unix)]
mod unix {
    use std::os::unix::process::CommandExt;
    use std::process::Stdio;

    use rustix::process::{Pid, Signal, kill_process_group};

    use super::*;

    /// A process group. Its leader is a watchdog that kills it when the bench's end of a pipe
    /// closes, so that no program outlives even a bench that is killed outright.
    pub struct Group {
        watchdog: Child,
    }

    impl Group {
        pub fn start(command: &mut Command) -> io::Result<(Self, Child)> {
            let mut watchdog = Command::new("/bin/sh");
            watchdog
                .args(["-c", "trap '' INT TERM HUP; read _; kill -s KILL 0"])
                .process_group(0);
            let watchdog = watchdog
                .stdin(Stdio::piped())
                .stdout(Stdio::null())
                .stderr(Stdio::null());
            let group = Self {
                watchdog: watchdog.spawn()?,
            };
            let child = command.process_group(group.id().as_raw_pid()).spawn()?;
            Ok((group, child))
        }

        fn id(&self) -> Pid {
            Pid::from_child(&self.watchdog)
        }

        /// Kills whatever still runs, and returns the CPU time of all but `program` itself.
        pub fn end(mut self, program: u32, has_exited: bool) -> Duration {
            // With the watchdog gone the group is usually empty, and needs no search.
            let _ = self.watchdog.kill().and_then(|()| self.watchdog.wait());
            // A program such as `timeout` leaves the group to lead one of its own.
            let own = Pid::from_raw(program as i32).filter(|_| !has_exited);
            let groups = std::iter::once(self.id()).chain(own);
            let end = |group| {
                kill_process_group(group, Signal::STOP).ok()?;
                let spent = cpu_of_members(group, program);
                let _ = kill_process_group(group, Signal::KILL);
                Some(spent)
            };
            groups.filter_map(end).sum()
        }
    }

    impl Drop for Group {
        fn drop(&mut self) {
            // This closes the pipe first.
            let _ = self.watchdog.wait();
        }
    }

    /// The system adds a child's time to its parent's only when the parent waits for it. That of
    /// the others is read from `/proc`, where there is one.
    fn cpu_of_members(group: Pid, except: u32) -> Duration {
        let ticks_of = |entry: std::fs::DirEntry| {
            entry
                .file_name()
                .to_str()?
                .parse()
                .ok()
                .filter(|&id: &u32| id != except)?;
            let status = std::fs::read(entry.path().join("stat")).ok()?;
            let status = String::from_utf8_lossy(&status);
            // Counting from the state, as in proc(5): the group, then its own and its children's times.
            let fields: Vec<_> = status.rsplit_once(") ")?.1.split(' ').collect();
            (fields.get(2)?.parse() == Ok(group.as_raw_pid())).then_some(())?;
            fields
                .get(11..15)?
                .iter()
                .map(|ticks| ticks.parse::<u64>().ok())
                .sum::<Option<u64>>()
        };
        let entries = std::fs::read_dir("/proc").into_iter().flatten().flatten();
        let ticks: u64 = entries.filter_map(ticks_of).sum();
        Duration::from_secs_f64(ticks as f64 / rustix::param::clock_ticks_per_second() as f64)
    }
}

#[cfg(not(unix))]
mod windows {
    use std::process::Stdio;

    use super::*;

    /// A process and its descendants.
    pub struct Group;

    impl Group {
        pub fn start(command: &mut Command) -> io::Result<(Self, Child)> {
            Ok((Self, command.spawn()?))
        }

        /// Kills whatever still runs. Only the program's own CPU time is known here.
        pub fn end(self, program: u32, has_exited: bool) -> Duration {
            if !has_exited {
                let mut kill = Command::new("taskkill");
                kill.args(["/F", "/T", "/PID", &program.to_string()]);
                let _ = kill.stdout(Stdio::null()).stderr(Stdio::null()).status();
            }
            Duration::ZERO
        }
    }
}
