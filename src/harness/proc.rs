//! Other processes, as Linux shows them in `/proc`. Elsewhere none are found.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::time::Duration;

/// A line of `/proc/ID/stat`.
pub(super) struct Stat {
    pub is_stopped: bool,
    pub group: u32,
    /// Its own, and that of the children that it has waited for.
    pub cpu: Duration,
}

impl Stat {
    pub fn of(id: u32) -> Option<Self> {
        let line = fs::read(format!("/proc/{id}/stat")).ok()?;
        let line = String::from_utf8_lossy(&line);
        // Counting from the state, as in proc(5): the group, then its own and its children's times.
        let fields: Vec<_> = line.rsplit_once(") ")?.1.split(' ').collect();
        let ticks = fields
            .get(11..15)?
            .iter()
            .map(|ticks| ticks.parse::<u32>().ok());
        Some(Self {
            is_stopped: fields[0] == "T",
            group: fields[2].parse().ok()?,
            cpu: tick() * ticks.sum::<Option<u32>>()?,
        })
    }
}

fn tick() -> Duration {
    #[cfg(unix)]
    return Duration::from_secs(1) / rustix::param::clock_ticks_per_second() as u32;
    #[cfg(not(unix))]
    Duration::ZERO
}

fn ids_in(folder: impl AsRef<Path>) -> impl Iterator<Item = u32> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok())
}

/// The processes that may have started after `first`, which is `age` old.
pub(super) fn since(first: u32, age: Duration) -> impl Iterator<Item = u32> {
    // Ids rise until they wrap, and no machine goes through all of them in a second.
    let load = fs::read_to_string("/proc/loadavg").unwrap_or_default();
    let newest = load
        .split_whitespace()
        .last()
        .and_then(|id| id.parse().ok());
    let may_have_wrapped = newest < Some(first) || age > Duration::from_secs(1);
    ids_in("/proc").filter(move |&id| id > first || (may_have_wrapped && id != first))
}

/// Whether a process was started with this `NAME=value`.
pub(super) fn has_variable(id: u32, variable: &str) -> bool {
    let variables = fs::read(format!("/proc/{id}/environ")).unwrap_or_default();
    (variables.split(|&byte| byte == 0)).any(|other| other == variable.as_bytes())
}

pub(super) fn children(id: u32) -> Vec<u32> {
    let lists = ids_in(format!("/proc/{id}/task"))
        .filter_map(|thread| fs::read_to_string(format!("/proc/{id}/task/{thread}/children")).ok());
    let lists: String = lists.collect();
    (lists.split_whitespace().filter_map(|id| id.parse().ok())).collect()
}

/// These processes and all below them.
pub(super) fn with_descendants(mut ids: Vec<u32>) -> BTreeMap<u32, Stat> {
    let mut found = BTreeMap::new();
    while let Some(id) = ids.pop() {
        if !found.contains_key(&id)
            && let Some(status) = Stat::of(id)
        {
            found.insert(id, status);
            ids.extend(children(id));
        }
    }
    found
}
