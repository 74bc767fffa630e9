//! JSON objects: which keys hold puzzles, and what the others say about them.

use std::fmt;

use serde::de::{Deserializer as _, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::cells::{Cell, Spacing, single};
use super::digits::Decoder;
use super::fields::{read_variant, read_whole};
use super::found::{Found, Outcome, Part, is_sound};
use super::line::{Line, Span};
use super::looks::{Role, like_puzzle, role};
use super::measures::{FEWEST_CELLS, HALF, USUAL_CELLS};
use super::records::Records;
use super::row::GridRow;
use crate::formats::error::Fault;
use crate::formats::variants::{self, Ipuz};
use crate::puzzle::{Kind, MAX_SIDE, MIN_SIDE};

/// An object is held whole. This much fits, with all that is made of it, in 1 GB of memory.
const MAX_OBJECT: usize = 32 << 20;
/// Under a key that says nothing, a shorter string is more likely a hash or a date than a puzzle.
const SHORTEST_UNNAMED: usize = 70;
/// Each puzzle gets a copy of the attributes around it, so their number and length are bounded.
const MAX_ATTRIBUTES: usize = 64;
const LONGEST_ATTRIBUTE: usize = 200;
/// Keys whose lists state rules, in forms that differ from one program to the next.
const RULE_KEYS: [&str; 4] = ["cages", "regions", "zones", "constraints"];

/// The text of an object, while it is gathered.
pub(super) struct Object {
    text: String,
    /// Where the text begins in the input, and where each further line begins in the text.
    start: (u64, usize),
    lines: Vec<(usize, u64)>,
}

impl Object {
    pub fn new(line: u64, index: usize) -> Self {
        Self {
            text: "{".to_owned(),
            start: (line, index),
            lines: Vec::new(),
        }
    }

    /// Adds a token. What Python and JavaScript write differently is put as JSON has it.
    pub fn push(&mut self, line: &Line, span: Span) -> Result<(), Fault> {
        if self
            .lines
            .last()
            .map_or(self.start.0, |&(_, number)| number)
            != line.number
        {
            self.text.push('\n');
            self.lines.push((self.text.len(), line.number));
        }
        let is_plain = |text: &str| serde_json::from_str::<&RawValue>(text).is_ok();
        match line.plain[span.start] {
            closer @ (b']' | b'}') => {
                let end = self.text.trim_end().len();
                if self.text[..end].ends_with(',') {
                    self.text.replace_range(end - 1..end, " ");
                }
                self.text.push(closer.into());
            }
            b'(' => self.text.push('['),
            b')' => self.text.push(']'),
            mark @ (b' ' | b'\t' | b',' | b':' | b'[' | b'{') => self.text.push(mark.into()),
            _ => match line.text(span.clone()) {
                text if is_plain(&text) => self.text += &text,
                _ => self.text += &serde_json::Value::from(line.unquoted(span)).to_string(),
            },
        }
        if self.text.len() > MAX_OBJECT {
            let message = "this object is larger than the limit of 32 MiB; give a list of objects, or one on each line";
            return Err(Fault::new(self.start.0, self.start.1 + 1, message));
        }
        Ok(())
    }

    /// Adds the puzzles of the finished object to the records.
    pub fn read(self, records: &mut Records) {
        records.settle(None);
        let outcomes = match serde_json::from_str(&self.text) {
            Ok(object) => self.object(object, &mut records.decoder),
            Err(error) => {
                let line = error
                    .line()
                    .checked_sub(2)
                    .and_then(|index| self.lines.get(index));
                let start = line.map_or(0, |&(start, _)| start);
                let (line, column) = self.place(start + error.column().saturating_sub(1));
                let error = error.to_string();
                let cause = error.split(" at line").next().unwrap_or_default();
                vec![Err(Fault::new(
                    line,
                    column + 1,
                    format!("this is not JSON: {cause}"),
                ))]
            }
        };
        for outcome in outcomes {
            records.add_line(outcome.map(|found| Found {
                is_declared: true,
                ..found
            }));
        }
    }

    /// The line of an offset in the text, and its index in that line.
    fn place(&self, offset: usize) -> (u64, usize) {
        match self.lines[..self.lines.partition_point(|&(start, _)| start <= offset)].last() {
            Some(&(start, line)) => (line, offset - start),
            None => (self.start.0, self.start.1 + offset),
        }
    }

    fn place_of(&self, value: &RawValue) -> (u64, usize) {
        self.place(value.get().as_ptr().addr() - self.text.as_ptr().addr())
    }

    fn fault(&self, value: &RawValue, message: impl fmt::Display) -> Fault {
        let (line, index) = self.place_of(value);
        Fault::new(line, index + 1, message)
    }

    /// The puzzles of an object, under the rules that it declares.
    fn object(&self, object: &RawValue, decoder: &mut Decoder) -> Vec<Outcome> {
        let members = members(object);
        let is_ipuz = members
            .iter()
            .any(|(key, value)| key == "kind" && value.get().contains("ipuz.org"));
        let around = decoder.kinds.clone();
        if is_ipuz {
            // Its rules come after its grid, which until then may have any side.
            decoder.kinds = Some(vec![Kind::Jigsaw]);
        } else {
            let pairs = members
                .iter()
                .map(|(key, value)| (key, scalar(value).unwrap_or_else(|| words(value))));
            if let Err(error) = decoder.declare(pairs) {
                return vec![Err(self.fault(object, error))];
            }
        }
        let outcomes = self.puzzles(object, &members, is_ipuz, decoder);
        decoder.kinds = around;
        outcomes
    }

    fn puzzles(
        &self,
        object: &RawValue,
        members: &[(String, &RawValue)],
        is_ipuz: bool,
        decoder: &mut Decoder,
    ) -> Vec<Outcome> {
        let with = |wanted| {
            members
                .iter()
                .filter(move |(key, _)| role(key.as_bytes()) == Some(wanted))
        };
        let name = with(Role::Id)
            .rev()
            .chain(with(Role::Name))
            .find(|(_, value)| scalar(value).is_some());
        let (mut groups, mut attributes, mut map, mut unread_rule) =
            (Vec::new(), Vec::new(), None, None);
        for (key, value) in members {
            let role = role(key.as_bytes());
            let mut outcomes = match role {
                Some(Role::Solution) => continue,
                Some(Role::Id | Role::Name) if scalar(value).is_some() => Vec::new(),
                _ => self.value(value, role.is_some_and(|role| role <= Role::Grid), decoder),
            };
            if matches!(&outcomes[..], [Ok(only)] if only.is_map()) {
                map = outcomes.pop().and_then(Result::ok);
            } else if let Some(text) = scalar(value).filter(|_| outcomes.is_empty()) {
                let is_name = name.is_some_and(|(own, _)| own == key);
                attributes.extend(
                    (!is_name && text.len() <= LONGEST_ATTRIBUTE).then(|| (key.clone(), text)),
                );
            } else if !outcomes.iter().any(is_sound)
                && !words(value).is_empty()
                && (RULE_KEYS.contains(&key.as_str()) || variants::sign(key).is_some())
            {
                unread_rule = Some(key);
            } else if !outcomes.is_empty() {
                groups.push((role.filter(|&role| role <= Role::Grid), outcomes));
            }
        }
        // Beside one puzzle whose key says so, whatever is less surely a puzzle is its metadata.
        let best = groups.iter().filter_map(|&(role, _)| role).min();
        let surest = groups.iter().filter(|(role, _)| *role == best);
        if surest.map(|(_, outcomes)| outcomes.len()).sum::<usize>() == 1 {
            groups.retain(|(role, _)| *role == best);
        }
        let mut outcomes: Vec<_> = groups
            .into_iter()
            .flat_map(|(_, outcomes)| outcomes)
            .collect();
        let is_promise = |(key, value): &(String, &RawValue)| {
            !key.ends_with('s') && !matches!(value.get(), "true" | "false")
        };
        if outcomes.is_empty()
            && (is_ipuz
                || with(Role::Puzzle)
                    .chain(with(Role::Solution))
                    .any(is_promise))
        {
            return vec![Err(self.fault(
                object,
                "expected a puzzle in this object; restore it or remove the object",
            ))];
        } else if let Some(key) = unread_rule.filter(|_| !is_ipuz && !outcomes.is_empty()) {
            let message = format!(
                "the rules under {key:?} are in a form that the bench does not read; type this variant in the plain form"
            );
            return vec![Err(self.fault(object, message))];
        }
        if let [outcome @ Ok(_)] = &mut outcomes[..] {
            if is_ipuz {
                *outcome = self.ipuz(object, outcome.clone());
            }
            if let (Ok(found), Some((_, name))) = (outcome, name) {
                found.label.id = found.label.id.take().or(scalar(name));
            }
        }
        for found in outcomes.iter_mut().flatten() {
            let own = &mut found.label.attributes;
            for pair in attributes
                .iter()
                .take(MAX_ATTRIBUTES.saturating_sub(own.len()))
            {
                own.extend(
                    own.iter()
                        .all(|(key, _)| *key != pair.0)
                        .then(|| pair.clone()),
                );
            }
            if let Some(map) = map
                .as_ref()
                .filter(|map| found.takes_map() && map.side() == found.side())
            {
                found.map = Some(Box::new(map.puzzle.clone()));
            }
        }
        outcomes
    }

    fn ipuz(&self, object: &RawValue, grid: Outcome) -> Outcome {
        let found = grid?;
        let rules: Ipuz = serde_json::from_str(object.get()).map_err(|error| {
            self.fault(
                object,
                format_args!("this ipuz puzzle cannot be read: {error}"),
            )
        })?;
        let puzzle = match found.puzzle.as_sudoku() {
            Some(givens) => rules
                .puzzle(givens)
                .map_err(|error| self.fault(object, error))?,
            None => found.puzzle,
        };
        Ok(Found {
            puzzle,
            part: Part::Whole,
            kinds: Some(Vec::new()),
            ..found
        })
    }

    /// The puzzles in a value. Unless its key `is_named` as a puzzle's, it must look like one.
    fn value(&self, value: &RawValue, is_named: bool, decoder: &mut Decoder) -> Vec<Outcome> {
        let (number, index) = self.place_of(value);
        if let Some(text) =
            scalar(value).filter(|text| !text.contains('\n') && !variants::is_heading(text))
        {
            let line = Line::new(number, text.as_bytes()).indented(index + 1);
            let is_whole =
                like_puzzle(&line.plain, decoder) && (is_named || text.len() >= SHORTEST_UNNAMED);
            let is_whole = is_whole || (is_named && text.len() >= USUAL_CELLS);
            let whole = || is_whole.then(|| read_whole(&line, line.all(), None, None, decoder));
            return Vec::from_iter(read_variant(&line, line.all()).or_else(whole));
        } else if value.get().starts_with('{') {
            return self.object(value, decoder);
        }
        let items = items(value);
        if items
            .iter()
            .any(|item| item.get().starts_with(['{', '[']) && item.get().contains('{'))
        {
            return items
                .iter()
                .flat_map(|item| self.value(item, is_named, decoder))
                .collect();
        }
        let mut records = Records::new(decoder.clone());
        self.add_rows(value, FEWEST_CELLS, &mut records);
        records.settle(None);
        decoder.last_notation = records.decoder.last_notation.take();
        let outcomes: Vec<_> = records.take_ready().collect();
        let has_givens = |found: &Found| found.is_map() || found.puzzle.givens().filled() > 0;
        let is_grid =
            |outcome: &Outcome| is_sound(outcome) && outcome.as_ref().is_ok_and(has_givens);
        let is_rows =
            items.is_empty() || items.len() >= MIN_SIDE || items[0].get().len() >= FEWEST_CELLS;
        if (is_named && is_rows)
            || has_the_shape_of_grids(&items, decoder)
            || outcomes.iter().any(is_grid)
        {
            outcomes
        } else {
            Vec::new()
        }
    }

    /// Adds a string, or a list that holds no object. A list of cells needs `fewest` of them.
    fn add_rows(&self, value: &RawValue, fewest: usize, records: &mut Records) {
        if let Some(text) = scalar(value) {
            let (line, index) = self.place_of(value);
            return records.add_string(&text, line, index + 1);
        }
        let items = items(value);
        if !HALF.is_reached(
            items.iter().filter(|item| is_cell(item)).count(),
            items.len(),
        ) {
            items
                .iter()
                .for_each(|item| self.add_rows(item, 1, records));
            records.settle(None);
        } else if items.len() >= fewest {
            let cell = |item: &&RawValue| {
                let (number, index) = self.place_of(item);
                let text = scalar(item).unwrap_or_else(|| item.get().to_owned());
                let line = Line::new(number, text.trim().as_bytes()).indented(index);
                Cell::of_token(&line, &line.all())
            };
            let cells = items.iter().take(MAX_SIDE * MAX_SIDE + 1).map(cell);
            records.add_row(GridRow::new(cells.collect(), Spacing::Spaced));
        }
    }
}

/// Whether a list that cannot be read as puzzles was meant as them.
fn has_the_shape_of_grids(list: &[&RawValue], decoder: &Decoder) -> bool {
    let Some(first) = list.first() else {
        return false;
    };
    let row = items(first);
    let are_cells =
        |cells: &[&RawValue]| cells.len() >= MIN_SIDE && cells.iter().all(|cell| is_cell(cell));
    (list.len() == USUAL_CELLS && are_cells(list))
        || (row.len().abs_diff(list.len()) <= 1 && are_cells(&row))
        || scalar(first).is_some_and(|text| {
            text.len() >= SHORTEST_UNNAMED && like_puzzle(text.as_bytes(), decoder)
        })
        || has_the_shape_of_grids(&row, decoder)
}

fn is_cell(value: &RawValue) -> bool {
    value.get() == "null"
        || scalar(value).is_some_and(|text| single(text.trim().as_bytes()).is_some())
}

/// The text of a string, a number or a truth value.
fn scalar(value: &RawValue) -> Option<String> {
    match value.get() {
        "null" => None,
        text if text.starts_with(['[', '{']) => None,
        text => Some(serde_json::from_str(text).unwrap_or_else(|_| text.to_owned())),
    }
}

/// The start of a list or object, without its brackets. It is empty if that is.
fn words(value: &RawValue) -> String {
    let text = value
        .get()
        .trim_matches(['[', ']', '{', '}', ' ', '\t', '\n']);
    text.chars()
        .take(LONGEST_ATTRIBUTE)
        .filter(|_| text != "null")
        .collect()
}

/// The items of a list; none for any other value.
fn items(value: &RawValue) -> Vec<&RawValue> {
    serde_json::from_str(value.get()).unwrap_or_default()
}

/// The keys and values of an object, in order and with any repeats.
fn members(object: &RawValue) -> Vec<(String, &RawValue)> {
    struct Members;

    impl<'a> Visitor<'a> for Members {
        type Value = Vec<(String, &'a RawValue)>;

        fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
            f.write_str("an object")
        }

        fn visit_map<Map: MapAccess<'a>>(self, mut map: Map) -> Result<Self::Value, Map::Error> {
            std::iter::from_fn(|| map.next_entry().transpose()).collect()
        }
    }

    object.deserialize_map(Members).unwrap_or_default()
}
