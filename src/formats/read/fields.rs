//! A row of a table or a JSON object: which of its fields hold puzzles, and what the others say.

use itertools::Itertools;

use super::digits::Decoder;
use super::records::{Content, Found};
use crate::formats::error::Fault;
use crate::formats::variants;

/// Each puzzle gets a copy of the attributes around it, so an object's are bounded.
const MAX_ATTRIBUTES: usize = 64;
const LONGEST_ATTRIBUTE: usize = 200;
/// Keys that hold rules or drawings, in forms that differ from one program to the next.
const RULE_KEYS: [&str; 10] = [
    "rules",
    "ruleset",
    "regions",
    "zones",
    "constraints",
    "visual_elements",
    "drawings",
    "lines",
    "overlays",
    "underlays",
];

/// What a key says of its value. The first is the surest to be a puzzle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Role {
    Puzzle,
    Grid,
    Solution,
    Name,
    Id,
}

pub(super) fn role(key: &str) -> Option<Role> {
    let key = key.to_lowercase();
    let words = key
        .split(|mark: char| !mark.is_ascii_alphabetic())
        .filter(|word| !word.is_empty())
        .collect_vec();
    let has = |names: &[&str]| words.iter().any(|word| names.contains(word));
    // More words are a sentence.
    if words.len() > 3 {
        None
    } else if has(&[
        "solution",
        "solutions",
        "answer",
        "answers",
        "solved",
        "smallest",
    ]) {
        Some(Role::Solution)
    } else if has(&["id"]) || matches!(words.last(), Some(&"no" | &"number")) {
        Some(Role::Id)
    } else if has(&["name", "title", "label"]) {
        Some(Role::Name)
    } else if has(&[
        "puzzle",
        "puzzles",
        "quiz",
        "quizzes",
        "question",
        "questions",
    ]) {
        Some(Role::Puzzle)
    } else {
        has(&["grid", "board", "givens", "sudoku", "problem", "input"]).then_some(Role::Grid)
    }
}

pub(super) struct Key {
    pub name: String,
    pub role: Option<Role>,
    may_declare: bool,
    holds_rules: bool,
}

impl Key {
    pub fn new(name: String) -> Self {
        Self {
            role: role(&name),
            may_declare: variants::may_declare(&name),
            holds_rules: RULE_KEYS.contains(&&*name.to_lowercase())
                || variants::sign(&name).is_some(),
            name,
        }
    }

    /// Its role, if that is to hold a puzzle.
    fn rank(&self) -> Option<Role> {
        self.role.filter(|&role| role <= Role::Grid)
    }
}

pub(super) struct Field<'a> {
    pub key: &'a Key,
    pub text: &'a str,
    /// False for a JSON list or object, whose text is then as written.
    pub is_scalar: bool,
}

impl Field<'_> {
    fn is_empty(&self) -> bool {
        let text = self
            .text
            .trim_matches(|mark: char| mark.is_whitespace() || "[]{}".contains(mark));
        ["", "0", "null", "none", "false"]
            .iter()
            .any(|empty| empty.eq_ignore_ascii_case(text))
    }

    fn sign(&self) -> Option<String> {
        let is_rule = self.key.holds_rules && !self.is_empty();
        (is_rule.then(|| format!("the field {:?}", self.key.name)))
            .or_else(|| self.is_scalar.then(|| variants::sign(self.text))?)
    }
}

/// A table's row or a JSON object.
pub(super) struct Record<'a> {
    pub fields: Vec<Field<'a>>,
    pub line: u64,
    pub column: usize,
    pub is_row: bool,
}

impl Record<'_> {
    /// Its puzzles, given a way to find the grids in the field at an index.
    pub fn read(
        &self,
        decoder: &mut Decoder,
        mut grids: impl FnMut(usize, &mut Decoder) -> Vec<Found>,
    ) -> Vec<Found> {
        let around = (decoder.kinds.clone(), decoder.boxes);
        let declaring = self
            .fields
            .iter()
            .filter(|field| field.key.may_declare && field.text.len() <= LONGEST_ATTRIBUTE);
        let declared = decoder.declare(declaring.map(|field| (&*field.key.name, field.text)));
        let boxes = self
            .fields
            .iter()
            .find(|field| field.key.name.eq_ignore_ascii_case("box"));
        decoder.boxes = decoder
            .boxes
            .or(boxes.and_then(|field| field.text.parse().ok()));
        let in_field = |(index, field): (usize, &Field)| match field.key.role {
            Some(Role::Solution) => Vec::new(),
            Some(Role::Puzzle | Role::Grid) if field.is_scalar && field.text.is_empty() => {
                vec![self.missing()]
            }
            _ => grids(index, decoder),
        };
        let found = self.fields.iter().enumerate().map(in_field).collect_vec();
        (decoder.kinds, decoder.boxes) = around;

        let says_more = |(field, found): &(&Field, &Vec<Found>)| {
            !found.iter().any(|found| {
                field.key.rank().is_some()
                    || found.is_telling() && !matches!(found.content, Content::Bad(_))
            })
        };
        let others = self
            .fields
            .iter()
            .zip(&found)
            .filter(says_more)
            .map(|(field, _)| field)
            .collect_vec();
        let mut puzzles = self.choose(found);
        let sign = others.iter().find_map(|field| field.sign());
        for puzzle in puzzles.iter_mut().filter(|puzzle| !puzzle.states_rules) {
            puzzle.sign = puzzle.sign.take().or(sign.clone());
            if let Err(error) = &declared {
                puzzle.content = Content::Bad(Fault::new(self.line, self.column, error));
            }
        }
        self.label(&mut puzzles, others);
        puzzles
    }

    fn missing(&self) -> Found {
        let place = if self.is_row { "row" } else { "object" };
        let message = format!(
            "expected a puzzle in this {place}, found nothing; restore it or remove the {place}"
        );
        Found {
            is_faint: true,
            ..Found::bad(Fault::new(self.line, self.column, message))
        }
    }

    /// The puzzles among the grids of each field, less solutions, copies and what is only metadata.
    fn choose(&self, found: Vec<Vec<Found>>) -> Vec<Found> {
        let mut groups = self
            .fields
            .iter()
            .zip(found)
            .filter(|(_, found)| !found.is_empty())
            .collect_vec();
        // A results folder keeps a variant whole under `rules`, and its givens again under `grid`.
        if let Some(index) = groups
            .iter()
            .position(|(field, found)| field.key.name == "rules" && found[0].states_rules)
        {
            return groups.swap_remove(index).1;
        }
        let map = groups
            .extract_if(
                ..,
                |(_, found)| matches!(&found[..], [only] if only.is_map()),
            )
            .last();
        let is_open = |found: &[Found]| !found.iter().all(Found::is_finished);
        let has_puzzle = groups
            .iter()
            .any(|(_, found)| is_open(found) && found.iter().any(Found::is_telling));
        groups.retain(|(field, found)| {
            found.iter().any(Found::is_telling) || field.key.rank().is_some() && !has_puzzle
        });
        let counts = groups
            .iter()
            .filter(|(_, found)| is_open(found))
            .map(|(_, found)| found.len())
            .collect_vec();
        groups.retain(|(_, found)| is_open(found) || !counts.contains(&found.len()));
        // A prompt repeats the puzzle that another field holds.
        groups.dedup_by(|(one, own), (other, others)| {
            (one.is_scalar || other.is_scalar)
                && one.text.len() != other.text.len()
                && own.len() == 1
                && others.len() == 1
                && own[0].content == others[0].content
                && one.key.rank().is_none()
        });
        // Beside one puzzle whose key says so, whatever is less surely a puzzle is its metadata.
        let best = groups
            .iter()
            .filter_map(|(field, _)| field.key.rank())
            .min();
        if groups
            .iter()
            .filter(|(field, _)| field.key.rank() == best)
            .map(|(_, found)| found.len())
            .sum::<usize>()
            == 1
        {
            groups.retain(|(field, _)| field.key.rank() == best);
        }
        let mut puzzles = groups
            .into_iter()
            .flat_map(|(_, found)| found)
            .collect_vec();
        if let Some((_, map)) = map {
            puzzles
                .iter_mut()
                .for_each(|puzzle| _ = puzzle.take_map(&map[0]));
        }
        let is_promise = |field: &Field| {
            matches!(field.key.role, Some(Role::Puzzle | Role::Solution))
                && !field.key.name.ends_with('s')
                && !["true", "false"].contains(&field.text)
        };
        if puzzles.is_empty() && (self.is_row || self.fields.iter().any(is_promise)) {
            puzzles.push(self.missing());
        }
        puzzles
    }

    /// Gives the puzzles a name and attributes from the `others` of the fields.
    fn label(&self, puzzles: &mut [Found], mut others: Vec<&Field>) {
        others.retain(|field| field.is_scalar && field.key.role != Some(Role::Solution));
        let with = |role| {
            others
                .iter()
                .positions(move |field| field.key.role == Some(role))
        };
        let name = match self.is_row {
            true => with(Role::Id)
                .chain(with(Role::Name))
                .chain(with(Role::Puzzle))
                .next(),
            false => with(Role::Id).rev().chain(with(Role::Name)).next(),
        };
        let name = name
            .map(|index| others.remove(index).text)
            .filter(|name| !name.is_empty());
        if let ([only], Some(name)) = (&mut *puzzles, name)
            && (self.is_row || only.label.id.is_none())
        {
            only.label.id = Some(name.to_owned());
        }
        others.retain(|field| match self.is_row {
            true => !field.text.is_empty() && !field.key.name.is_empty(),
            false => field.text.len() <= LONGEST_ATTRIBUTE,
        });
        for puzzle in puzzles {
            puzzle.is_row = self.is_row;
            let own = &mut puzzle.label.attributes;
            for field in others.iter().take(MAX_ATTRIBUTES.saturating_sub(own.len())) {
                if own.iter().all(|(key, _)| *key != field.key.name) {
                    own.push((field.key.name.clone(), field.text.to_owned()));
                }
            }
        }
    }
}
