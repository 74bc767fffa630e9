//! Where puzzles come from: files, folders, standard input and typed text.

use std::ffi::OsStr;
use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::ReadError;
use super::read::looks_typed;

/// Something that holds puzzles.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Input {
    /// A file, or every file under a folder in natural order (`p2` before `p10`).
    Path(PathBuf),
    /// Standard input.
    Stdin,
    /// Text in memory.
    Text {
        /// What stands for a file's name in errors and in the names of puzzles.
        name: String,
        /// The content.
        text: String,
    },
}

impl Input {
    /// What a command-line argument means: `-` is standard input, and what looks like a puzzle
    /// is one unless a file has that name.
    pub fn from_argument(argument: impl AsRef<OsStr>) -> Self {
        let path = Path::new(&argument);
        match path.to_str() {
            Some("-") => Self::Stdin,
            Some(text) if !path.exists() && looks_typed(text) => Self::Text {
                name: "argument".to_owned(),
                text: text.to_owned(),
            },
            _ => Self::Path(path.to_owned()),
        }
    }

    /// Its name in messages.
    pub(crate) fn name(&self) -> String {
        match self {
            Self::Path(path) => path.display().to_string(),
            Self::Stdin => "stdin".to_owned(),
            Self::Text { name, .. } => name.clone(),
        }
    }

    pub(super) fn path(&self) -> Option<&Path> {
        match self {
            Self::Path(path) => Some(path),
            _ => None,
        }
    }

    /// The name of the folder that holds its file.
    pub(super) fn folder(&self) -> Option<String> {
        let path = std::path::absolute(self.path()?).ok()?;
        let folder = path.parent()?.canonicalize().ok()?;
        Some(folder.file_name()?.to_string_lossy().into_owned())
    }

    pub(super) fn open(&self) -> io::Result<Box<dyn Read + Send + '_>> {
        Ok(match self {
            Self::Path(path) => Box::new(fs::File::open(path)?),
            Self::Stdin => Box::new(io::stdin()),
            Self::Text { text, .. } => Box::new(text.as_bytes()),
        })
    }

    /// Whether reading may have to wait for more to be written, as from a pipe or a terminal.
    pub(super) fn may_wait(&self) -> bool {
        match self {
            Self::Path(path) => !path.is_file(),
            Self::Stdin => !Path::new("/dev/stdin").is_file(),
            Self::Text { .. } => false,
        }
    }
}

/// The inputs, with each folder replaced by its files. It fails at once on a path that is not there,
/// before any work is spent on the others.
pub(crate) fn files_of(inputs: &[Input]) -> Result<Vec<Input>, ReadError> {
    let mut files = Vec::new();
    for input in inputs {
        let before = files.len();
        match input {
            Input::Path(path) if path.is_dir() => walk(path, &mut files)?,
            Input::Path(path) if let Err(error) = path.metadata() => {
                return Err(unreadable(path.display(), &error));
            }
            _ => files.push(input.clone()),
        }
        if files.len() == before {
            let message = "this folder holds no puzzle file";
            return Err(ReadError::of_input(input.name(), message));
        }
    }
    Ok(files)
}

fn walk(path: &Path, files: &mut Vec<Input>) -> Result<(), ReadError> {
    let name = |entry: &DirEntry| entry.file_name().to_string_lossy().into_owned();
    let order = move |entry: &DirEntry| (natural_key(&name(entry)), name(entry));
    let entries = WalkDir::new(path).follow_links(true).sort_by_key(order);
    let is_wanted = |entry: &DirEntry| entry.depth() == 0 || !is_clutter(&name(entry));
    for entry in entries.into_iter().filter_entry(is_wanted) {
        match entry {
            // A pipe would stall the walk.
            Ok(entry) if entry.file_type().is_file() => files.push(Input::Path(entry.into_path())),
            // A link back to a folder above is the only error with no cause.
            Err(ref error) if let Some(cause) = error.io_error() => {
                return Err(unreadable(error.path().unwrap_or(path).display(), cause));
            }
            _ => {}
        }
    }
    Ok(())
}

pub(super) fn unreadable(input: impl std::fmt::Display, error: &io::Error) -> ReadError {
    if error.kind() == io::ErrorKind::NotFound {
        ReadError::of_input(input, "no such file or folder; check the path")
    } else {
        ReadError::of_input(input, format_args!("cannot be read: {error}"))
    }
}

/// Whether a file is one of those that gather in any folder.
fn is_clutter(name: &str) -> bool {
    let name = name.to_lowercase();
    let starts = [".", "~$", "readme", "license", "licence", "copying"];
    starts.iter().any(|start| name.starts_with(start))
        || name.ends_with('~')
        || ["thumbs.db", "desktop.ini", "__macosx"].contains(&name.as_str())
}

/// Sorts names without regard to case, and the numbers in them by value.
fn natural_key(name: &str) -> Vec<(u8, usize, Vec<u8>)> {
    let name = name.to_lowercase();
    let is_number = |left: &u8, right: &u8| left.is_ascii_digit() && right.is_ascii_digit();
    let key = |part: &[u8]| {
        if !part[0].is_ascii_digit() {
            return (part[0], 0, Vec::new());
        }
        let zeros = part.iter().take_while(|&&digit| digit == b'0').count();
        (b'0', part.len() - zeros, part[zeros..].to_vec())
    };
    name.as_bytes().chunk_by(is_number).map(key).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_is_walked_in_natural_order_without_its_clutter() {
        let folder = tempfile::tempdir().unwrap();
        let expected = ["a.txt", "a1.txt", "A02.txt", "a9/b.txt", "a10.txt", "b"];
        fs::create_dir(folder.path().join("a9")).unwrap();
        for name in expected.iter().chain(&["README.md", ".hidden", "b~"]) {
            fs::write(folder.path().join(name), "").unwrap();
        }
        #[cfg(unix)]
        std::os::unix::fs::symlink(folder.path(), folder.path().join("a9/loop")).unwrap();
        let found = files_of(&[Input::Path(folder.path().into())]).unwrap();
        let expected = expected.map(|name| Input::Path(folder.path().join(name)));
        assert_eq!(found, expected);
    }

    #[test]
    fn an_argument_is_a_puzzle_only_if_it_looks_like_one() {
        let is_text = |text: &str| matches!(Input::from_argument(text), Input::Text { .. });
        for text in ["12../..1./2.../...1", "12....1.2.....1", "[[1,2,0,0]]"] {
            assert!(is_text(text), "{text}");
        }
        for text in ["puzzles.txt", "../2026/01.txt", "set-20260101120000.csv"] {
            assert!(!is_text(text), "{text}");
        }
    }
}
