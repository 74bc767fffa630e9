//! A row of a table or a JSON object: which of its fields hold puzzles, and what the others say.

use std::collections::HashSet;

use itertools::{Itertools, chain};

use super::digits::Decoder;
use super::found::{Content, Found};
use crate::formats::ReadError;
use crate::formats::variants;

/// Each puzzle gets a copy of the attributes around it, so an object's are bounded.
const MAX_ATTRIBUTES: usize = 64;
const LONGEST_ATTRIBUTE: usize = 200;
/// Keys that hold rules or drawings, in forms that differ from one program to the next.
const RULE_KEYS: &str =
    "rules ruleset regions zones constraints visual_elements drawings lines overlays underlays";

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
    let words = key.split(|mark: char| !mark.is_ascii_alphabetic());
    let words = words.filter(|word| !word.is_empty()).collect_vec();
    let has = |names: &str| names.split(' ').any(|name| words.contains(&name));
    // More words are a sentence.
    if words.len() > 3 {
        None
    } else if has("solution solutions answer answers solved smallest") {
        Some(Role::Solution)
    } else if has("id") || matches!(words.last(), Some(&"no" | &"number")) {
        Some(Role::Id)
    } else if has("name title label") {
        Some(Role::Name)
    } else if has("puzzle puzzles quiz quizzes question questions") {
        Some(Role::Puzzle)
    } else {
        has("grid board givens sudoku problem input").then_some(Role::Grid)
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
        let is_called = |key: &str| key.eq_ignore_ascii_case(&name);
        let is_sign = name.len() > 1 && variants::sign(&name).is_some();
        Self {
            role: role(&name),
            may_declare: variants::may_declare(&name),
            holds_rules: is_sign || RULE_KEYS.split(' ').any(is_called),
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
    pub text: String,
    /// False for a JSON list or object, whose text is then as written.
    pub is_scalar: bool,
}

impl Field<'_> {
    /// Whether it is long enough to hold a puzzle, or has the marks of a game ID or of a lost one.
    fn may_hold_grid(&self) -> bool {
        let is_marked = self.text.contains([':', '+', '#']) || self.key.name == "rules";
        (self.text.len() >= 16 || is_marked) && self.key.role != Some(Role::Solution)
    }

    /// Whether it shows that there should be a puzzle beside it or in it.
    fn promises_puzzle(&self) -> bool {
        let is_count_or_flag =
            self.key.name.ends_with('s') || ["true", "false"].contains(&&*self.text);
        matches!(self.key.role, Some(Role::Puzzle | Role::Solution)) && !is_count_or_flag
    }

    fn sign(&self) -> Option<String> {
        let text = self.text.trim_matches([' ', '\n', '[', ']', '{', '}']);
        let is_empty = |empty: &&str| empty.eq_ignore_ascii_case(text);
        if self.key.holds_rules && !["", "0", "null", "none", "false"].iter().any(is_empty) {
            return Some(format!("the field {:?}", self.key.name));
        }
        self.is_scalar.then(|| variants::sign(text))?
    }
}

/// A field, and the one or more grids in it.
struct Grids<'a> {
    field: &'a Field<'a>,
    found: Vec<Found>,
}

impl Grids<'_> {
    fn is_open(&self) -> bool {
        !self.found.iter().all(Found::is_finished)
    }

    fn is_telling(&self) -> bool {
        self.found.iter().any(Found::is_telling)
    }

    /// Whether it is one puzzle that another field has in another form, as a prompt does.
    fn repeats(&self, other: &Self) -> bool {
        let (own, theirs) = (self.field, other.field);
        let is_same = matches!((&self.found[..], &other.found[..]), ([one], [other]) if one.content == other.content);
        let is_other_form =
            (own.is_scalar || theirs.is_scalar) && own.text.len() != theirs.text.len();
        is_same && is_other_form && own.key.rank().is_none()
    }
}

/// A table's row or a JSON object.
pub(super) struct FieldSet<'a> {
    pub fields: Vec<Field<'a>>,
    pub line: u64,
    pub column: usize,
    pub is_row: bool,
}

impl FieldSet<'_> {
    /// Its puzzles, given a way to find the grids in the field at an index.
    pub fn read(
        &self,
        decoder: &mut Decoder,
        mut find: impl FnMut(usize, &mut Decoder) -> Vec<Found>,
    ) -> Vec<Found> {
        let (around, fields) = ((decoder.kinds.clone(), decoder.boxes), self.fields.iter());
        let declares =
            |field: &&Field| field.key.may_declare && field.text.len() <= LONGEST_ATTRIBUTE;
        let pairs = fields.clone().filter(declares);
        let declared = decoder.declare(pairs.map(|field| (&*field.key.name, &*field.text)));
        let mut boxes = fields.clone().filter(|field| field.key.name == "box");
        decoder.boxes = (decoder.boxes).or(boxes.find_map(|field| field.text.parse().ok()));
        let (mut grids, mut others) = (Vec::new(), Vec::new());
        for (index, field) in fields.enumerate() {
            let mut found = match field.key.rank() {
                Some(_) if field.text.is_empty() => vec![self.missing()],
                _ if field.may_hold_grid() => find(index, decoder),
                _ => Vec::new(),
            };
            // Cages and lines are lists of cells, but no damaged grids.
            let is_rule = field.key.holds_rules && field.key.rank().is_none();
            found.retain(|found| !(is_rule && found.is_bad() && !found.states_rules));
            if field.key.holds_rules {
                found.iter_mut().for_each(|found| found.sign = field.sign());
            }
            let is_grid =
                |found: &Found| field.key.rank().is_some() || found.is_telling() && !found.is_bad();
            others.extend((!found.iter().any(is_grid)).then_some(field));
            grids.extend((!found.is_empty()).then_some(Grids { field, found }));
        }
        (decoder.kinds, decoder.boxes) = around;

        let mut puzzles = choose(grids);
        if puzzles.is_empty() && (self.is_row || self.fields.iter().any(Field::promises_puzzle)) {
            puzzles.push(self.missing());
        }
        let sign = others.iter().find_map(|field| field.sign());
        for puzzle in puzzles.iter_mut().filter(|puzzle| !puzzle.states_rules) {
            puzzle.sign = puzzle.sign.take().or(sign.clone());
            if let Err(error) = &declared {
                puzzle.content = Content::Bad(ReadError::at(self.line, self.column, error));
            }
        }
        self.label(&mut puzzles, others);
        puzzles
    }

    fn missing(&self) -> Found {
        let place = if self.is_row { "row" } else { "object" };
        let message =
            format!("expected a puzzle in this {place}, found nothing; restore or remove it");
        Found::faint(ReadError::at(self.line, self.column, message))
    }

    /// Gives the puzzles a name and attributes from the `others` of the fields.
    fn label(&self, puzzles: &mut [Found], mut others: Vec<&Field>) {
        others.retain(|field| field.is_scalar && field.key.role != Some(Role::Solution));
        let roles = others.iter().map(|field| field.key.role);
        let with = |role| roles.clone().positions(move |own| own == Some(role));
        let name = match self.is_row {
            true => chain!(with(Role::Id), with(Role::Name), with(Role::Puzzle)).next(),
            false => chain!(with(Role::Id).rev(), with(Role::Name)).next(),
        };
        let name = name.map(|index| &others.remove(index).text);
        if let ([only], Some(name)) = (&mut *puzzles, name.filter(|name| !name.is_empty()))
            && (self.is_row || only.label.id.is_none())
        {
            only.label.id = Some(name.clone());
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
                    own.push((field.key.name.clone(), field.text.replace('\n', " ")));
                }
            }
        }
    }
}

/// The puzzles among the grids of a record's fields.
fn choose(mut all: Vec<Grids>) -> Vec<Found> {
    // A results folder keeps a variant whole under `rules`, and its givens again under `grid`.
    let is_whole = |grids: &Grids| grids.field.key.name == "rules" && grids.found[0].states_rules;
    if let Some(index) = all.iter().position(is_whole) {
        return all.swap_remove(index).found;
    }
    let are_maps = |grids: &mut Grids| grids.found.iter().all(Found::is_map);
    let map = all.extract_if(.., are_maps).last();
    // What only looks like cells counts where a key promises a puzzle and no other field has one.
    let has_puzzle = (all.iter()).any(|grids| grids.is_open() && grids.is_telling());
    all.retain(|grids| grids.is_telling() || grids.field.key.rank().is_some() && !has_puzzle);
    // Finished grids are the solutions of as many puzzles.
    let open = all.iter().filter(|grids| grids.is_open());
    let counts: HashSet<_> = open.map(|grids| grids.found.len()).collect();
    all.retain(|grids| grids.is_open() || !counts.contains(&grids.found.len()));
    all.dedup_by(|later, earlier| later.repeats(earlier));
    // Beside one puzzle whose key says so, whatever is less surely a puzzle is its metadata.
    let best = all.iter().filter_map(|grids| grids.field.key.rank()).min();
    let surest = all.iter().filter(|grids| grids.field.key.rank() == best);
    if surest.flat_map(|grids| &grids.found).count() == 1 {
        all.retain(|grids| grids.field.key.rank() == best);
    }
    let mut puzzles = all.into_iter().flat_map(|grids| grids.found).collect_vec();
    // One map serves every puzzle, and several go with them in order.
    let maps = map.iter().flat_map(|maps| &maps.found).cycle();
    for (puzzle, map) in puzzles.iter_mut().zip(maps) {
        puzzle.take_map(map);
    }
    puzzles
}
