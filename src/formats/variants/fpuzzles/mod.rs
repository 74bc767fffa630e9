//! f-puzzles, in which setters share puzzles with composed rules: its JSON, and links that pack it.
//!
//! Every key is honoured, known to state no rule, or refused by name.

mod rules;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use percent_encoding::percent_decode_str;
use serde::Deserialize;
use serde_json::Value;

use self::rules::Rules;
use crate::exact::{Truth, ground_truth};
use crate::puzzle::{BoxShape, Kind, Parsed, Puzzle, PuzzleError, Size, Variant, refuse};

/// What comes before the packed JSON, at f-puzzles and at SudokuPad.
const PREFIXES: [&str; 3] = ["?load=", "fpuzzles", "fpuz"];
const SITES: &str = "f-puzzles.com/ sudokupad.app/ crackingthecryptic.com/";
/// `{"`, packed.
const OPENING: &str = "N4I";
/// A link can unpack to the square of its length, so this keeps that within memory.
const MAX_PACKED_BYTES: usize = 20_000;
/// The largest that the editor makes.
const MAX_SIDE: usize = 16;
/// Keys that state no rule.
const REMARKS: [&str; 6] = [
    "author",
    "solution",
    "successMessage",
    "highlightConflicts",
    "disabledlogic",
    "truecandidatesoptions",
];

/// A puzzle and its title.
pub(crate) type Titled = (Puzzle, Option<String>);

#[derive(Deserialize)]
struct Document {
    size: usize,
    title: Option<String>,
    /// The rules in prose.
    ruleset: Option<String>,
    grid: Vec<Vec<Square>>,
    #[serde(default)]
    negative: Vec<String>,
    #[serde(flatten)]
    keys: BTreeMap<String, Value>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Square {
    value: Option<Value>,
    #[serde(default)]
    given: bool,
    given_pencil_marks: Option<Vec<u128>>,
    /// Absent for the usual box, and null for none.
    #[serde(default = "usual_box")]
    region: Option<i64>,
}

fn usual_box() -> Option<i64> {
    Some(-1)
}

/// Reads a link; `None` if `text` is not one.
pub(crate) fn from_link(text: &str) -> Option<Parsed<Titled>> {
    let after = |prefix| Some(text.rsplit_once(prefix)?.1).filter(|rest| rest.starts_with(OPENING));
    let Some(packed) = PREFIXES.into_iter().find_map(after) else {
        let refusal = "this link holds no f-puzzles rules, only drawings or a short name; \
                       use the f-puzzles link with `?load=`, or type the plain form";
        let is_link = SITES.split(' ').any(|site| text.contains(site));
        return is_link.then(|| Err(PuzzleError(refusal.to_owned())));
    };
    Some(unpack(packed).and_then(|json| read(&json)))
}

fn unpack(packed: &str) -> Parsed<Value> {
    let packed = percent_decode_str(packed.split(['&', '?', '#']).next().unwrap_or_default());
    let packed = packed.decode_utf8_lossy();
    if packed.len() > MAX_PACKED_BYTES {
        refuse!(
            "this f-puzzles link is longer than {MAX_PACKED_BYTES} bytes; give its JSON instead"
        );
    }
    let text = lz_str::decompress_from_base64(&packed).map(|text| String::from_utf16_lossy(&text));
    match text.and_then(|text| serde_json::from_str(&text).ok()) {
        Some(json) => Ok(json),
        None => refuse!("this f-puzzles link is damaged or cut short"),
    }
}

/// Reads the JSON; `None` unless it has a size and a grid of objects.
pub(crate) fn from_json(json: &Value) -> Option<Parsed<Titled>> {
    (json["size"].is_u64() && json["grid"][0][0].is_object()).then(|| read(json))
}

fn read(json: &Value) -> Parsed<Titled> {
    let mut document = Document::deserialize(json)
        .map_err(|error| PuzzleError(format!("this is not an f-puzzles puzzle: {error}")))?;
    (document.keys).retain(|key, value| !REMARKS.contains(&key.as_str()) && is_set(value));
    let blank = document.blank()?;
    let mut rules = Rules::new(&blank);
    let mut givens = Vec::new();
    for (cell, square) in document.grid.iter().flatten().enumerate() {
        let given = square.value.as_ref().filter(|_| square.given);
        givens.push(match given.map(number).transpose()? {
            Some(digit) if digit > document.size as u128 || digit == 0 => {
                refuse!("the given {digit} is not a digit of this grid")
            }
            digit => digit.unwrap_or(0) as u8,
        });
        if let Some(digits @ [_, ..]) = square.given_pencil_marks.as_deref() {
            rules.add("allow", digits.to_vec(), vec![cell])?;
        }
    }
    rules.read_keys(&document.keys)?;
    rules.read_negatives(&document)?;
    let rules = rules.all;
    let puzzle = Puzzle::from(blank.with_rules(rules)?.with_givens(&givens));
    let has_prose = !document.ruleset.unwrap_or_default().trim().is_empty();
    if has_prose && matches!(ground_truth(&puzzle), Truth::Several(_)) {
        refuse!(
            "the bench cannot honour the prose in this puzzle's ruleset, and its other rules leave \
             several solutions; type all its rules in the plain form"
        );
    }
    Ok((puzzle, document.title.filter(|title| !title.is_empty())))
}

impl Document {
    /// The grid with its boxes or regions, and its diagonals if it has both.
    fn blank(&self) -> Parsed<Variant> {
        let side = self.size;
        let is_square = self.grid.len() == side && self.grid.iter().all(|row| row.len() == side);
        if !is_square || !(2..=MAX_SIDE).contains(&side) {
            refuse!("the f-puzzles grid is not a square of side {side}, from 2 to {MAX_SIDE}");
        }
        let has_both = self.keys.contains_key("diagonal+") && self.keys.contains_key("diagonal-");
        let mut kinds = Vec::from_iter(has_both.then_some(Kind::Diagonal));
        // At a prime side the usual boxes are the rows.
        let rows = BoxShape::new(1, side);
        let usual = BoxShape::for_side(side).or(rows.clone()).ok();
        let usual_box =
            |cell| usual.map_or(cell / side, |shape| shape.box_at(cell / side, cell % side)) as i64;
        let regions = self.grid.iter().flatten().enumerate();
        let regions = regions.map(|(cell, square)| match square.region? {
            -1 => Some(usual_box(cell)),
            region => Some(region),
        });
        let regions: Vec<_> = regions.collect();
        let is_usual = |(cell, &region)| region == Some(usual_box(cell));
        let shape = match usual {
            Some(shape) if regions.iter().enumerate().all(is_usual) => shape,
            _ if regions.iter().all(Option::is_none) => rows?,
            _ if regions.contains(&None) => {
                refuse!("the bench takes no grid in which only some cells have a region")
            }
            _ => {
                kinds.push(Kind::Jigsaw);
                return Variant::blank(&kinds, Size::Side(side))?.with_map(&regions);
            }
        };
        Variant::blank(&kinds, Size::Boxes(shape))
    }
}

/// Whether a value says anything.
fn is_set(value: &Value) -> bool {
    let is_empty = value == "" || value.as_array().is_some_and(Vec::is_empty);
    !(is_empty || value.is_null() || value == false)
}

/// A whole number, which is usually in quotes.
fn number(value: &Value) -> Parsed<u128> {
    let text = value.as_str().and_then(|text| super::number(text.trim()));
    match text.or(value.as_u64().map(u128::from)) {
        Some(number) => Ok(number),
        None => refuse!("the clue {value} is not a whole number"),
    }
}
