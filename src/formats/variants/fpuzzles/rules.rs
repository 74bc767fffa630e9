//! The keys of f-puzzles that state rules, as the bench's named rules.

use std::collections::BTreeMap;

use itertools::{Itertools, iproduct};
use serde::Deserialize;
use serde_json::Value;

use super::{Document, is_set, number};
use crate::formats::variants::plain::read_cell;
use crate::puzzle::{Parsed, Rule, Variant, neighbours, refuse};

const DRAWINGS: [&str; 5] = ["line", "circle", "rectangle", "text", "cage"];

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

/// The rules that the keys so far state.
pub(super) struct Rules<'a> {
    blank: &'a Variant,
    pub all: Vec<Rule>,
    /// The neighbours that a dot, an X or a V joins, with its key and its number.
    marked: Vec<([usize; 2], &'a str, u128)>,
}

impl<'a> Rules<'a> {
    pub fn new(blank: &'a Variant) -> Self {
        Self {
            blank,
            all: Vec::new(),
            marked: Vec::new(),
        }
    }

    pub fn add(&mut self, word: &str, numbers: Vec<u128>, cells: Vec<usize>) -> Parsed<()> {
        self.all.push(self.blank.rule(word, numbers, cells)?);
        Ok(())
    }

    pub fn read_keys(&mut self, keys: &'a BTreeMap<String, Value>) -> Parsed<()> {
        let (side, mut refused) = (self.blank.structure().width, Vec::new());
        let has_both = keys.contains_key("diagonal+") && keys.contains_key("diagonal-");
        let is_of_a_rule =
            |item: &Value| is_set(&item["fromConstraint"]) || is_set(&item["isNewConstraint"]);
        for (key, value) in keys {
            let falling = (0..side).map(|row| row * (side + 1));
            let rising = (1..=side).map(|row| row * (side - 1));
            match key.as_str() {
                "diagonal+" if !has_both => self.add("distinct", vec![], rising.collect())?,
                "diagonal-" if !has_both => self.add("distinct", vec![], falling.collect())?,
                "diagonal+" | "diagonal-" | "nonconsecutive" => {}
                "antiknight" | "antiking" => self.add(key, vec![], vec![])?,
                "disjointgroups" => self.add("disjoint", vec![], vec![])?,
                // The editor draws its newer rules with these, and says so. Any other may be a rule.
                key if DRAWINGS.contains(&key) => {
                    if !(value.as_array()).is_some_and(|items| items.iter().all(is_of_a_rule)) {
                        refused.push(format!("{key} (a drawing, which may stand for a rule)"));
                    }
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
            let refused = refused.join(", ");
            refuse!("the bench cannot honour these rules of f-puzzles: {refused}");
        }
        Ok(())
    }

    /// False if it is of no rule that the bench has.
    fn read_clue(&mut self, key: &'a str, clue: &Clue) -> Parsed<bool> {
        let grid = self.blank.structure();
        let cells = |names: &[String]| -> Parsed<Vec<_>> {
            names.iter().map(|name| read_cell(name, grid)).collect()
        };
        let written = clue.value.as_ref().filter(|value| is_set(value));
        let value = || written.map(number).transpose();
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
                let Ok(mut pair) = <[usize; 2]>::try_from(cells(&clue.cells)?) else {
                    refuse!("each {key} joins two cells");
                };
                let letter = written.and_then(Value::as_str).map(str::to_uppercase);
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
                pair.sort_unstable();
                self.marked.push((pair, key, number));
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
    pub fn read_negatives(&mut self, document: &Document) -> Parsed<()> {
        let mut negatives: Vec<_> = document.negative.iter().map(String::as_str).collect();
        if let Some(other) = (negatives.iter()).find(|&&key| key != "ratio" && key != "xv") {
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
        let is_marked_so = |key: &str, a: u128, b: u128| match key {
            "difference" => a.abs_diff(b) == 1,
            "ratio" => a == 2 * b || b == 2 * a,
            _ => a + b == 5 || a + b == 10,
        };
        let pairs =
            (0..side * side).flat_map(|cell| neighbours(cell, side).map(move |next| [cell, next]));
        for pair in pairs.filter(|[cell, next]| cell < next) {
            // Any dot lifts the negatives of dots, and an X or a V that of both.
            let mut barred = negatives.clone();
            for (_, mark, _) in self.marked.iter().filter(|(cells, ..)| *cells == pair) {
                barred.retain(|&key| (key == "xv") != (*mark == "xv"));
            }
            if !barred.is_empty() {
                let kept = iproduct!(digits.clone(), digits.clone());
                let kept = kept.filter(|&(a, b)| !barred.iter().any(|key| is_marked_so(key, a, b)));
                let kept = kept.flat_map(<[_; 2]>::from).collect();
                self.add("pairs", kept, pair.to_vec())?;
            }
        }
        Ok(())
    }
}

fn usual_number(dot: &str) -> u128 {
    if dot == "ratio" { 2 } else { 1 }
}
