//! Reads TOML as people write it, and says what is wrong in their terms.

use std::path::Path;

use itertools::Itertools;
use serde::de::DeserializeOwned;
use serde_path_to_error::Segment;

use super::fault::{ExperimentError, Fault, line_of};
use super::value::Value;
use crate::search::nearest;

/// The keys under which one value stands for a list of one.
const LISTS: [&str; 12] = [
    "puzzles",
    "notes",
    "solver",
    "published",
    "claim",
    "claim.order",
    "generate",
    "generate.kind",
    "generate.size",
    "generate.box",
    "generate.givens",
    "generate.percent",
];
/// The keys that hold one table.
const TABLES: [&str; 2] = ["budget", "log"];
/// Floats hold every whole number up to here.
const EXACT_IN_A_FLOAT: f64 = 9e15;

/// Without a path, a fault names its key in place of its line.
pub(super) fn read<T: DeserializeOwned>(
    text: &str,
    path: Option<&Path>,
) -> Result<T, ExperimentError> {
    let file = path.zip(Some(text));
    let mut root: Value = toml::from_str(text).map_err(|error| syntax_error(&error, text, path))?;
    make_strict(&mut root, "");
    // `toml::Value` would spare this text, but cannot hold every seed.
    let strict = toml::to_string(&root).map_err(|error| Fault::new(error).locate(file))?;
    let strict =
        toml::Deserializer::parse(&strict).map_err(|error| Fault::new(error).locate(file))?;
    serde_path_to_error::deserialize(strict).map_err(|error| {
        let key = error
            .path()
            .iter()
            .rfind(|step| matches!(step, Segment::Map { .. }));
        let fault = reworded(&key.iter().join(""), error.inner().message());
        let within = |fault: Fault, step: &Segment| match step {
            Segment::Seq { index } => fault.within(*index),
            step => fault.within(step.to_string().as_str()),
        };
        error.path().iter().rev().fold(fault, within).locate(file)
    })
}

/// Puts a single value in a list where one is wanted, and makes a whole number of `1e6`.
fn make_strict(value: &mut Value, key: &str) {
    match value {
        // A solver reads its own parameters.
        _ if key == "solver" => {}
        Value::Real(real) if real.fract() == 0.0 && real.abs() < EXACT_IN_A_FLOAT => {
            *value = Value::Whole(*real as i64);
        }
        // Serde would fill a table from a list by position, but refuses any other value.
        Value::List(_) if TABLES.contains(&key) => *value = Value::Flag(false),
        Value::List(items) => items.iter_mut().for_each(|item| make_strict(item, key)),
        Value::Table(pairs) => {
            for (name, value) in pairs {
                let key = [key, name].iter().filter(|part| !part.is_empty()).join(".");
                if LISTS.contains(&key.as_str()) {
                    *value = Value::List(value.items().to_vec());
                }
                make_strict(value, &key);
            }
        }
        _ => {}
    }
}

/// Serde's complaint about a key, with advice in place of Rust's names for things.
fn reworded(key: &str, message: &str) -> Fault {
    let (found, expected) = message.rsplit_once(", expected ").unwrap_or((message, ""));
    let names = expected.split('`').skip(1).step_by(2).collect_vec();
    if found.starts_with("unknown field") {
        let advice = nearest(key, &names);
        return Fault::new(format!("unknown key {key:?}; {advice}")).of_unknown_key();
    } else if let Some(missing) = found.strip_prefix("missing field ") {
        return Fault::new(format!("this table needs a {}", missing.trim_matches('`')));
    }
    let wanted = match expected {
        "" if found.starts_with("wanted string") => "text in quotes",
        "" => return Fault::new(format!("{key}: {message}")),
        "a boolean" => "true or false",
        "u32" => "a whole number that is not negative, and at most 4294967295",
        "u64" | "usize" => "a whole number that is not negative",
        "a nonzero u64" => "a whole number, 1 or more",
        "f64" => "a number",
        "a string" | "path string" => "text in quotes",
        _ if expected.starts_with("struct") => "a table, with its keys under a [heading]",
        _ => &expected.replace('`', "\""),
    };
    let is_number = |text: &&str| text.trim().replace('_', "").parse::<f64>().is_ok();
    Fault::new(match found.split('"').nth(1).filter(is_number) {
        Some(text) => {
            format!("{key} must be {wanted}, and {text:?} in quotes is text; remove the quotes")
        }
        None => format!("{key} must be {wanted}"),
    })
}

fn syntax_error(error: &toml::de::Error, text: &str, path: Option<&Path>) -> ExperimentError {
    let byte = text.floor_char_boundary(error.span().map_or(0, |span| span.start));
    let start = text[..byte].rfind('\n').map_or(0, |end| end + 1);
    let line = text[start..].lines().next().unwrap_or_default();
    let message = match line.chars().find(|c| c.is_whitespace() && !c.is_ascii()) {
        Some(space) => format!(
            "this line has a no-break space or the like (U+{:04X}), as text copied from a page often does; type an ordinary space in its place",
            u32::from(space)
        ),
        None if path.is_none() => format!("{line}: {}", error.message()),
        None => format!("this is not valid TOML: {}", error.message()),
    };
    let path = path.unwrap_or(Path::new("the experiment"));
    ExperimentError::at(line_of(path, text.as_bytes(), byte), message)
}
