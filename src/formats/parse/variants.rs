//! The one place where the forms of the variants enter the reader.

use crate::formats::error::Fault;
use crate::formats::variants;
use crate::puzzle::Puzzle;

/// The most parts, between commas, that a game ID has.
const MAX_PARTS: usize = 4;
/// Far more than the largest variant needs.
const MAX_TYPED_BYTES: usize = 1 << 20;

/// Reads a game ID, or gives `None` if `field` does not begin like one. A field is a stretch of
/// a line without spaces or quotes, and begins at `column`. The next columns of a CSV row may
/// follow the ID.
pub(super) fn game_id(field: &str, line: u64, column: usize) -> Option<Result<Puzzle, Fault>> {
    if !field.contains(':') {
        return None;
    }
    let field = field.split(';').next()?;
    let ends = field.match_indices(',').map(|(end, _)| end);
    let mut last = None;
    for end in ends.chain([field.len()]).take(MAX_PARTS) {
        match variants::import(&field[..end]) {
            Some(Ok(puzzle)) => return Some(Ok(puzzle)),
            Some(Err(error)) => last = Some(Err(Fault::new(line, column, error))),
            None => {}
        }
    }
    last
}

/// A puzzle typed over several lines, while they are gathered.
pub(super) struct Typed {
    text: String,
    line: u64,
    has_body: bool,
    /// Whether the next puzzle began right after the opening line.
    may_be_title: bool,
}

impl Typed {
    /// Begins a puzzle if this line opens one. Comments never come here.
    pub fn open(text: &str, line: u64) -> Option<Self> {
        // A title such as `Sudoku 4` is far more common than a heading with a capital.
        let is_title = text.trim_start().starts_with('S') && variants::read(text).is_none();
        (variants::is_heading(text) && !is_title).then(|| Self {
            text: text.to_owned(),
            line,
            has_body: false,
            may_be_title: false,
        })
    }

    /// Whether the opening line holds the whole puzzle.
    pub fn is_one_line(&self) -> bool {
        let opening = || self.text.split('#').next().unwrap_or_default();
        !self.has_body && opening().contains(';')
    }

    /// Takes the next line, which may be empty. False if the puzzle ended before it.
    pub fn take(&mut self, text: &str, line: u64) -> bool {
        if self.is_one_line() {
            return false;
        }
        let Some(first) = text.split_whitespace().next() else {
            return !self.has_body;
        };
        if variants::is_heading(text) || game_id(first, line, 1).is_some() {
            self.may_be_title = !self.has_body && !variants::is_heading(text);
            return false;
        }
        self.has_body = true;
        if self.text.len() <= MAX_TYPED_BYTES {
            self.text.extend(["\n", text]);
        }
        true
    }

    /// A puzzle on one line may be followed by a tab and its solution, as a classic one may.
    fn before_its_solution(&self) -> Option<Puzzle> {
        let (own, solution) = self.text.trim_end().rsplit_once('\t')?;
        let variant = variants::read(own)?.ok()?;
        let is_grid = solution.len() == variant.givens().cells().len()
            && solution.bytes().all(|byte| byte.is_ascii_digit());
        (self.is_one_line() && is_grid).then_some(variant)
    }

    /// The puzzle. `None` if the opening line stood alone, and so was only a title.
    pub fn finish(self) -> Option<Result<Puzzle, Fault>> {
        if self.text.len() > MAX_TYPED_BYTES {
            let message = "this puzzle is longer than 1 MiB; end each puzzle with an empty line";
            return Some(Err(Fault::new(self.line, 1, message)));
        }
        let read = variants::read(&self.text)?;
        match read.or_else(|error| self.before_its_solution().ok_or(error)) {
            Err(_) if self.may_be_title => None,
            read => Some(read.map_err(|error| Fault::new(self.line, 1, error))),
        }
    }
}
