//! The placeholders in the words of a command.

use crate::search::{ParameterError, nearest};

/// The placeholders that the bench fills in itself.
const OF_THE_TRIAL: [&str; 6] = ["puzzle", "text", "seed", "seed31", "seconds", "evaluations"];

/// Fills in the placeholders that have a value. Only a name in braces is one, so that the braces
/// of an awk program or of JSON stay as they are. `{{name}}` stands for `{name}` itself.
pub(super) fn fill(mut word: &str, mut value: impl FnMut(&str) -> Option<String>) -> String {
    let mut filled = String::new();
    while let Some((before, after)) = word.split_once('{') {
        let (text, rest) = if let Some((name, rest)) = name_between(after, "{", "}}") {
            (format!("{{{name}}}"), rest)
        } else if let Some((name, rest)) = name_between(after, "", "}") {
            (value(name).unwrap_or_else(|| format!("{{{name}}}")), rest)
        } else {
            ("{".to_owned(), after)
        };
        filled = filled + before + &text;
        word = rest;
    }
    filled + word
}

/// The name with which a text begins, and what follows its closing braces.
fn name_between<'a>(text: &'a str, open: &str, close: &str) -> Option<(&'a str, &'a str)> {
    let (name, rest) = text.strip_prefix(open)?.split_once(close)?;
    let is_name = name.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && name
            .chars()
            .all(|c| c.is_alphanumeric() || "_-".contains(c));
    is_name.then_some((name, rest))
}

/// The placeholders that these parameters leave to the bench. A slip in a name is refused, since
/// every setting of a sweep would otherwise run alike.
pub(super) fn left_open(words: &[String], keys: &[&str]) -> Result<Vec<String>, ParameterError> {
    let mut used = Vec::new();
    for word in words {
        fill(word, |name| {
            used.push(name.to_owned());
            None
        });
    }
    let known = [&OF_THE_TRIAL, keys].concat();
    if let Some(name) = used.iter().find(|name| !known.contains(&name.as_str())) {
        let advice = nearest(name, &known);
        let message = format!(
            "{{{name}}} has no value; {advice}. For the braces themselves write {{{{{name}}}}}"
        );
        return Err(ParameterError::new("command", message));
    }
    for &key in keys {
        // A table that has a key of its own called text keeps it.
        let message = if OF_THE_TRIAL.contains(&key) && key != "text" {
            format!("the bench fills in {{{key}}} itself; give this parameter another name")
        } else if used.iter().all(|name| name != key) {
            format!("the command has no {{{key}}}, so the program would never get this value")
        } else {
            continue;
        };
        return Err(ParameterError::new(key, message));
    }
    used.retain(|name| !keys.contains(&name.as_str()));
    Ok(used)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_name_in_braces_is_filled_in_and_only_once() {
        for (word, filled) in [
            ("--t={t}{t}", "--t={seed}{seed}"),
            ("{ print $1 }", "{ print $1 }"),
            ("{\"a\": {seed}}", "{\"a\": 7}"),
            ("${{HOME}}", "${HOME}"),
            ("{}{{", "{}{{"),
        ] {
            let value = |name: &str| Some(if name == "t" { "{seed}" } else { "7" }.to_owned());
            assert_eq!(fill(word, value), filled);
        }
    }
}
