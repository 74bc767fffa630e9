//! Holds the code to its architecture: imports run one way between modules.

use std::fs;
use std::path::Path;

use walkdir::WalkDir;

#[test]
fn a_module_imports_only_from_those_above_it() {
    let modules: Vec<_> = (include_str!("../../src/lib.rs").lines())
        .filter_map(|line| line.trim_start_matches("pub ").strip_prefix("mod "))
        .map(|name| name.trim_end_matches(';'))
        .collect();
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut checked = 0;
    for file in WalkDir::new(&source) {
        let path = file.unwrap().into_path();
        let module = path.strip_prefix(&source).unwrap().with_extension("");
        let is_test = (module.iter()).any(|part| {
            ["tests", "testing", "conformance", "golden"].contains(&part.to_str().unwrap())
        });
        let place = modules.iter().position(|name| module.starts_with(name));
        let Some(place) = place.filter(|_| path.is_file() && !is_test) else {
            continue;
        };
        let text = fs::read_to_string(&path).unwrap();
        let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
        for line in code
            .lines()
            .filter(|line| !line.trim_start().starts_with("//"))
        {
            // A list of modules would hide them from this test.
            assert!(!line.contains("crate::{"), "{module:?}: {line}");
            for later in &modules[place + 1..] {
                assert!(
                    !line.contains(&format!("crate::{later}::")),
                    "{module:?}: {line}"
                );
            }
        }
        checked += 1;
    }
    assert!(checked > 100);
}
