//! Each key, the refusals and the links.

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
        (json!({"ruleset": "Corners are odd."}), "ruleset"),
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
