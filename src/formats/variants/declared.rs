//! The words with which files name their rules, and a classic grid under the rules so named.

use itertools::{Itertools, chain};

use crate::puzzle::{Kind, Parsed, Puzzle, Size, Sudoku, Variant, refuse};

/// Well-known rules that the bench does not have.
const OTHER_RULES: &str = "samurai thermo thermometer arrow sandwich kropki anti antiknight antiking consecutive nonconsecutive \
                           evenodd oddeven futoshiki inequality disjoint asterisk girandola xv knight cage whisper renban palindrome";
/// Words that may stand in a declaration and add no rule.
const NO_RULE: &str = "normal regular basic plain vanilla default none null false puzzle grid and";

/// The words of a name such as `Sudoku-X`, `killerSudoku` or `even/odd`, in small letters.
fn words(text: &str) -> Vec<String> {
    let text = text.to_lowercase().replace("sudoku", " sudoku ");
    let words = text.split(|mark: char| !mark.is_alphanumeric());
    let words = chain!([""], words.filter(|word| !word.is_empty()), [""]);
    let words = words.tuple_windows().map(|around| match around {
        // Beside other words an x is more often a size or a blank.
        ("", "x", "") | ("sudoku", "x", _) | (_, "x", "sudoku") | (_, "diagonals", _) => "diagonal",
        (_, "even", "odd") | (_, "odd", "even") => "evenodd",
        (_, word, _) => word,
    });
    words.map(str::to_owned).collect()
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

/// Whether a key or column of this name can declare a kind.
pub(crate) fn may_declare(key: &str) -> bool {
    declared(key, "true").is_some() || declared(key, "killer").is_some()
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
    pub(crate) fn under(&self, kinds: &[Kind], map: Option<&[impl PartialEq]>) -> Parsed<Puzzle> {
        let has_cages = |kind: &&Kind| matches!(kind, Kind::Killer | Kind::Calcudoku);
        if let Some(kind) = kinds.iter().find(has_cages) {
            refuse!(
                "a {kind} needs cages, and this grid has none; type it in the plain form, which begins `{kind} 9`"
            );
        }
        let size = Size::Boxes(self.shape());
        let variant = match map {
            Some(map) => Variant::blank(&[kinds, &[Kind::Jigsaw]].concat(), size)?.with_map(map)?,
            None if kinds.contains(&Kind::Jigsaw) => refuse!(
                "a jigsaw needs a map of its regions beside its givens, with a label for each cell"
            ),
            None => Variant::blank(kinds, size)?,
        };
        Ok(variant.with_givens(self.givens().cells()).into())
    }
}
