//! The folder's CSV files and their rows. A column is added at the end of a header and of its
//! type, as a field that may be blank, so that files without it still open.

use std::fmt;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::csv_file::{Schema, StoredRow};
use super::error::StoreError;
use crate::search::{Counted, Observation, Sample, Stop, TracePoint};

/// It keeps sums of times finite.
const MAX_SECONDS: f64 = 1e300;

pub(super) const SOLVERS: Schema = Schema {
    file: "solvers.csv",
    header: "solver,name,revision,parameter,value",
    check_appended: None,
};

/// The attributes of the puzzles follow these columns.
pub(super) const PUZZLES: Schema = Schema {
    file: "puzzles.csv",
    header: "puzzle,kind,size,box,givens,solutions,grid,rules,smallest",
    check_appended: None,
};

pub(super) const TRIALS: Schema = Schema {
    file: "trials.csv",
    header: "solver,puzzle,replicate,seed,solved,stop,best_fitness,evaluations,iterations,seconds,cpu_seconds,machine,is_smallest,grid,setup_seconds,log_rows,counted",
    check_appended: Some(|stored| match stored.parse()? {
        TrialRow {
            log_rows: Some(_),
            counted: None,
            ..
        } => Err(stored.damaged("it lacks its last field")),
        _ => Ok(()),
    }),
};

pub(super) const TRACES: Schema = Schema {
    file: "traces.csv",
    header: "solver,puzzle,replicate,evaluations,iterations,seconds,best_fitness",
    check_appended: Some(|row| trace_point(row).map(drop)),
};

pub(super) const SAMPLES: Schema = Schema {
    file: "samples.csv",
    header: "solver,puzzle,replicate,evaluations,iterations,fitness,diversity,control",
    check_appended: Some(|row| sample(row).map(drop)),
};

pub(super) const ERRORS: Schema = Schema {
    file: "trial-errors.csv",
    header: "solver,puzzle,replicate,message",
    check_appended: Some(|row| error_line(row).map(drop)),
};

pub(super) const METRICS: Schema = Schema {
    file: "trial-metrics.csv",
    header: "solver,puzzle,replicate,metric,value",
    check_appended: Some(|row| row.parse::<(Key, &str, f64)>().map(drop)),
};

/// The files with rows for each trial, in the order in which they are written.
pub(super) const LOGS: [Schema; 5] = [ERRORS, METRICS, SAMPLES, TRACES, TRIALS];

/// The columns that begin every row of a log.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Key<'a> {
    pub solver: &'a str,
    pub puzzle: &'a str,
    pub replicate: u32,
}

impl fmt::Display for Key<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (replicate, solver, puzzle) = (self.replicate, self.solver, self.puzzle);
        write!(f, "replicate {replicate} of {solver} on {puzzle}")
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct TrialRow<'a> {
    pub key: Key<'a>,
    pub seed: u64,
    pub solved: Flag,
    pub stop: Stop,
    pub best_fitness: u32,
    /// Blank if there is no count.
    pub evaluations: Option<u64>,
    pub iterations: u64,
    /// The times are blank for an answer that came without them.
    pub seconds: Option<Seconds>,
    pub cpu_seconds: Option<Seconds>,
    pub machine: &'a str,
    pub is_smallest: Option<Flag>,
    pub grid: &'a str,
    pub setup_seconds: Option<Seconds>,
    /// How many rows the trial has in the other logs.
    pub log_rows: Option<u64>,
    pub counted: Option<Counted>,
}

/// A row of [`TRACES`]. Its evaluations are blank if there is no count.
pub(super) fn trace_point(row: &StoredRow<'_>) -> Result<TracePoint, StoreError> {
    let [_, _, _, evaluations, iterations, seconds, best_fitness] = row.texts()?;
    let evaluations = if evaluations.is_empty() {
        "0"
    } else {
        evaluations
    };
    let seconds = seconds
        .parse()
        .ok()
        .filter(|seconds| (0.0..=MAX_SECONDS).contains(seconds));
    Ok(TracePoint {
        evaluations: evaluations.parse().map_err(|_| row.invalid(3))?,
        iterations: iterations.parse().map_err(|_| row.invalid(4))?,
        seconds: seconds.ok_or_else(|| row.invalid(5))?,
        best_fitness: best_fitness.parse().map_err(|_| row.invalid(6))?,
    })
}

/// A row of [`SAMPLES`].
pub(super) fn sample(row: &StoredRow<'_>) -> Result<Sample, StoreError> {
    let (_, evaluations, iterations, [fitness, diversity, control]): (Key, _, _, [Option<f64>; 3]) =
        row.parse()?;
    let observation = Observation {
        fitness: fitness.unwrap_or(f64::NAN),
        diversity,
        control,
    };
    Ok(Sample {
        evaluations,
        iterations,
        observation,
    })
}

/// The last three columns of [`SAMPLES`], which are blank unless they are finite.
pub(super) fn stored_values(Sample { observation, .. }: &Sample) -> [Option<Decimal>; 3] {
    let values = [
        Some(observation.fitness),
        observation.diversity,
        observation.control,
    ];
    values.map(|value| value.filter(|value| value.is_finite()).map(Decimal))
}

/// A row of [`ERRORS`]: one line of what went wrong in a trial. A traceback takes several.
pub(super) fn error_line(row: &StoredRow<'_>) -> Result<String, StoreError> {
    row.parse().map(|(_, line): (Key, _)| line)
}

/// A switch, which a spreadsheet saves in capitals.
#[derive(Clone, Copy, Serialize)]
pub(super) struct Flag(pub bool);

impl<'de> Deserialize<'de> for Flag {
    fn deserialize<D: Deserializer<'de>>(field: D) -> Result<Self, D::Error> {
        match <&str>::deserialize(field)? {
            "true" | "TRUE" | "True" => Ok(Self(true)),
            "false" | "FALSE" | "False" => Ok(Self(false)),
            text => Err(D::Error::custom(format!("{text:?} is not true or false"))),
        }
    }
}

/// A number that is written with no exponent and no needless `.0`.
#[derive(Clone, Copy)]
pub(super) struct Decimal(pub f64);

impl Serialize for Decimal {
    fn serialize<S: Serializer>(&self, field: S) -> Result<S::Ok, S::Error> {
        field.collect_str(&self.0)
    }
}

/// A time, which is written to the nanosecond.
#[derive(Clone, Copy)]
pub(super) struct Seconds(pub f64);

impl Seconds {
    /// Formatting a float would be most of the cost of storing a short trial.
    pub fn write_to(self, text: &mut Vec<u8>) {
        const BILLION: u64 = 1_000_000_000;
        let (nanoseconds, mut digits) = ((self.0 * 1e9 + 0.5) as u64, itoa::Buffer::new());
        text.extend(digits.format(nanoseconds / BILLION).as_bytes());
        text.push(b'.');
        // The leading 1 keeps the zeros after it.
        text.extend(&digits.format(BILLION + nanoseconds % BILLION).as_bytes()[1..]);
    }
}

impl Serialize for Seconds {
    fn serialize<S: Serializer>(&self, field: S) -> Result<S::Ok, S::Error> {
        let mut text = Vec::with_capacity(24);
        self.write_to(&mut text);
        field.serialize_bytes(&text)
    }
}

impl<'de> Deserialize<'de> for Seconds {
    fn deserialize<D: Deserializer<'de>>(field: D) -> Result<Self, D::Error> {
        match f64::deserialize(field)? {
            seconds @ 0.0..=MAX_SECONDS => Ok(Self(seconds)),
            other => Err(D::Error::custom(format!(
                "{other} is not a valid time in seconds"
            ))),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_keep_nine_decimals() {
        let written = [0.0, 0.000_012_345, 61.5].map(|seconds| {
            let mut text = Vec::new();
            Seconds(seconds).write_to(&mut text);
            String::from_utf8(text).unwrap()
        });
        assert_eq!(written, ["0.000000000", "0.000012345", "61.500000000"]);
    }
}
