//! Finding things by name, with advice for a name that is unknown.

use super::ParameterError;

/// The option with this name. `key` says what kind of thing they are.
pub(crate) fn named<T: Copy>(
    key: &str,
    name: &str,
    options: &[(&str, T)],
) -> Result<T, ParameterError> {
    let found = options.iter().find(|option| option.0 == name);
    found.map(|option| option.1).ok_or_else(|| {
        let names: Vec<_> = options.iter().map(|option| option.0).collect();
        let advice = nearest(name, &names);
        ParameterError::new(key, format!("there is no {key} {name:?}; {advice}"))
    })
}

/// Advice for an unknown name: the whole list of valid ones, and the nearest if it is near.
pub(crate) fn nearest(unknown: &str, valid: &[&str]) -> String {
    /// A slip of one or two letters in a short word keeps this much Jaro-Winkler likeness.
    const NEAR: f64 = 0.8;
    /// A list of puzzles can run to thousands.
    const MAX_LISTED: usize = 60;
    if valid.is_empty() {
        return "there are none".to_owned();
    }
    let unknown: String = unknown.to_lowercase().chars().take(100).collect();
    let likeness = |name: &str| strsim::jaro_winkler(&unknown, &name.to_lowercase());
    let mut choices = valid[..valid.len().min(MAX_LISTED)].join(", ");
    if valid.len() > MAX_LISTED {
        choices += &format!(" and {} more", valid.len() - MAX_LISTED);
    }
    let best = valid
        .iter()
        .rev()
        .max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    match best.filter(|best| likeness(best) >= NEAR) {
        Some(best) => format!("the nearest is {best:?} (the choices are {choices})"),
        None => format!("the choices are {choices}"),
    }
}
