//! Holds the code to its architecture: imports run one way, among modules and among files.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// A module, as the names that lead to it from the crate's root.
type Module = Vec<String>;

/// The code of each file under `folder`, less comments and tests.
fn sources(folder: &Path, parent: &[String], found: &mut BTreeMap<Module, String>) {
    for path in fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path())
    {
        let name = path.file_stem().unwrap().to_str().unwrap();
        let mut module = parent.to_vec();
        module.extend((name != "mod").then(|| name.to_owned()));
        if ["tests", "testing", "conformance", "golden", "lib", "main"].contains(&name) {
            continue;
        } else if path.is_dir() {
            sources(&path, &module, found);
        } else if path.extension().is_some_and(|ending| ending == "rs") {
            let text = fs::read_to_string(&path).unwrap();
            let code = text
                .split("#[cfg(test)]\nmod tests {")
                .next()
                .unwrap()
                .lines();
            let code: Vec<_> = code
                .filter(|line| !line.trim_start().starts_with("//"))
                .collect();
            found.insert(module, code.join("\n"));
        }
    }
}

/// The paths of the tree at the start of `text`, such as `a::{b, c::d}`, and the text after it.
fn expand(text: &str) -> (Vec<Module>, &str) {
    let text = text.trim_start();
    if let Some(mut rest) = text.strip_prefix('{') {
        let mut paths = Vec::new();
        while !rest.trim_start().starts_with('}') {
            let (inner, after) = expand(rest);
            paths.extend(inner);
            rest = after[after.find([',', '}']).unwrap()..].trim_start_matches(',');
        }
        return (paths, &rest.trim_start()[1..]);
    }
    let (name, rest) = text.split_at(
        text.find(|c: char| !c.is_alphanumeric() && c != '_')
            .unwrap_or(text.len()),
    );
    let (tails, rest) = rest.strip_prefix("::").map_or((vec![vec![]], rest), expand);
    (
        tails
            .into_iter()
            .map(|tail| [vec![name.to_owned()], tail].concat())
            .collect(),
        rest,
    )
}

/// Every path in a module's code that starts from the crate, its parent or one of its children.
fn paths_in(module: &Module, code: &str) -> Vec<Module> {
    let (mut paths, mut rest) = (Vec::new(), code);
    while let Some(start) = rest.find(|c: char| c.is_alphabetic()) {
        let is_visibility = rest[..start].ends_with('(') && rest[start..].starts_with("in crate");
        let (found, after) = expand(&rest[start..]);
        rest = if is_visibility {
            &after[after.find(')').unwrap()..]
        } else {
            after
        };
        for path in found.into_iter().filter(|path| path.len() > 1) {
            let ups = path.iter().take_while(|name| *name == "super").count();
            paths.push(match path[0].as_str() {
                "crate" => path[1..].to_vec(),
                _ => [&module[..module.len().saturating_sub(ups)], &path[ups..]].concat(),
            });
        }
    }
    paths
}

struct Code(BTreeMap<Module, String>);

impl Code {
    fn of_the_crate() -> Self {
        let mut found = BTreeMap::new();
        sources(
            &Path::new(env!("CARGO_MANIFEST_DIR")).join("src"),
            &[],
            &mut found,
        );
        assert!(found.len() > 100);
        Self(found)
    }

    /// The file that defines what a path names, past any `pub use`.
    fn home_of(&self, path: &[String]) -> Option<&Module> {
        let (module, code) = (1..=path.len())
            .rev()
            .find_map(|length| self.0.get_key_value(&path[..length]))?;
        let exports = code
            .split(';')
            .filter(|item| is_export(item))
            .flat_map(|item| paths_in(module, item));
        let mut exports = exports.filter(|export| {
            export.last() == path.get(module.len())
                && export[..] != path[..export.len().min(path.len())]
        });
        exports
            .next()
            .map_or(Some(module), |export| self.home_of(&export))
    }

    fn imports(&self) -> BTreeMap<&Module, BTreeSet<&Module>> {
        let of = |(module, code): (_, &String)| {
            let paths = code
                .split(';')
                .filter(|item| !is_export(item))
                .flat_map(|item| paths_in(module, item));
            (
                module,
                paths
                    .filter_map(|path| self.home_of(&path))
                    .filter(|home| *home != module)
                    .collect(),
            )
        };
        self.0.iter().map(of).collect()
    }

    /// The files that import themselves, by way of others.
    fn circles(&self) -> Vec<String> {
        let imports = self.imports();
        let reaches_itself = |start: &&&Module| {
            let (mut seen, mut next) = (BTreeSet::new(), vec![**start]);
            while let Some(module) = next.pop() {
                next.extend(imports[module].iter().filter(|&&other| seen.insert(other)));
            }
            seen.contains(**start)
        };
        imports
            .keys()
            .filter(reaches_itself)
            .map(|module| module.join("/"))
            .collect()
    }
}

fn is_export(item: &str) -> bool {
    item.lines()
        .any(|line| line.starts_with("pub") && line.split(' ').any(|word| word == "use"))
}

#[test]
fn a_module_imports_only_from_those_above_it() {
    let declared = include_str!("../../src/lib.rs").lines();
    let order: Vec<_> = declared
        .filter_map(|line| {
            line.trim_start_matches("pub ")
                .strip_prefix("mod ")?
                .strip_suffix(';')
        })
        .collect();
    let place = |name: &String| {
        order
            .iter()
            .position(|module| module == name)
            .unwrap_or_else(|| panic!("no module {name}"))
    };
    for (module, code) in &Code::of_the_crate().0 {
        for path in paths_in(module, code) {
            assert!(
                place(&path[0]) <= place(&module[0]),
                "{module:?} imports {path:?}"
            );
        }
    }
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    assert_eq!(Code::of_the_crate().circles(), [""; 0]);
}

#[test]
fn a_circle_is_seen_through_braces_and_exports() {
    let files = [
        ("a", "pub use b::B;"),
        ("a/b", "use crate::{x::X, c::{self, C as D}};"),
        ("c", "fn f() { super::a::B::new(); }"),
        ("x", ""),
    ];
    let code = Code(
        files
            .map(|(path, code)| {
                (
                    path.split('/').map(str::to_owned).collect(),
                    code.to_owned(),
                )
            })
            .into(),
    );
    assert_eq!(code.circles(), ["a/b", "c"]);
}
