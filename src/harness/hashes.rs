//! Hashes of the source or the files of a user's solver, by which an edit is noticed.

use std::collections::{BTreeMap, HashMap};
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

use super::configured::Configured;

/// The files that have been hashed so far, since a sweep names the same ones many times.
#[derive(Default)]
pub(crate) struct Hashes(HashMap<PathBuf, Option<String>>);

impl Hashes {
    pub fn of(&mut self, solver: &Configured) -> BTreeMap<String, String> {
        let files = solver
            .engine
            .files()
            .into_iter()
            .filter_map(|(name, path)| {
                let hash = self.0.entry(path).or_insert_with_key(|path| hash_of(path));
                Some((name, hash.clone()?))
            });
        let source = solver.method.description.fingerprint.clone();
        files
            .chain(source.map(|hash| ("source".to_owned(), hash)))
            .collect()
    }
}

/// Blank lines and whole-line comments do not count.
fn hash_of(path: &Path) -> Option<String> {
    let mut hash = Sha256::new();
    for line in BufReader::new(File::open(path).ok()?).split(b'\n') {
        let line = line.ok()?;
        let is_blank = matches!(
            line.trim_ascii(),
            [] | [b'#'] | [b'#', b' ', ..] | [b'/', b'/', ..]
        );
        if !is_blank {
            hash.update(line);
            hash.update(b"\n");
        }
    }
    Some(format!("{:.32x}", hash.finalize()))
}
