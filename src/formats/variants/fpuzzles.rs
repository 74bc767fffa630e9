//! f-puzzles, in which setters share puzzles with composed rules: its JSON, and links that pack it.
//!
//! Every key is honoured, known to state no rule, or refused by name.

use std::collections::BTreeMap;

use itertools::{Itertools, iproduct};
use percent_encoding::percent_decode_str;
use serde::Deserialize;
use serde_json::Value;

use super::plain::read_cell;
use crate::puzzle::error::{Parsed, VariantError, refuse};
use crate::puzzle::{BoxShape, Kind, Puzzle, Rule, Variant, neighbours};

/// What comes before the packed JSON, at f-puzzles and at SudokuPad.
const PREFIXES: [&str; 3] = ["?load=", "fpuzzles", "fpuz"];
/// `{"`, packed.
const OPENING: &str = "N4I";
/// A link can unpack to the square of its length, so this keeps that within memory.
const MAX_PACKED_BYTES: usize = 20_000;
/// The largest that the editor makes.
const MAX_SIDE: usize = 16;
/// Keys that state no rule.
const REMARKS: [&str; 7] = [
    "author",
    "ruleset",
    "solution",
    "successMessage",
    "highlightConflicts",
    "disabledlogic",
    "truecandidatesoptions",
];
const DRAWINGS: [&str; 5] = ["line", "circle", "rectangle", "text", "cage"];

/// A puzzle and its title.
pub(crate) type Titled = (Puzzle, Option<String>);

#[derive(Deserialize)]
struct Document {
    size: usize,
    title: Option<String>,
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

/// One use of a rule.
#[derive(Deserialize)]
struct Clue {
    cell: Option<String>,
    #[serde(default)]
    cells: Vec<String>,
    #[serde(default)]
    lines: Vec<Vec<String>>,
    value: Option<Value>,
}

/// Reads a link; `None` if `text` is not one.
pub(crate) fn from_link(text: &str) -> Option<Parsed<Titled>> {
    let after = |prefix| Some(text.rsplit_once(prefix)?.1).filter(|rest| rest.starts_with(OPENING));
    let Some(packed) = PREFIXES.into_iter().find_map(after) else {
        let is_link = [
            "f-puzzles.com/",
            "sudokupad.app/",
            "crackingthecryptic.com/",
        ];
        let refusal = "this link holds no f-puzzles rules, only drawings or a short name; \
                       use the f-puzzles link with `?load=`, or type the plain form";
        let is_link = is_link.iter().any(|site| text.contains(site));
        return is_link.then(|| Err(VariantError(refusal.to_owned())));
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
        .map_err(|error| VariantError(format!("this is not an f-puzzles puzzle: {error}")))?;
    (document.keys).retain(|key, value| !REMARKS.contains(&key.as_str()) && is_set(value));
    let blank = document.blank()?;
    let mut reader = Reader {
        blank: &blank,
        rules: Vec::new(),
        marked: Vec::new(),
    };
    let mut givens = Vec::new();
    for (cell, square) in document.grid.iter().flatten().enumerate() {
        let given = square.value.as_ref().filter(|_| square.given);
        givens.push(match given.map(number).transpose()? {
            Some(digit) if digit > document.size as u128 || digit == 0 => {
                refuse!("the given {digit} is not a digit of this grid")
            }
            digit => digit.unwrap_or(0) as u8,
        });
        if let Some(digits) = square
            .given_pencil_marks
            .clone()
            .filter(|digits| !digits.is_empty())
        {
            reader.add("allow", digits, vec![cell])?;
        }
    }
    reader.read_keys(&document.keys)?;
    reader.read_negatives(&document)?;
    let rules = reader.rules;
    let puzzle = blank.with_rules(rules)?.with_givens(&givens).into();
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
        let usual = BoxShape::for_side(side)
            .or_else(|_| BoxShape::new(1, side))
            .ok();
        let usual_box =
            |cell| usual.map_or(cell / side, |shape| shape.box_at(cell / side, cell % side));
        let regions = self.grid.iter().flatten().enumerate();
        let regions = regions.map(|(cell, square)| match square.region? {
            -1 => Some(usual_box(cell) as i64),
            region => Some(region),
        });
        let regions: Vec<_> = regions.collect();
        let is_usual = |(cell, &region)| region == Some(usual_box(cell) as i64);
        match usual {
            Some(shape) if regions.iter().enumerate().all(is_usual) => {
                Variant::blank(&kinds, shape)
            }
            _ if regions.iter().all(Option::is_none) => {
                Variant::blank(&kinds, BoxShape::new(1, side)?)
            }
            _ if regions.contains(&None) => {
                refuse!("the bench takes no grid in which only some cells have a region")
            }
            _ => {
                kinds.push(Kind::Jigsaw);
                Variant::blank(&kinds, side)?.with_map(&regions)
            }
        }
    }
}

struct Reader<'a> {
    blank: &'a Variant,
    rules: Vec<Rule>,
    /// The neighbours that a dot, an X or a V joins, with its key and its number.
    marked: Vec<([usize; 2], &'a str, u128)>,
}

impl<'a> Reader<'a> {
    fn add(&mut self, word: &str, numbers: Vec<u128>, cells: Vec<usize>) -> Parsed<()> {
        self.rules.push(self.blank.rule(word, numbers, cells)?);
        Ok(())
    }

    fn read_keys(&mut self, keys: &'a BTreeMap<String, Value>) -> Parsed<()> {
        let (side, mut refused) = (self.blank.structure().width, Vec::new());
        let has_both = keys.contains_key("diagonal+") && keys.contains_key("diagonal-");
        for (key, value) in keys {
            let diagonal = |column: &dyn Fn(usize) -> usize| {
                (0..side).map(|row| row * side + column(row)).collect()
            };
            match key.as_str() {
                "diagonal+" if !has_both => {
                    self.add("distinct", vec![], diagonal(&|row| side - 1 - row))?
                }
                "diagonal-" if !has_both => self.add("distinct", vec![], diagonal(&|row| row))?,
                "diagonal+" | "diagonal-" | "nonconsecutive" => {}
                "antiknight" | "antiking" => self.add(key, vec![], vec![])?,
                "disjointgroups" => self.add("disjoint", vec![], vec![])?,
                // The editor draws its newer rules with these, and says so. Any other may be a rule.
                drawing if DRAWINGS.contains(&drawing) => {
                    let is_of_a_rule = |item: &Value| {
                        is_set(&item["fromConstraint"]) || is_set(&item["isNewConstraint"])
                    };
                    let is_known = value
                        .as_array()
                        .is_some_and(|items| items.iter().all(is_of_a_rule));
                    refused.extend(
                        (!is_known)
                            .then(|| format!("{key} (a drawing, which may stand for a rule)")),
                    );
                }
                _ => {
                    let clues = Vec::<Clue>::deserialize(value).unwrap_or_default();
                    let mut is_known = !clues.is_empty();
                    for clue in &clues {
                        is_known &= self.read_clue(key, clue)?;
                    }
                    refused.extend((!is_known).then(|| key.clone()));
                }
            }
        }
        if !refused.is_empty() {
            refuse!(
                "the bench cannot honour these rules of f-puzzles: {}",
                refused.join(", ")
            );
        }
        Ok(())
    }

    /// False if it is of no rule that the bench has.
    fn read_clue(&mut self, key: &'a str, clue: &Clue) -> Parsed<bool> {
        let grid = self.blank.structure();
        let cells = |names: &[String]| -> Parsed<Vec<_>> {
            names.iter().map(|name| read_cell(name, grid)).collect()
        };
        let value = || {
            clue.value
                .as_ref()
                .filter(|value| is_set(value))
                .map(number)
                .transpose()
        };
        match key {
            "killercage" | "extraregion" => match value()? {
                Some(sum @ 1..) => self.add("", vec![sum], cells(&clue.cells)?)?,
                _ => self.add("distinct", vec![], cells(&clue.cells)?)?,
            },
            "littlekillersum" => {
                if let Some(sum) = value()? {
                    self.add("sum", vec![sum], cells(&clue.cells)?)?;
                }
            }
            "odd" | "even" => {
                let digits = (1 + u128::from(key == "even")..=grid.digits.into()).step_by(2);
                self.add("allow", digits.collect(), cells(clue.cell.as_slice())?)?;
            }
            "difference" | "ratio" | "xv" => {
                let Ok(pair) = <[usize; 2]>::try_from(cells(&clue.cells)?) else {
                    refuse!("each {key} joins two cells");
                };
                let letter = clue
                    .value
                    .as_ref()
                    .and_then(Value::as_str)
                    .map(str::to_uppercase);
                let number = match (key, letter.as_deref()) {
                    ("xv", Some("X")) => 10,
                    ("xv", Some("V")) => 5,
                    ("xv", _) => refuse!("each xv is an X or a V"),
                    _ => value()?.unwrap_or(usual_number(key)),
                };
                let (word, numbers) = match (key, number) {
                    ("difference", 1) => ("white", vec![]),
                    ("difference", _) => ("-", vec![number]),
                    ("ratio", 2) => ("black", vec![]),
                    ("ratio", _) => ("/", vec![number]),
                    _ => ("sum", vec![number]),
                };
                self.add(word, numbers, pair.to_vec())?;
                self.marked
                    .push(([pair[0].min(pair[1]), pair[0].max(pair[1])], key, number));
            }
            "arrow" if clue.cells.len() != 1 => {
                refuse!("the bench takes no arrow whose bulb has several cells")
            }
            "arrow" | "thermometer" | "palindrome" | "renban" | "whispers" => {
                for line in &clue.lines {
                    let line = cells(line)?;
                    match key {
                        _ if line.len() < 2 => {}
                        "arrow" if line[..1] != cells(&clue.cells)? => {
                            refuse!("each line of an arrow begins in its bulb")
                        }
                        "thermometer" => self.add("thermo", vec![], line)?,
                        "renban" => self.add(key, vec![], line.into_iter().unique().collect())?,
                        "whispers" => {
                            let half = u128::from(grid.digits.div_ceil(2));
                            self.add("whisper", vec![value()?.unwrap_or(half)], line)?;
                        }
                        _ => self.add(key, vec![], line)?,
                    }
                }
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Neighbours that no mark joins are not as such a mark would make them.
    fn read_negatives(&mut self, document: &Document) -> Parsed<()> {
        let mut negatives: Vec<_> = document.negative.iter().map(String::as_str).collect();
        if let Some(other) = negatives
            .iter()
            .find(|key| !matches!(**key, "ratio" | "xv"))
        {
            refuse!("the bench cannot honour this rule of f-puzzles: negative {other}");
        }
        let has_dots = self.marked.iter().any(|&(_, key, _)| key != "xv");
        match document.keys.contains_key("nonconsecutive") {
            true if has_dots => negatives.push("difference"),
            true => self.add("nonconsecutive", vec![], vec![])?,
            false => {}
        }
        let is_unusual = |&&(_, key, number): &&(_, &str, _)| {
            key != "xv" && negatives.contains(&key) && number != usual_number(key)
        };
        if let Some((_, key, number)) = self.marked.iter().find(is_unusual) {
            refuse!(
                "programs disagree on what a negative {key} forbids beside a {key} of {number}"
            );
        }
        let (side, digits) = (document.size, 1..=document.size as u128);
        let later = |cell| {
            neighbours(cell, side)
                .filter(move |&next| next > cell)
                .map(move |next| [cell, next])
        };
        for pair in (0..side * side).flat_map(later) {
            let is_spared = |key| {
                self.marked
                    .iter()
                    .any(|&(cells, mark, _)| cells == pair && (mark == "xv") == (key == "xv"))
            };
            let barred: Vec<_> = negatives
                .iter()
                .copied()
                .filter(|&key| !is_spared(key))
                .collect();
            let is_marked_so = |key: &str, a: u128, b: u128| match key {
                "difference" => a.abs_diff(b) == 1,
                "ratio" => a == 2 * b || b == 2 * a,
                _ => a + b == 5 || a + b == 10,
            };
            if !barred.is_empty() {
                let kept = iproduct!(digits.clone(), digits.clone());
                let kept = kept.filter(|&(a, b)| !barred.iter().any(|key| is_marked_so(key, a, b)));
                self.add(
                    "pairs",
                    kept.flat_map(<[_; 2]>::from).collect(),
                    pair.to_vec(),
                )?;
            }
        }
        Ok(())
    }
}

fn usual_number(dot: &str) -> u128 {
    if dot == "ratio" { 2 } else { 1 }
}

/// Whether a value says anything.
fn is_set(value: &Value) -> bool {
    !(value.is_null()
        || value == false
        || value == ""
        || value.as_array().is_some_and(Vec::is_empty))
}

/// A whole number, which is usually in quotes.
fn number(value: &Value) -> Parsed<u128> {
    let text = value.as_str().and_then(|text| super::number(text.trim()));
    match text.or(value.as_u64().map(u128::from)) {
        Some(number) => Ok(number),
        None => refuse!("the clue {value} is not a whole number"),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn document(keys: Value) -> Value {
        let mut document = json!({"size": 4, "title": "T", "grid": vec![vec![json!({}); 4]; 4]});
        (document.as_object_mut().unwrap()).extend(keys.as_object().unwrap().clone());
        document
    }

    fn line(json: &Value) -> String {
        from_json(json)
            .unwrap()
            .map_or_else(|error| error.to_string(), |(puzzle, _)| puzzle.line())
    }

    #[test]
    fn each_key_becomes_its_rule() {
        let (cells, lines) = (["R1C2", "R1C1"], [["R1C2", "R1C1"]]);
        for (keys, plain) in [
            (
                json!({"diagonal+": true, "diagonal-": true, "antiking": false}),
                "diagonal 4",
            ),
            (
                json!({"diagonal+": true}),
                "sudoku 4; distinct: r1c4 r2c3 r3c2 r4c1",
            ),
            (
                json!({"disjointgroups": true, "nonconsecutive": true}),
                "sudoku 4 nonconsecutive disjoint",
            ),
            (
                json!({"killercage": [{"cells": cells, "value": "3"}]}),
                "killer 2x2; 3: r1c1 r1c2",
            ),
            (
                json!({"killercage": [{"cells": cells}]}),
                "sudoku 4; distinct: r1c1 r1c2",
            ),
            (
                json!({"littlekillersum": [{"cell": "R0C1", "cells": cells, "value": "4"}]}),
                "sudoku 4; sum 4: r1c1 r1c2",
            ),
            (
                json!({"xv": [{"cells": cells, "value": "V"}]}),
                "sudoku 4; sum 5: r1c1 r1c2",
            ),
            (
                json!({"difference": [{"cells": cells, "value": "2"}]}),
                "sudoku 4; 2-: r1c1 r1c2",
            ),
            (
                json!({"ratio": [{"cells": cells}]}),
                "sudoku 4; black: r1c2 r1c1",
            ),
            (
                json!({"even": [{"cell": "R2C2"}]}),
                "sudoku 4; allow 2 4: r2c2",
            ),
            (
                json!({"thermometer": [{"lines": lines}]}),
                "sudoku 4; thermo: r1c2 r1c1",
            ),
            (
                json!({"arrow": [{"cells": ["R1C2"], "lines": lines}]}),
                "sudoku 4; arrow: r1c2 r1c1",
            ),
            (
                json!({"whispers": [{"lines": lines}], "line": [{"lines": lines, "fromConstraint": "Whispers"}]}),
                "sudoku 4; whisper 2: r1c2 r1c1",
            ),
        ] {
            assert_eq!(line(&document(keys)), plain);
        }
    }

    #[test]
    fn a_negative_spares_the_marked_neighbours() {
        let plain = line(&document(
            json!({"negative": ["ratio"], "difference": [{"cells": ["R1C1", "R1C2"]}]}),
        ));
        let rule = "pairs 1-1 1-3 1-4 2-2 2-3 3-1 3-2 3-3 3-4 4-1 4-3 4-4:";
        assert_eq!(plain.matches(rule).count(), 23);
        assert!(!plain.contains(&format!("{rule} r1c1 r1c2")));
    }

    #[test]
    fn what_cannot_be_honoured_is_refused_by_name() {
        for (keys, name) in [
            (
                json!({"sandwichsum": [{"cell": "R0C1", "value": "3"}]}),
                "sandwichsum",
            ),
            (json!({"somethingnew": true}), "somethingnew"),
            (
                json!({"circle": [{"cells": ["R1C1"]}]}),
                "circle (a drawing",
            ),
            (json!({"negative": ["quadruple"]}), "negative quadruple"),
            (
                json!({"killercage": [{"cells": ["R1C1"], "value": "<4"}]}),
                "<4",
            ),
            (json!({"odd": [{"cell": "R5C1"}]}), "R5C1"),
        ] {
            let refusal = from_json(&document(keys)).unwrap().unwrap_err().to_string();
            assert!(refusal.contains(name), "{refusal}");
        }
    }

    #[test]
    fn a_link_holds_the_same_as_its_json() {
        let mut json = document(json!({"antiknight": true}));
        json["grid"][0][0] = json!({"value": 3, "given": true});
        json["grid"][0][1] = json!({"value": 1});
        assert_eq!(line(&json), "sudoku 4 antiknight; 3.../..../..../....");
        let packed = lz_str::compress_to_base64(&json.to_string());
        let escaped = packed.replace('+', "%2B").replace('/', "%2F");
        for link in [
            format!("https://f-puzzles.com/?load={escaped}"),
            format!("fpuzzles{packed}"),
        ] {
            assert_eq!(from_link(&link), from_json(&json));
            assert!(from_link(&link[..link.len() - 20]).unwrap().is_err());
        }
        assert!(from_link("https://sudokupad.app/abc").unwrap().is_err());
        assert_eq!(from_link("https://example.org/"), None);
    }
}
