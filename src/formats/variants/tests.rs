//! Reading, writing and checking, for every variant.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::ids::import;
use crate::puzzle::{Kind, Puzzle, Variant};

const KILLER: &str = "killer 2x2; 3: r1c1 r1c2; 7: r1c3 r1c4; 5: r2c1 r3c1; 5: r2c2 r2c3; \
                      5: r2c4 r3c4; 5: r3c2 r3c3; 10: r4c1 r4c2 r4c3 r4c4";
const KILLER_ID: &str = "2x2k:p,aaa_aca_______a_,3a7a5_5a5a5b10c";
const FORUM: &str =
    "2x2::k:768:768:1793:1793:1282:1283:1283:1284:1282:1285:1285:1284:2566:2566:2566:2566:";
const CALCUDOKU: &str = "calcudoku 3; 1-: r1c1 r1c2; 3/: r1c3 r2c3; 6x: r2c1 r3c1; \
                         6+: r2c2 r3c2 r3c3";
const CALCUDOKU_ID: &str = "3:a_3aab_,s1d3m6a6";
const TAKUZU: &str = "takuzu 6x4; 0...../...1../....../.....0";
const TAKUZU_ID: &str = "6x4u:aIna";
const COMPOSED: &str = "sudoku 4 antiking diagonal; 6x: r4c1 r4c2; thermo: r1c2 r1c1; allow 1 3: r2c2; \
                        pairs 1-2 2-1: r3c1 r3c2; 1.../..../..../....";
const JIGSAW: &str = "jigsaw 4; aaab/acbb/ccbd/cddd; 1.../..../..../...2";
const JIGSAW_ID: &str = "4j:1n2,b__b__caa_aaa";

fn parsed(text: &str) -> Variant {
    text.parse().unwrap()
}

#[test]
fn every_form_gives_the_canonical_line() {
    for (text, line) in [
        (KILLER, KILLER),
        (KILLER_ID, KILLER),
        (FORUM, KILLER),
        (CALCUDOKU, CALCUDOKU),
        (CALCUDOKU_ID, CALCUDOKU),
        (
            "KenKen 3\n6+ r3c3, r3c2, r2c2 # corner\n1- R1C1 R1C2\n3÷ r1c3 r2c3\n6* = r2c1 r3c1",
            CALCUDOKU,
        ),
        (TAKUZU, TAKUZU),
        (TAKUZU_ID, TAKUZU),
        ("takuzu 6x4\n0 _ _ _ _ _\n...1..\n------\n.....0", TAKUZU),
        (JIGSAW, JIGSAW),
        (JIGSAW_ID, JIGSAW),
        (
            "Jigsaw 4\n1 1 1 2\n1 3 2 2\n3 3 2 4\n3 4 4 4\n1000000000000002",
            JIGSAW,
        ),
        ("jigsaw 4; 1.../..../..../...2; xxxyxzyyzzywzwww", JIGSAW),
        (
            &JIGSAW_ID.replace("4j", "2x2xj"),
            &JIGSAW.replace("4;", "4 diagonal;"),
        ),
        (
            &KILLER_ID.replace("k:", "xdbk:"),
            &KILLER.replace("2x2", "2x2 diagonal"),
        ),
        ("2x2r2dbx:1o", "diagonal 4; 1.../..../..../...."),
        ("2md2x:1o", "diagonal 4; 1.../..../..../...."),
        ("diagonal 3x2", "diagonal 3x2"),
        ("windoku 9x9", "hyper 9"),
        (&CALCUDOKU_ID.replace("3:", "3dxm:"), CALCUDOKU),
        ("6x6:zl", "takuzu 6x6 repeats"),
        ("3j:3a1e3,f______", "jigsaw 3; aaa/bbb/ccc; 3.1/.../..3"),
        ("diagonal 49", "diagonal 49"),
        ("hyper 100 diagonal", "hyper 100 diagonal"),
        ("sudoku 64; 3: r1c2 r1c1", "killer 64; 3: r1c1 r1c2"),
        (
            &FORUM.replace(":768:768", ":0:7"),
            &KILLER.replace("3: r1c1 r1c2; ", ""),
        ),
        (COMPOSED, COMPOSED),
        (
            "Sudoku 4 diagonal\n1...\n....\n....\n....\nAllow 3, 1, 3 = R2C2\nantiking\n\
             pairs 2-1 1-2 r3c1 r3c2\nthermo: r1c2 r1c1\n6x: r4c2 r4c1",
            COMPOSED,
        ),
    ] {
        assert_eq!(parsed(text).to_string(), line, "{text}");
    }
}

#[test]
fn a_solo_id_without_cages_is_a_classic_puzzle() {
    for (id, grid) in [
        ("2x2:1_2d1a2f1", "12../..1./2.../...1"),
        ("2:1o", "1.../..../..../...."),
        ("2x2:p", "..../..../..../...."),
    ] {
        assert_eq!(import(id), Some(Ok(Puzzle::Sudoku(grid.parse().unwrap()))));
    }
}

#[test]
fn classic_lines_are_left_alone() {
    for text in [
        "12:1200001020000001,1234341221434321",
        "3:1.2.",
        "killer",
        "4x4:1234:1",
    ] {
        assert_eq!(import(text), None, "{text}");
    }
}

#[test]
fn a_title_is_not_a_heading() {
    for text in [
        "Sudoku 4\n1234",
        "sudoku 12",
        "Sudoku 9 hard",
        "sudoku 1 easy",
    ] {
        assert_eq!(super::read(text), None, "{text}");
    }
    let classic = super::read("sudoku 3x2;").unwrap().unwrap();
    assert_eq!(classic.as_sudoku().unwrap().shape().to_string(), "3x2");
}

#[test]
fn each_fault_is_named() {
    for (text, words) in [
        (CALCUDOKU.replace("r3c1", "r3c2"), "overlap: r3c2"),
        (KILLER.replace("r2c4", "r3c4"), "lists r3c4 twice"),
        (CALCUDOKU.replace(" r3c1", ""), "missing: r3c1"),
        ("killer 4".into(), "needs cages"),
        ("sudoku 9 antiknigt".into(), "antiking, antiknight"),
        ("sudoku 4; thermos: r1c1 r1c2".into(), "thermo, white"),
        ("sudoku 4; thermo: r1c1".into(), "two cells or more"),
        ("sudoku 4; white: r1c1 r1c1".into(), "r1c1 twice"),
        ("sudoku 4; whisper: r1c1 r1c2".into(), "one number"),
        ("sudoku 4; sum -5: r1c1 r1c2".into(), "not a number"),
        ("sudoku 4; allow 5: r1c1".into(), "from 1 to 4"),
        ("sudoku 4; pairs 1 2: r1c1 r1c2".into(), "not a pair"),
        ("takuzu 4 antiking".into(), "no flags"),
        (
            JIGSAW.replace("4;", "4 disjoint;"),
            "needs a grid with boxes",
        ),
        (KILLER.replace("r2c4", "r2c5"), "\"r2c5\" is not a cell"),
        (KILLER.replace("3:", "3x:"), "not the sum"),
        (KILLER.replace("3: ", ""), "not a cage"),
        (format!("{KILLER}; 1.../...."), "2 rows"),
        (
            format!("{KILLER}; 5.../..../..../...."),
            "\"5\" cannot be a given",
        ),
        ("calcudoku 49".into(), "from 2 to 36"),
        (KILLER_ID.replace("3a7", "b7"), "r1c1 has 0 sums"),
        (KILLER_ID.replace("3a7", "3_1_7"), "r1c1 has 2 sums"),
        (KILLER_ID.replace(",aa", ",za"), "'z'"),
        (KILLER_ID.replace(":p", ":o"), "cover 15"),
        (KILLER_ID.replace("k:", "qk:"), "'q' is not a flag"),
        (KILLER_ID.replace("k:", "jk:"), "then ,walls"),
        (JIGSAW.replace("aaab", "aabb"), "r1c1 has 3 cells"),
        ("jigsaw 4".into(), "needs a map"),
        ("hyper 6".into(), "square windows"),
        ("calcudoku 4 jigsaw".into(), "cannot also be"),
        (FORUM.replace(":768:768", ":768"), "15 numbers"),
        (FORUM.replace(":768:768", ":768:1024"), "sums 3 and 4"),
        (CALCUDOKU.replace("6+", "6-"), "takes two cells"),
        (CALCUDOKU.replace("6+", "6"), "one of + - x /"),
        (
            CALCUDOKU.replace("6x", &format!("{}x", "9".repeat(40))),
            "2^128",
        ),
        (
            CALCUDOKU_ID.replace("a6", ""),
            "4 cages, but there are 3 clues",
        ),
        (
            CALCUDOKU_ID.replace("_3", "_99999999999999999999999"),
            "run past",
        ),
        (CALCUDOKU_ID.replace("_3", "_2"), "stop short"),
        ("takuzu 5".into(), "odd"),
        ("6x7u:zr".into(), "odd"),
        ("5x5:za".into(), "odd"),
        ("takuzu 1000000".into(), "to 50"),
        (TAKUZU.replace("...1..", "...1."), "row 2"),
        (TAKUZU.replace('1', "2"), "use 0 to 1"),
        (TAKUZU_ID.replace("na", "n"), "stop short"),
    ] {
        let error = text.parse::<Variant>().unwrap_err().to_string();
        assert!(error.contains(words), "{text}: {error}");
    }
}

#[test]
fn the_checkers_catch_each_broken_rule() {
    let rows = "4: r1c1 r1c2; 6: r1c3 r1c4; 10: r2c1 r2c2 r2c3 r2c4";
    let bent = format!("killer 4; {rows}; 10: r3c1 r3c2 r4c3 r4c4; 10: r3c3 r3c4 r4c1 r4c2");
    for (text, grid, verdict) in [
        (KILLER, "1234/3412/2143/4321", true),
        (KILLER, "1243/3412/2134/4321", false),
        (KILLER, "3412/1234/4321/2143", false),
        // The sums hold, but a cage repeats its digits.
        (&bent, "1324/2413/3241/4132", false),
        (CALCUDOKU, "123/231/312", true),
        (CALCUDOKU, "213/321/132", false),
        (CALCUDOKU, "123/221/322", false),
        (CALCUDOKU, "123/231/31.", false),
        ("diagonal 4", "1234/3412/4321/2143", true),
        ("diagonal 4", "1234/3412/2143/4321", false),
        ("hyper 4", "1234/3412/4321/2143", true),
        ("hyper 4", "1234/3412/2143/4321", false),
        (
            "jigsaw 4; aaaa/bbbb/ccdd/ccdd",
            "1234/2143/3412/4321",
            false,
        ),
        ("jigsaw 4; aaaa/bbbb/ccdd/ccdd", "1234/3412/2143/4321", true),
        // A grid holds Takuzu's 0 and 1 as 1 and 2.
        ("takuzu 4", "1122/2211/1212/2121", true),
        ("takuzu 4", "1122/2211/1122/2211", false),
        ("takuzu 4 repeats", "1122/2211/1122/2211", true),
        ("takuzu 4 repeats", "1121/2212/1122/2211", false),
        ("takuzu 6x2 repeats", "111222/222111", false),
        ("takuzu 2", "12/23", false),
        ("takuzu 2; 1./..", "12/21", false),
    ] {
        let is_solved = Puzzle::from(parsed(text)).is_solved_by(&grid.parse().unwrap());
        assert_eq!(is_solved, verdict, "{grid} for {text}");
    }
}

#[test]
fn plain_contradictions_are_explained() {
    for (text, words) in [
        (KILLER.replace("3:", "4:"), "add up to 41"),
        (format!("{KILLER}; ..../1.../1.../...."), "clash"),
        ("takuzu 4x8".into(), "only 6 lines"),
    ] {
        let flaw = Puzzle::from(parsed(&text)).flaw().unwrap();
        assert!(flaw.contains(words), "{flaw}");
    }
    assert_eq!(Puzzle::from(parsed(KILLER)).flaw(), None);
}

#[test]
fn stored_columns_give_the_puzzle_back() {
    let classic = Puzzle::Sudoku("12../..1./2.../...1".parse().unwrap());
    let variants = [KILLER, CALCUDOKU, TAKUZU, JIGSAW, "hyper 16"].map(|text| parsed(text).into());
    for puzzle in variants.into_iter().chain([classic]) {
        let boxes = puzzle
            .box_shape()
            .map_or(String::new(), |shape| shape.to_string());
        let (grid, rules) = (puzzle.grid_text(puzzle.givens()), puzzle.rules_text());
        let stored = |kind, grid| Puzzle::from_stored(kind, &boxes, grid, &rules);
        assert_eq!(stored(puzzle.kind(), &grid).as_ref(), Ok(&puzzle));
        assert!(stored(Kind::Diagonal.name(), &grid).is_err());
        assert!(stored(puzzle.kind(), &grid[1..]).is_err());
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 3_000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn damaged_text_is_refused_or_reads_back(
        text in prop::sample::select(vec![
            KILLER, KILLER_ID, FORUM, CALCUDOKU, CALCUDOKU_ID, TAKUZU, TAKUZU_ID, JIGSAW, JIGSAW_ID,
            COMPOSED,
        ]),
        edits in prop::collection::vec((any::<prop::sample::Index>(), "[0-9a-zA-Z_,:;./ #é-]{0,2}"), 1..3),
    ) {
        let mut marks: Vec<String> = text.chars().map(String::from).collect();
        for (place, replacement) in edits {
            *place.get_mut(&mut marks) = replacement;
        }
        if let Ok(variant) = marks.concat().parse::<Variant>() {
            prop_assert_eq!(parsed(&variant.to_string()), variant);
        }
    }
}
