//! Runs the commands shown in the manual.

use std::fs;
use std::path::{Path, PathBuf};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    paths
        .flat_map(|path| {
            if path.is_dir() {
                files_under(&path)
            } else {
                vec![path]
            }
        })
        .collect()
}

#[test]
fn the_manuals_commands_print_what_it_shows() {
    // They run in a copy of what they read, so that their results do not land in the clone.
    let scratch = tempfile::tempdir().unwrap();
    for file in ["experiments", "examples", "tests/fixtures"]
        .iter()
        .flat_map(|folder| files_under(&Path::new(ROOT).join(folder)))
    {
        let copy = scratch.path().join(file.strip_prefix(ROOT).unwrap());
        fs::create_dir_all(copy.parent().unwrap()).unwrap();
        fs::copy(file, copy).unwrap();
    }
    std::env::set_current_dir(&scratch).unwrap();
    let cases = trycmd::TestCases::new();
    cases.register_bin(
        "sudoku-bench",
        Path::new(env!("CARGO_BIN_EXE_sudoku-bench")),
    );
    for page in files_under(&Path::new(ROOT).join("docs"))
        .into_iter()
        .filter(|file| file.extension().is_some_and(|ending| ending == "md"))
        .chain([Path::new(ROOT).join("README.md")])
    {
        // trycmd passes over a program that it does not know.
        let text = fs::read_to_string(&page).unwrap();
        assert!(
            text.lines()
                .filter_map(|line| line.strip_prefix("$ "))
                .all(|command| command.starts_with("sudoku-bench ")),
            "{page:?}"
        );
        cases.case(page);
    }
    cases.run();
}
