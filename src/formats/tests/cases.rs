//! The traps, one by one.

use super::{entries_with, input, read, read_with};
use crate::formats::{Input, ReadOptions, load};

pub(super) const LINE: &str =
    "....2..3992.34..576......845.2.3......68.7.9...8..24631...63.2.8..2.1......4.9..5";
pub(super) const STORED: &str =
    "....2..39/92.34..57/6......84/5.2.3..../..68.7.9./..8..2463/1...63.2./8..2.1.../...4.9..5";
const SMALL: &str = "12....1.2......1";

pub(super) const SOLVED: &str =
    "485726139921348657637195284592634871346817592718952463174563928859271346263489715";

/// Fills in `LINE`, `ZEROS`, `ROWS`, `SHEET` and `SOLVED`.
pub(super) fn expand(template: &str) -> String {
    let field = |cell: char| cell.to_string().replace('.', "");
    let sheet_row = |row: &str| row.chars().map(field).collect::<Vec<_>>().join(",");
    let sheet: Vec<_> = STORED.split('/').map(sheet_row).collect();
    template
        .replace("LINE", LINE)
        .replace("ZEROS", &LINE.replace('.', "0"))
        .replace("ROWS", &STORED.replace('/', "\n"))
        .replace("SHEET", &sheet.join("\n"))
        .replace("SOLVED", SOLVED)
}

/// `expected` has `ok` for each copy of the puzzle, and part of the message of each error.
#[track_caller]
pub(super) fn assert_reads(template: &str, expected: &[&str]) {
    let found = read(&expand(template));
    let matches = |(found, expected): (&String, &&str)| match *expected {
        "ok" => found == STORED,
        _ => found.contains(expected),
    };
    let is_right = found.len() == expected.len() && found.iter().zip(expected).all(matches);
    assert!(is_right, "{template}\n{found:#?}");
}

fn options(boxes: &str, alphabet: &str) -> ReadOptions {
    ReadOptions {
        box_shape: boxes.parse().ok(),
        alphabet: alphabet.parse().ok(),
        kind: None,
    }
}

#[test]
fn no_row_under_a_header_is_taken_for_a_title_or_a_comment() {
    assert_reads("id,puzzle\n#1,LINE\n2,LINE\n#3,LINE", &["ok", "ok", "ok"]);
    assert_reads("id,puzzle\n1,LINE\n# 2,LINE\n#a note, no more", &["ok"]);
    assert_reads("id,puzzle\n1,\n2,LINE", &["in:2", "ok"]);
    assert_reads("id,puzzle\nfirst,\n2,LINE", &["in:2", "ok"]);
    assert_reads("puzzle\n#N/A\nLINE", &["spreadsheet's error", "ok"]);
}

#[test]
fn titles_and_clutter_are_passed_over() {
    for template in [
        "Sudoku of 2026-12-25, 09:30:00\n=====\n\nLINE",
        "25.12.2026\nROWS",
        "9x9\nROWS",
        "9 9\nROWS",
        "1001\nROWS",
        "DIABOLICAL\n---------\nROWS",
        "第1题\nROWS",
        "s01a\nROWS",
        "1.\nROWS",
        "1\nLINE",
        "From http://example.org/the-hardest-sudokus-new-thread-t6539.html\nLINE",
        "```text\nROWS\n```",
        "ROWS\n\nSolution:\nSOLVED",
        "  \u{a0}LINE \t\u{200b}\n\u{1a}",
        "\u{1b}[1;32mLINE\u{1b}[0m",
        "ROWS # the last row",
        "c1,c2,c3,c4,c5,c6,c7,c8,c9,c10,c11,c12\nLINE",
        "puzzle\nZEROS",
        "sep=,\n#,Puzzle\n1,=\"ZEROS\"",
        "notes,puzzle\n\"two\nlines, one field\",LINE",
        "\"puzzle\",\"solution\"\n\"1\",\"ZEROS\",\"SOLVED\"",
        "Sudoku, a collection\nROWS",
        "Puzzle,,,,,,,,\n,,,,,,,,\nSHEET\n,,,,,,,,\n,,,,,,,,",
        "A,B,C,D,E,F,G,H,I\nSHEET",
        "0,1,2,3,4,5,6,7,8\nSHEET",
        "1234567890123456 LINE",
        "7:ZEROS",
        "{\"puzzles\": [{\"tags\": [\"easy\", 3], \"grid\": \"LINE\"}]}",
    ] {
        assert_reads(template, &["ok"]);
    }
    assert_reads("Easy\nLINE\nHard\nLINE\n\nMore:\nLINE", &["ok"; 3]);
    assert_reads("2\nLINE\nLINE", &["ok"; 2]);
    for title in [
        "Hard ones",
        "Hard ones 2",
        "hard",
        "12.03.1999",
        "12.03.1899",
        "2026-12-25 09:30:00",
        "405",
        "puzzle_01",
    ] {
        assert_reads(
            &format!("LINE\n{title}\nLINE\n{title}\nROWS\n{title}\nROWS"),
            &["ok"; 4],
        );
    }
    assert_reads("LINE\nROWS\nSHEET\nZEROS", &["ok"; 4]);
}

#[test]
fn a_sheet_may_have_margins_and_labels() {
    let sheet = expand("SHEET");
    let each_row = |write: fn(usize, &str) -> String| -> String {
        sheet
            .lines()
            .enumerate()
            .map(|(index, row)| write(index, row))
            .collect()
    };
    let shifted = each_row(|_, row| format!(",{row}\n"));
    let indexed = each_row(|index, row| format!("{index},{row}\n"));
    assert_reads(&each_row(|_, row| format!("{row},,\n")), &["ok"]);
    assert_reads(&format!(",,,,,,,,,\n{shifted}"), &["ok"]);
    assert_reads(&format!(",0,1,2,3,4,5,6,7,8\n{indexed}"), &["ok"]);
    let markdown = each_row(|_, row| format!("| {} |\n", row.replace(',', " | ")));
    assert_reads(&markdown, &["ok"]);
}

#[test]
fn numbers_may_be_as_programs_save_them() {
    let saved = |blank: &str| {
        let cell = |cell: char| {
            cell.to_digit(10).map_or(blank.into(), |digit| {
                format!("{digit}.000000000000000000e+00")
            })
        };
        let row = |row: &str| row.chars().map(cell).collect::<Vec<_>>().join(" ") + "\n";
        STORED.split('/').map(row).collect::<String>()
    };
    for blank in ["0.000000000000000000e+00", "-1.0E+00", "nan"] {
        assert_reads(&saved(blank), &["ok"]);
    }
    assert_reads(
        &saved("0").replacen(" 0 ", " nan ", 1),
        &["in:1:3: expected a digit, or a blank"],
    );
}

#[test]
fn an_empty_row_of_a_sheet_is_a_row_unless_that_is_in_doubt() {
    assert_eq!(read(",,,\n1,,,\n,,,\n,,,2"), ["..../1.../..../...2"]);
    assert_eq!(read(",,,\n,,,\n,,,\n,,,"), ["..../..../..../...."]);
    assert_eq!(read("----\n1---\n----\n---2"), ["..../1.../..../...2"]);
    assert_reads(
        ",,,\n1,,,\n,3,,\n,,,2\n,,,",
        &["in:2:1: rows of 4 cells need 4 rows"],
    );
}

#[test]
fn damage_is_reported_where_it_is() {
    let (short, long) = (&LINE[..80], format!("{LINE}1"));
    assert_reads(
        &format!("{short}\nLINE"),
        &["in:1:80: expected a square", "ok"],
    );
    assert_reads(
        &format!("LINE\n{long}"),
        &["ok", "in:2:82: expected a square"],
    );
    assert_reads(&format!("{short} 1"), &["found 80"]);
    assert_reads(
        &LINE.replacen('2', "é", 1),
        &["in:1:5: expected a digit (1 to 9)"],
    );
    assert_reads("LINE\n405", &["ok", "found only 405"]);

    assert_reads(
        &format!("{}\nLINE", "abcdefghi".repeat(9)),
        &["in:1:1: expected a digit", "ok"],
    );
    assert_reads(
        &format!("LINE\r\nLINE\r\nZEROS\nLINE\rLINE\n{short}/\nLINE"),
        &["ok", "ok", "ok", "ok", "ok", "in:6:80:", "ok"],
    );
    assert_reads("LINE LINE2", &["ok", "found 82"]);
    assert_reads("1,2,3,4,5,6,7,8,9\nSHEET", &["here are 10"]);
}

#[test]
fn a_solution_never_stands_in_for_its_puzzle() {
    assert_reads(
        "puzzle,solution\n,SOLVED\n#VALUE!,SOLVED",
        &["found nothing", "in:3:1"],
    );
    assert_reads("id,solution\n1,SOLVED", &["found nothing"]);
    assert_reads(
        "id,puzzle,solution\n1,LINE,SOLVED\nLINE,SOLVED",
        &["ok", "ok"],
    );
    assert_reads("LINE,SOLVED\n,SOLVED\nSOLVED", &["ok", "beside", "beside"]);
    assert_reads(
        "{\"puzzle\": null, \"solution\": \"SOLVED\"}",
        &["expected a puzzle in"],
    );
    assert_eq!(read(SOLVED)[0].replace('/', ""), SOLVED);
}

#[test]
fn a_puzzle_made_a_number_is_refused_as_such() {
    let zeros = LINE.replace('.', "0");
    let rounded = format!("{:0<81}", &zeros[4..19]);
    for number in [
        "2.0039E+76",
        "\"2,0039E+76\"",
        "2e+76",
        &zeros[4..],
        &rounded,
    ] {
        assert_reads(
            &format!("quizzes,solutions\n{number},SOLVED"),
            &["spreadsheet"],
        );
    }
    for number in ["2.0039E+76", "2,0039E+76", &zeros[4..]] {
        assert_reads(number, &["spreadsheet"]);
        assert_reads(&format!("{number};SOLVED\nLINE"), &["spreadsheet", "ok"]);
    }
}

#[test]
fn pencil_marks_are_refused_by_name() {
    assert_reads(&"1.3..6..9".repeat(81), &["pencil marks"]);
    assert_reads(
        &"| 158 68 4 | 3 57 1567 | 2 567 9 |\n".repeat(9),
        &["pencil marks"],
    );
}

#[test]
fn limits_are_stated() {
    assert_reads("", &["in: no puzzle found"]);
    assert_reads("# nothing\npuzzle,solution\n,\n", &["in: no puzzle found"]);
    assert_reads(&"[".repeat(1000), &["brackets are nested deeper"]);
    assert_reads(&"[\n".repeat(1000), &["brackets are nested deeper"]);
    assert_reads("[[1,2,0,0],[0,0,1,0]", &["here are 2"]);
    let square = |side: usize| format!("{}\n", "-1 ".repeat(side)).repeat(side);
    assert_eq!(
        read(&format!("10\n1\n{}", square(100)))[0]
            .matches('.')
            .count(),
        10_000
    );
    assert_reads(
        &format!("11\n1\n{}", square(121)),
        &["a side of 121 is outside"],
    );
    assert_reads(&square(102), &["a side of 102 is outside"]);
    assert_reads(&".".repeat(102 * 102), &["a side of 102 is outside"]);
    assert_reads(&square(7), &["give the box as 1x7"]);
}

#[test]
fn the_order_format_may_break_its_lines_anywhere() {
    let cells = "1 2 -1 -1 -1 -1 1 -1 2 -1 -1 -1 -1 -1 -1 1";
    for text in [format!("2 0 {cells}"), format!("2\n1\n{cells}")] {
        assert_eq!(
            read(&format!("{text}\n{text}")),
            ["12../..1./2.../...1"; 2],
            "{text}"
        );
    }
    assert_reads(
        &format!("2 1 {cells}").replace(' ', "\n"),
        &["12../..1./2.../...1"],
    );
    assert_reads(&format!("2\n1\n{}", &cells[2..]), &["found 15"]);
}

#[test]
fn sixteen_lines_of_sixteen_are_a_question_only_if_both_readings_fit() {
    assert_eq!(
        read(&format!("{SMALL}\n").repeat(16)),
        ["12../..1./2.../...1"; 16]
    );
    let doubtful = format!("1...............\n{}", "................\n".repeat(15));
    assert_reads(&doubtful, &["16×16 (--box 4x4), or each a 4×4 (--box 2x2)"]);
    assert_eq!(read_with(&doubtful, &options("2x2", "")).len(), 16);
    assert_eq!(
        read_with(&doubtful, &options("4x4", "1-G"))[0]
            .matches('/')
            .count(),
        15
    );
    assert_eq!(
        read(&doubtful.replacen("..", ".G", 1))[0]
            .matches('/')
            .count(),
        15
    );
    assert_eq!(read(&doubtful[..17 * 3]).len(), 3);
    assert_eq!(read(&doubtful[..17].repeat(16)).len(), 16);
    assert_reads(
        &format!("{SMALL}\n{}\n11..............", &SMALL[1..]),
        &["12../", "found 15", "11../"],
    );
}

#[test]
fn an_alphabet_is_inferred_or_asked_for() {
    let first_cells = |start: &str, blank: &str, alphabet: &str| {
        let text = start.to_owned() + &blank.repeat(256 - start.len());
        read_with(&text, &options("", alphabet)).remove(0)
    };
    for (start, blank, alphabet, expected) in [
        ("0F", ".", "", "1 16 . "),
        ("1g", ".", "", "1 16 . "),
        ("1A", "0", "", "1 10 . "),
        ("AP", "-", "", "1 16 . "),
        ("AP", "0", "", "1 16 . "),
        ("", "0", "", ". . . "),
        ("1A", ".", "0-F", "2 11 . "),
        (
            "1A",
            ".",
            "",
            "in:1:1: the digits of this grid may be 1-9A-G or 0-9A-F; choose with",
        ),
        ("0G", ".", "", "in:1:2: expected a digit (0-9A-F)"),
        ("1A", ".", "A-Y", "in:1:1: the alphabet has 25"),
    ] {
        let found = first_cells(start, blank, alphabet);
        assert!(found.starts_with(expected), "{start}: {found}");
    }
    assert!(read(&format!("AXY{}", "x".repeat(622)))[0].starts_with("1 24 25 . "));
    assert_eq!(
        read_with("WO..\n..W.\nO...\n...W", &options("", "WORD")),
        ["12../..1./2.../...1"]
    );
}

#[test]
fn boxes_are_as_stated_or_as_drawn() {
    let shape = |text: &str, boxes| {
        let entry = entries_with(text, &options(boxes, "")).remove(0);
        entry.map(|record| record.puzzle.box_shape().unwrap().to_string())
    };
    let band = "1.|..|..\n..|..|..\n..|..|..\n";
    assert_eq!(
        shape(&format!("{band}--+--+--\n{band}"), "").unwrap(),
        "3x2"
    );
    assert_eq!(shape(&".".repeat(36), "").unwrap(), "2x3");
    assert_eq!(shape(&".".repeat(36), "3x2").unwrap(), "3x2");
    assert!(
        shape(LINE, "2x3")
            .unwrap_err()
            .to_string()
            .contains("correct --box")
    );
}

fn names(inputs: &[Input]) -> Vec<String> {
    let puzzles = load(inputs, &ReadOptions::default()).unwrap();
    puzzles.into_iter().map(|named| named.name).collect()
}

#[test]
fn a_puzzle_keeps_its_own_name() {
    for (template, expected) in [
        ("Some puzzles\nLINE\n\nLINE", &["in:2", "in:4"][..]),
        (
            "Grid 01\nROWS\n== Grid 02 ==\nROWS",
            &["Grid 01", "Grid 02"],
        ),
        ("[Puzzle]\nROWS", &["in:2"]),
        (
            "a7 LINE 1.2\nLINE ED=1.2/1.2 Red Fox\nLINE 3.4",
            &["a7", "Red Fox", "in:3"],
        ),
        (
            "puzzle,ID\nLINE,=1+1\nLINE,\nLINE,all",
            &["_=1+1", "in:3", "all (in:4)"],
        ),
        (
            "name,puzzle\nx,LINE\nx,LINE\n\"a\nb\",LINE",
            &["x (in:2)", "x (in:3)", "a b"],
        ),
        ("[{\n\"puzzle\": \"LINE\",\n\"id\": 7\n}]", &["7"]),
        ("[\"LINE\", \"LINE\"]", &["in:1", "in:1 #2"]),
    ] {
        assert_eq!(names(&[input(&expand(template))]), expected, "{template}");
    }
}

#[test]
fn files_of_one_name_are_told_apart_by_their_folders() {
    let folder = tempfile::tempdir().unwrap();
    for (path, title) in [
        ("a/p.txt", &b""[..]),
        ("b/p.txt", b""),
        ("b/q.txt", b""),
        ("b/r", b"Caf\xe9\n"),
    ] {
        let path = folder.path().join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, [title, LINE.as_bytes()].concat()).unwrap();
    }
    let expected = ["a/p.txt:1", "b/p.txt:1", "q.txt:1", "Caf"];
    assert_eq!(names(&[Input::Path(folder.path().into())]), expected);
}
