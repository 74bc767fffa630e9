//! A process and all that it starts, which are charged together and end together.

#[cfg(unix)]
pub(super) use unix::ProcessGroup;
#[cfg(not(unix))]
pub(super) use windows::ProcessGroup;

#[cfg(unix)]
mod unix {
    use std::collections::BTreeMap;
    use std::io;
    use std::os::unix::process::CommandExt;
    use std::process::{Child, Command, Stdio};
    use std::time::Instant;

    use rustix::process::{Pid, Signal, kill_process, kill_process_group};

    use crate::harness::proc::{self, Stat};

    /// A child can leave its process group and lose its parent, but it keeps its variables.
    const MARK: &str = "SUDOKU_BENCH_GROUP";

    /// It kills the group when the bench's end of a pipe closes, so that nothing outlives even a
    /// bench that is killed outright.
    const WATCHDOG: &str = r#"trap '' INT TERM HUP; read _
        for file in $(grep -lszx "$0=$PPID-$$" /proc/[0-9]*/environ); do
            file=${file%/*}; kill -s KILL "${file##*/}"
        done
        kill -s KILL 0"#;

    /// A process group, which a watchdog leads, and whatever has left it.
    pub struct ProcessGroup {
        watchdog: Child,
        mark: String,
        started: Instant,
    }

    impl ProcessGroup {
        pub fn start(command: &mut Command) -> io::Result<(Self, Child)> {
            let mut shell = Command::new("/bin/sh");
            shell.args(["-c", WATCHDOG, MARK]).process_group(0);
            let shell = shell.stdout(Stdio::null()).stderr(Stdio::null());
            let watchdog = shell.stdin(Stdio::piped()).spawn()?;
            let value = format!("{}-{}", std::process::id(), watchdog.id());
            command
                .env(MARK, &value)
                .process_group(watchdog.id() as i32);
            let group = Self {
                watchdog,
                mark: format!("{MARK}={value}"),
                started: Instant::now(),
            };
            Ok((group, command.spawn()?))
        }

        /// Every member that is still there, but for the watchdog.
        pub fn members(&self) -> BTreeMap<u32, Stat> {
            let leader = self.watchdog.id();
            let is_member = |&id: &u32| {
                Stat::of(id).is_some_and(|status| status.group == leader)
                    || proc::has_variable(id, &self.mark)
            };
            let recent = proc::since(leader, self.started.elapsed());
            proc::with_descendants(recent.filter(is_member).collect())
        }

        /// Kills every member, and gives what each was by then. `first` is the process that was
        /// started, unless it has exited.
        pub fn end(&mut self, first: Option<u32>) -> BTreeMap<u32, Stat> {
            // A program such as `timeout` leaves the group to lead one of its own.
            let groups = first.into_iter().chain([self.watchdog.id()]);
            let signal = |members: &BTreeMap<u32, Stat>, signal| {
                let pid = |id: u32| Pid::from_raw(id as i32);
                for group in groups.clone().filter_map(pid) {
                    let _ = kill_process_group(group, signal);
                }
                for member in members.keys().copied().filter_map(pid) {
                    let _ = kill_process(member, signal);
                }
            };
            // Once they are stopped, none can start another or take over another's time.
            let mut stopped = BTreeMap::new();
            loop {
                let members = self.members();
                let is_all = members.keys().all(|id| stopped.contains_key(id));
                stopped = members;
                signal(&stopped, if is_all { Signal::KILL } else { Signal::STOP });
                if is_all {
                    return stopped;
                }
            }
        }
    }

    impl Drop for ProcessGroup {
        fn drop(&mut self) {
            // This closes the pipe first.
            let _ = self.watchdog.wait();
        }
    }
}

#[cfg(not(unix))]
mod windows {
    use std::collections::BTreeMap;
    use std::io;
    use std::process::{Child, Command, Stdio};

    use crate::harness::proc::Stat;

    /// A process and its descendants, whose times cannot be read here.
    pub struct ProcessGroup;

    impl ProcessGroup {
        pub fn start(command: &mut Command) -> io::Result<(Self, Child)> {
            Ok((Self, command.spawn()?))
        }

        pub fn members(&self) -> BTreeMap<u32, Stat> {
            BTreeMap::new()
        }

        pub fn end(&mut self, first: Option<u32>) -> BTreeMap<u32, Stat> {
            if let Some(first) = first {
                let mut kill = Command::new("taskkill");
                kill.args(["/F", "/T", "/PID", &first.to_string()]);
                let _ = kill.stdout(Stdio::null()).stderr(Stdio::null()).status();
            }
            BTreeMap::new()
        }
    }
}
