//! The words with which files name their rules, and a classic grid under the rules so named.

use super::ids::import;
use crate::puzzle::error::{Parsed, refuse};
use crate::puzzle::{Kind, Puzzle, Sudoku, Variant};

/// Well-known rules that the bench does not have.
const OTHER_RULES: &str = "samurai thermo thermometer arrow sandwich kropki anti antiknight antiking consecutive nonconsecutive \
                           evenodd oddeven futoshiki inequality disjoint asterisk girandola xv knight cage whisper renban palindrome";
/// Words that may stand in a declaration and add no rule.
const NO_RULE: &str = "normal regular basic plain vanilla default none null false puzzle grid and";

/// The words of a name such as `Sudoku-X`, `killerSudoku` or `even/odd`, in small letters.
fn words(text: &str) -> Vec<String> {
    let text = text.to_lowercase().replace("sudoku", " sudoku ");
    let mut words: Vec<_> = text.split(|mark: char| !mark.is_alphanumeric()).collect();
    words.retain(|word| !word.is_empty());
    let word = |index: usize| match (
        words[index],
        words.get(index.wrapping_sub(1)),
        words.get(index + 1),
    ) {
        // Beside other words an x is more often a size or a blank.
        ("x", None, None)
        | ("x", Some(&"sudoku"), _)
        | ("x", _, Some(&"sudoku"))
        | ("diagonals", ..) => "diagonal",
        ("even", _, Some(&"odd")) | ("odd", _, Some(&"even")) => "evenodd",
        (word, ..) => word,
    };
    (0..words.len())
        .map(|index| word(index).to_owned())
        .collect()
}

fn is_a_variant(word: &str) -> bool {
    let word = word.strip_suffix('s').unwrap_or(word);
    Kind::named(word).is_some_and(|kind| kind != Kind::Sudoku)
        || OTHER_RULES.split(' ').any(|rule| rule == word)
}

/// The word of `text` that hints at other rules than the classic ones, as a message names it.
pub(crate) fn sign(text: &str) -> Option<String> {
    // No title or prompt is longer, and a list of numbers need not be split into words.
    let text = &text[..text.floor_char_boundary(1 << 14)];
    text.contains(char::is_alphabetic).then_some(())?;
    let word = words(text).into_iter().find(|word| is_a_variant(word))?;
    Some(format!("the word {word:?}"))
}

/// The game ID in a word, and its puzzle. The other fields of a table's row may stand around it.
pub(crate) fn game_id(word: &str) -> Option<(&str, Parsed<Puzzle>)> {
    let (size, description) = word.split_once(':')?;
    // A time, or a label before a puzzle in digits, is no game.
    let first = description.split([',', ':']).next()?;
    if !first.is_empty() && first.bytes().all(|byte| b"0123456789.-".contains(&byte)) {
        return None;
    }
    let id = &word[size.rfind(',').map_or(0, |comma| comma + 1)..];
    // An ID has at most four parts.
    let ends = id.match_indices(',').map(|(end, _)| end).chain([id.len()]);
    let readings = ends.take(4).filter_map(|end| import(&id[..end]));
    Some((id, readings.reduce(|first, next| first.or(next))?))
}

/// Whether a key or column of this name can declare a kind.
pub(crate) fn may_declare(key: &str) -> bool {
    declared(key, "true")
        .or_else(|| declared(key, "killer"))
        .is_some()
}

/// The rules that a key and its value declare; `None` if they say nothing of rules.
pub(crate) fn declared(key: &str, value: &str) -> Option<Parsed<Vec<Kind>>> {
    let last = words(key).pop()?;
    let name = match last.as_str() {
        "variant" | "variants" | "variation" => value,
        // These keys also hold such words as `easy`.
        "kind" | "type" if sign(value).is_some() => value,
        word if is_a_variant(word) && value.eq_ignore_ascii_case("true") => word,
        _ => return None,
    };
    let mut kinds = Vec::new();
    for word in words(name) {
        let is_size = word.starts_with(|first: char| first.is_ascii_digit());
        match Kind::named(&word) {
            Some(Kind::Sudoku) => {}
            Some(kind) => kinds.push(kind),
            None if is_size || NO_RULE.split(' ').any(|own| own == word) => {}
            None => return Some(unknown(name)),
        }
    }
    Some(Ok(kinds))
}

/// Refuses rules by name.
pub(super) fn unknown<T>(name: &str) -> Parsed<T> {
    let kinds = Kind::listed();
    refuse!("{name:?} is not a variant that the bench takes; its kinds are {kinds}")
}

impl Sudoku {
    /// These givens under the rules of `kinds`, and in the regions of a jigsaw if there is a `map`.
    pub(crate) fn under(self, kinds: &[Kind], map: Option<&[impl PartialEq]>) -> Parsed<Puzzle> {
        if let Some(kind) = kinds
            .iter()
            .find(|kind| matches!(kind, Kind::Killer | Kind::Calcudoku))
        {
            refuse!(
                "a {kind} needs cages, and this grid has none; type it in the plain form, which begins `{kind} 9`"
            );
        }
        let variant = match map {
            Some(map) => {
                let jigsaw =
                    Variant::blank(&[kinds, &[Kind::Jigsaw]].concat(), self.shape().side())?;
                jigsaw.with_map(map)?
            }
            None if kinds.contains(&Kind::Jigsaw) => {
                refuse!(
                    "a jigsaw needs a map of its regions beside its givens, with a label for each cell"
                )
            }
            None if kinds.iter().all(|&kind| kind == Kind::Sudoku) => return Ok(self.into()),
            None => Variant::blank(kinds, self.shape())?,
        };
        Ok(variant.with_givens(self.givens().cells()).into())
    }
}
