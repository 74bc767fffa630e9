//! What stands around a grid: code, JSON, solutions, maps, remarks and the names of variants.

use super::cases::{LINE, SOLVED, STORED, assert_reads, expand};
use super::{input, read, read_slowly};
use crate::formats::{
    Input, Layout, NamedPuzzle, ReadOptions, load, load_with_notes, puzzle_record,
};
use crate::puzzle::{Kind, Puzzle, Sudoku, Variant};

/// The puzzle's rows between `open` and `close`, with `cell` around each digit and 0 for a blank.
fn rows(open: &str, cell: &str, comma: &str, close: &str, between: &str) -> String {
    let row = |row: &str| {
        let cells = row.replace('.', "0");
        let cells: Vec<_> = cells
            .chars()
            .map(|digit| cell.replace('#', &digit.to_string()))
            .collect();
        format!("{open}{}{close}", cells.join(comma))
    };
    STORED.split('/').map(row).collect::<Vec<_>>().join(between)
}

fn loaded(text: &str, kind: Option<Kind>) -> (Vec<NamedPuzzle>, String) {
    let options = ReadOptions {
        kind,
        ..ReadOptions::default()
    };
    let (puzzles, notes) = load_with_notes(&[input(&expand(text))], &options)
        .unwrap_or_else(|error| panic!("{text}\n{error}"));
    (puzzles, notes.join("\n"))
}

fn refusal(text: &str) -> String {
    load(&[input(&expand(text))], &ReadOptions::default())
        .unwrap_err()
        .to_string()
}

fn variant(text: &str) -> Puzzle {
    expand(text).parse::<Variant>().unwrap().into()
}

#[test]
fn rows_are_found_among_the_punctuation_of_code() {
    let braces = rows("{", "#", ", ", "}", ",\n");
    let lists = rows("[", "#", ",", "]", ",\n");
    let bare = rows("", "#", ", ", "", ",\n");
    for text in [
        format!("int grid[9][9] = {{{braces}}};"),
        format!(
            "class Main {{\n  static int[][] board = new int[][] {{\n{braces} // last\n}};\n}}"
        ),
        format!("{{\n{braces}\n}}"),
        format!(
            "var g = new[] {{\n{}\n}};",
            rows("new int[] {", "'#'", ",", "}", ",\n")
        ),
        format!("let grid: [[u8; 9]; 9] = [\n{lists},\n];"),
        format!(
            "let grid = vec![\n{}];",
            rows("vec![", "#", ",", "]", ",\n")
        ),
        format!("grid = np.array([{lists}], dtype=int)"),
        format!("problem(1, [{}]).", lists.replace('0', "_")),
        format!("grid = ({})", rows("(", "#", ", ", ")", ",\n")),
        format!("(define grid\n  '({}))", rows("(", "#", " ", ")", "\n")),
        format!("A = [{}];", rows("", "#", " ", "", "; ")),
        format!("let g = [|{}|]", rows("[|", "#", ";", "|]", ";\n")),
        format!("n = 9;\nstart = [| {} |];", rows("", "#", ",", "", " | ")),
        format!("S = 3;\nstart = array2d(1..9, 1..9, [\n{bare}\n]);"),
        format!("m <- matrix(c({bare}), 9, 9)"),
        format!(
            "char *rows[] = {{\n{}\n}};",
            rows("\"", "#", "", "\"", ",\n")
        ),
        format!("grid:\n{}", rows("  - [", "#", ", ", "]", "\n")),
        format!("grid:\n{}", rows("- \"", "#", "", "\"", "\n")),
        format!("grid:\n{}", rows("- ", "#", " ", "", "\n")),
        format!(
            "grid:\n{}\nlevel: easy",
            rows("- ", "- #", "\n  ", "", "\n")
        ),
        format!("{{'puzzle': [{lists},], 'done': False, 'by': None,}}"),
        "const p = {\n  puzzle: 'LINE',\n  solution: 'SOLVED',\n};".to_owned(),
        format!(":0000:x:{}:::", LINE.replace('2', "+2").replace('3', "+3")),
        "LINE (1, 2, 3, 4)".to_owned(),
        "Puzzle 7 (\"Everest\")\nROWS".to_owned(),
    ] {
        assert_reads(&text, &["ok"]);
        assert_eq!(read_slowly(&expand(&text)), [STORED], "{text}");
    }
}

#[test]
fn json_is_read_whatever_its_layout_and_metadata() {
    let counts: Vec<_> = (0..81).map(|count| count * 7).collect();
    for text in [
        format!(r#"{{"puzzle": "{}"}}"#, STORED.replace('/', "\\/")),
        format!(r#"["{}"]"#, STORED.replace('/', "\\n")),
        format!(r#"{{"steps": {counts:?}, "values": "LINE", "meta": {{"solved": true}}}}"#),
        r#"{"puzzle": "LINE", "saved": "ZEROS", "a": [[[[{"b": [[0, 1]]}]]]], "quote": "a \" ] b"}"#.to_owned(),
        format!("{{\n\"grid\": [\n{}\n]\n}}", rows("[\n", "#", ",\n", "\n]", ",\n")),
    ] {
        assert_reads(&text, &["ok"]);
    }
    assert_reads(
        "[\n{\"puzzle\": \"LINE\"},\n{\"puzzle\": \"LINE\"}\n]",
        &["ok"; 2],
    );
    assert_reads(
        "{\"easy\": [\"LINE\"], \"hard\": [{\"grid\": \"LINE\"}]}",
        &["ok"; 2],
    );
    assert_reads(
        "{\"puzzle\": \"1.\n{\"puzzle\": \"LINE\"}",
        &["cut short", "ok"],
    );
    assert_reads(
        "{\"id\": 1,\n \"puzzle\" \"LINE\"}",
        &["in:2:11: this is not JSON"],
    );
    assert_reads(
        &("{\"a\":".repeat(99) + "1" + &"}".repeat(99)),
        &["nested deeper"],
    );
    // Longer than a line may be.
    assert_reads(
        &format!("[{}\"LINE\"]", "\"LINE\", ".repeat(13_000)),
        &["ok"; 13_001],
    );
}

#[test]
fn a_row_may_end_in_n_before_one_that_begins_with_a() {
    let blank = ". ".repeat(15);
    let mut rows = vec![format!("{blank}."); 16];
    (rows[0], rows[1]) = (format!("{blank}N"), format!("A {}", blank.trim_end()));
    rows[15] = "B C D E F G H I J K L M N O P A".to_owned();
    let apart = read(&rows.join("\n"));
    assert_eq!(read(&rows.join("/")), apart);
    assert!(!apart[0].starts_with("in:"), "{apart:?}");
}

#[test]
fn a_spoiled_cell_on_a_line_of_its_own_is_named_as_the_cause() {
    let pretty = format!("[\n{}\n]", rows("[\n", "  #", ",\n", "\n]", ",\n"));
    let cells = Vec::from_iter(pretty.match_indices("  ").map(|(at, _)| at + 2));
    for at in [0, 8, 9, 40, 80].map(|cell| cells[cell]) {
        let place = format!("in:{}:", pretty[..at].lines().count());
        for word in ["n/a", "Infinity", "true", "1.5", "\"n/a\"", "\"Not known\""] {
            let spoiled = [&pretty[..at], word, &pretty[at + 1..]].concat();
            let found = read(&format!("{spoiled}\n{pretty}"));
            let is_named = found[0].starts_with(&place) && found[0].contains("expected a digit");
            assert!(is_named && found[1..] == [STORED], "{spoiled}\n{found:#?}");
        }
    }
    let yaml = rows("- ", "- #", "\n  ", "", "\n").replacen("- 7", "- Infinity", 1);
    assert_reads(&yaml, &["in:18:5: expected a digit"]);
    let named = loaded("[\n[\n3,\n\"Red Fox\",\n\"LINE\"\n]\n]", None).0;
    assert_eq!(named[0].name, "Red Fox");
    let named = loaded(
        "[\n[\n\"Fox\",\n\"LINE\",\n3\n],\n[\n\"Owl\",\n\"LINE\"\n]\n]",
        None,
    )
    .0;
    assert_eq!(named[0].name, "Fox");
}

#[test]
fn names_and_other_columns_are_kept_as_written() {
    for (text, name, attributes) in [
        ("Inkala \"Everest\"\nROWS", "Inkala \"Everest\"", ""),
        ("LINE Red Fox (hard)", "Red Fox (hard)", ""),
        ("'Arto's',LINE", "Arto's", ""),
        (
            "name,puzzle,solution,class\n\"\"\"A\"\" b\",LINE,SOLVED,\"x, y\"",
            "\"A\" b",
            "class=x, y",
        ),
        ("id,name,puzzle\n7,Fox,LINE", "7", "name=Fox"),
        ("id,time,puzzle\n7,12:30,LINE,", "7", "time=12:30"),
        (
            r#"{"set": "a", "all": [{"name": "caf\u00e9", "puzzle": "LINE", "rating": 1.50}]}"#,
            "café",
            "rating=1.50 set=a",
        ),
    ] {
        let only = loaded(text, None).0.remove(0);
        let pairs: Vec<_> = only
            .attributes
            .iter()
            .map(|(key, value)| format!("{key}={value}"))
            .collect();
        assert_eq!((&*only.name, &*pairs.join(" ")), (name, attributes));
    }
}

#[test]
fn a_solution_after_its_puzzle_is_skipped_with_one_note() {
    let solved_rows: Vec<_> = (0..9).map(|row| &SOLVED[9 * row..][..9]).collect();
    for (text, puzzles) in [
        ("LINE\nSOLVED\nLINE\nSOLVED".to_owned(), 2),
        ("LINE\n".repeat(700) + "SOLVED", 700),
        (
            format!("ROWS\n\n{}\nTime: 0.000120 s\nROWS", solved_rows.join("\n")),
            2,
        ),
        (
            "2\nLINE\nSOLVED\nThe solution is unique.\nLINE\nSOLVED\n2 puzzles in 0.00100 seconds."
                .to_owned(),
            2,
        ),
    ] {
        let (found, notes) = loaded(&text, None);
        assert_eq!(
            (found.len(), notes.matches("skipped").count()),
            (puzzles, 1),
            "{text}"
        );
    }
    let other = SOLVED.replace('1', "x").replace('2', "1").replace('x', "2");
    for text in [
        &format!("LINE\n{other}"),
        "SOLVED\nSOLVED",
        "id,puzzle\n1,LINE\n2,SOLVED",
    ] {
        assert_eq!(loaded(text, None).0.len(), 2, "{text}");
    }
}

#[test]
fn a_declared_kind_is_honoured_or_refused_by_name() {
    for (text, kind) in [
        ("LINE", Some(Kind::Diagonal)),
        ("variant: Sudoku-X\nROWS", None),
        ("diagonal 9; LINE\tSOLVED", None),
        ("id,variant,puzzle\n1,diagonal,LINE", Some(Kind::Hyper)),
        (
            r#"{"puzzles": [{"puzzle": "LINE"}], "type": "diagonalSudoku"}"#,
            None,
        ),
        (r#"{"puzzle": "LINE", "diagonal": true}"#, None),
    ] {
        let (found, notes) = loaded(text, kind);
        assert_eq!(
            (&found[0].puzzle, &*notes),
            (&variant("diagonal 9; LINE"), ""),
            "{text}"
        );
    }
    let (found, _) = loaded(
        "puzzle,variant\nLINE,classic\nLINE,classic\nLINE,classic\nLINE,hyper",
        None,
    );
    assert_eq!(
        [2, 3].map(|index| found[index].puzzle.of_kind()),
        [Kind::Sudoku, Kind::Hyper]
    );
    assert_eq!(
        loaded(&"LINE\n".repeat(5), Some(Kind::Hyper)).0[4]
            .puzzle
            .of_kind(),
        Kind::Hyper
    );
    let takuzu = loaded(&"0110............\n".repeat(16), Some(Kind::Takuzu))
        .0
        .remove(0);
    assert_eq!(
        takuzu.puzzle,
        variant(&format!("takuzu 16{}", "; 0110............".repeat(16)))
    );
    for (text, words) in [
        (
            r#"{"variant": "thermo", "puzzle": "LINE"}"#,
            "\"thermo\" is not a variant",
        ),
        (r#"{"variant": "killer", "puzzle": "LINE"}"#, "needs cages"),
        (
            r#"{"a": 1, "b": 2, "c": 3, "d": 4, "variant": "xv", "puzzle": "LINE"}"#,
            "\"xv\"",
        ),
        ("variant: jigsaw\nROWS", "needs a map"),
        ("puzzle: LINE\nvariant: hyper", "move the line up"),
    ] {
        assert!(refusal(text).contains(words), "{}", refusal(text));
    }
}

#[test]
fn ipuz_zones_and_cages_are_rules() {
    let ipuz = |kind: &str, rest: &str| {
        let grid = "[[1,0,0,0],[0,0,0,0],[0,0,0,0],[0,0,0,0]]";
        format!(r#"{{"kind": ["http://ipuz.org/{kind}#1"], "puzzle": {grid}{rest}}}"#)
    };
    let halves = r#", "cages": [{"rect": [1,1,"4",2.0], "value": 20, "operator": "+"}, {"rect": [[1,3],[4,4]], "value": "576x"}]"#;
    for (text, start) in [
        (
            format!("ipuz({})", ipuz("sudoku/hypersudoku", "")),
            "hyper 4; 1.../",
        ),
        (
            ipuz("sudoku", r#", "zones": [{"rect": [2,2,3,3]}]"#),
            "hyper 4; 1.../",
        ),
        (
            ipuz("sudoku/calcudoku", halves),
            "calcudoku 4; 20+: r1c1 r1c2 r1c3 r1c4 r2c1",
        ),
    ] {
        let rules = loaded(&text, None).0[0].puzzle.rules_text();
        assert!(rules.starts_with(start), "{rules}");
    }
    let boxed = &loaded(
        &ipuz("sudoku/calcudoku", &format!(r#", "boxes": true{halves}"#)),
        None,
    )
    .0[0];
    assert_eq!(boxed.puzzle.box_shape(), "2x2".parse().ok());
    let lettered = ipuz("sudoku", r#", "charset": "W0RD", "empty": "-""#)
        .replace(
            "[1,0,0,0]",
            r#"["D", {"given": "0", "style": {}}, {}, "-"]"#,
        )
        .replace("[0,0,0,0]", "[null,null,null,null]");
    assert_reads(&lettered, &["42../..../..../...."]);
    let latin = loaded(&ipuz("sudoku/latinsquare", ""), None).0[0]
        .puzzle
        .box_shape();
    assert_eq!(latin, "1x4".parse().ok());
    assert!(refusal(&ipuz("sudoku/greaterthansudoku", "")).contains("greaterthansudoku"));
    assert!(refusal(&ipuz("sudoku", r#", "zones": [{"rect": [2,1,3,2]}]"#)).contains("zones"));
    assert!(refusal(&ipuz("sudoku/killersudoku", "")).contains("needs cages"));
}

#[test]
fn a_map_beside_givens_makes_a_jigsaw() {
    let (map, givens) = (
        "aaabb/aacbb/dcccb/ddcee/ddeee",
        "1..../...../..2../...../....3",
    );
    let expected = variant(&format!("jigsaw 5; {map}; {givens}"));
    let digits = "00011/00211/32221/33244/33444";
    let [map, digits, rows] = [map, digits, givens].map(|grid| grid.replace('/', "\n"));
    for text in [
        format!("{rows}\n{map}"),
        format!("{digits}\n\n{rows}"),
        format!("Givens\n{rows}\nJigsaw map\n{}", map.to_uppercase()),
        format!(
            r#"{{"regions": {:?}, "grid": {:?}}}"#,
            Vec::from_iter(map.lines()),
            Vec::from_iter(rows.lines())
        ),
    ] {
        let (found, notes) = loaded(&format!("{text}\n\n{text}"), None);
        assert_eq!(
            found.iter().map(|named| &named.puzzle).collect::<Vec<_>>(),
            [&expected; 2],
            "{text}"
        );
        assert_eq!(notes, "");
    }
    let bent = "aabbbbcccaaabbbcccaaaabbcccddddeefffdddeeefffddeeeefffggghhiiiiggghhhiiiggghhhhii";
    for form in [
        "LINE MAP\n",
        "LINE\nMAP\n",
        "MAP\nLINE\n",
        "puzzle,shape\nLINE,MAP\n",
    ] {
        let (found, _) = loaded(&form.replace("MAP", bent).repeat(4), None);
        assert_eq!(
            found
                .iter()
                .map(|named| named.puzzle.of_kind())
                .collect::<Vec<_>>(),
            [Kind::Jigsaw; 4],
            "{form}"
        );
    }
    assert!(refusal(&digits).contains("no givens beside it"));
}

#[test]
fn a_sign_of_other_rules_is_refused_unless_the_classic_ones_are_enough() {
    let open = LINE.replace(['2', '3', '4'], ".");
    for (text, sign) in [
        ("Diagonal Sudoku\n\nNo. 1\nLINE\nNo. 2\nGRID", "diagonal"),
        ("# from an X-Sudoku book\nGRID", "diagonal"),
        ("LINE\nLINE\nLINE\n# windoku\nLINE\nLINE\nGRID", "windoku"),
        ("GRID\nAll with thermometers.", "thermometers"),
        ("GRID Little Arrow", "arrow"),
        (r#"{"easy": ["LINE"], "windoku": ["GRID"]}"#, "windoku"),
        ("id,diagonal_puzzle\n1,GRID", "diagonal"),
        (
            r#"{"title": "Sudoku X", "all": [{"puzzle": "GRID"}]}"#,
            "diagonal",
        ),
        ("Killers\nid,puzzle\n1,LINE\n2,GRID", "killer"),
        (
            "puzzle,rules\nLINE,\nLINE,\nGRID,See the picture",
            "\"rules\"",
        ),
        (r#"{"puzzle": "GRID", "cages": [[0, 1]]}"#, "\"cages\""),
        (
            r#"{"board": "GRID", "visual_elements": "[{}, 1]"}"#,
            "\"visual_elements\"",
        ),
        (r#"{"prompt": "Knights never meet.\nGRID"}"#, "knights"),
    ] {
        let (sound, text) = (text.replace("GRID", LINE), text.replace("GRID", &open));
        assert_eq!(loaded(&sound, None).1, "", "{text}");
        assert_eq!(loaded(&text, Some(Kind::Sudoku)).1, "", "{text}");
        let last = read(&expand(&text)).pop().unwrap();
        assert!(
            last.contains(sign) && last.contains("--kind"),
            "{text}\n{last}"
        );
    }
    assert!(refusal("1.1.\n....\n1.1.\n....").contains("--kind"));
    for text in [
        "Antique puzzle, 9 x 9\nGRID",
        "LINE Little Arrow\nGRID",
        r#"{"puzzle": "GRID", "cages": [], "rules": null}"#,
    ] {
        assert_eq!(loaded(&text.replace("GRID", &open), None).1, "");
    }
}

#[test]
fn a_finished_grid_is_the_solution_of_its_neighbour_under_any_key() {
    for text in [
        r#"{"input": "LINE", "output": "SOLVED"}"#,
        r#"{"y": "SOLVED", "x": "LINE"}"#,
        r#"{"x": ["LINE"], "label": ["SOLVED"]}"#,
        r#"{"messages": [{"content": "Solve this, please: LINE"}, {"content": "Done: SOLVED"}]}"#,
        r#"{"prompt": "Solve\nLINE\nwith 1 to 9.", "data": {"grid": "ZEROS", "goal": "SOLVED"}}"#,
        r#"[["SOLVED", "LINE"]]"#,
        "x,y\nLINE,SOLVED",
        "SOLVED\nLINE",
    ] {
        assert_reads(&format!("{text}\n\n").repeat(4), &["ok"; 4]);
    }
    let short = format!(r#"{{"x": "{}", "y": "SOLVED"}}"#, &LINE[1..]);
    assert_reads(&short, &["found 80"]);
}

#[test]
fn a_table_may_have_a_column_for_each_cell_or_a_grid_in_one_cell() {
    let names = |name: fn(usize) -> String| Vec::from_iter((0..81).map(name)).join(",");
    let [numbers, cells] = [
        names(|cell| cell.to_string()),
        names(|cell| format!("r{}c{}", cell / 9, cell % 9)),
    ];
    let [zeros, sheet] = [
        rows("", "#", ",", "", ","),
        expand("SHEET").replace('\n', ","),
    ];
    let solved = Vec::from_iter(SOLVED.split_inclusive(|_| true)).join(",");
    for (header, row) in [
        (numbers.clone(), sheet),
        (format!(",{numbers}"), format!("7,{zeros}")),
        (format!("id,{cells},level"), format!("a,{zeros},easy")),
        (
            format!("{cells},{}", cells.replace('r', "s")),
            format!("{zeros},{solved}"),
        ),
        ("id,grid".to_owned(), "1,\"ROWS\"".to_owned()),
        (
            "prompt,n".to_owned(),
            "\"Fill in, \"\"now\"\":\nSHEET\nThanks\",3".to_owned(),
        ),
    ] {
        assert_reads(&format!("{header}\n{row}\n{row}"), &["ok"; 2]);
    }
}

#[test]
fn what_is_generated_reads_back_with_its_boxes() {
    for shape in ["3x2", "1x6", "1x7", "4x3", "2x8", "3x3", "10x7"] {
        let mut sudoku = Sudoku::empty(shape.parse().unwrap());
        sudoku.give(1, 5);
        let puzzle = Puzzle::from(sudoku);
        for layout in [Layout::Line, Layout::Grid] {
            let text = puzzle_record(&puzzle, layout).unwrap() + "\n";
            let found = loaded(&text.repeat(2), None)
                .0
                .into_iter()
                .map(|named| named.puzzle);
            assert!(found.eq([puzzle.clone(), puzzle.clone()]), "{text}");
        }
    }
}

#[test]
fn a_byte_that_is_not_utf_8_changes_no_answer() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let load = |bytes: &[u8]| {
        std::fs::write(file.path(), bytes).unwrap();
        load_with_notes(&[Input::Path(file.path().into())], &ReadOptions::default())
    };
    let line = LINE.as_bytes();
    let (puzzles, notes) =
        load(&[b"R\xe4tsel\n", line, b"\xa0\n\xd1\xf3\xe4\xee 2\n", line].concat()).unwrap();
    assert!(
        puzzles
            .iter()
            .map(|named| named.puzzle.line())
            .eq([LINE; 2])
    );
    assert!(matches!(&notes[..], [only] if only.contains("save the file as UTF-8")));
    let unmarked = Vec::from_iter(LINE.encode_utf16().flat_map(u16::to_le_bytes));
    assert!(
        load(&unmarked)
            .unwrap_err()
            .to_string()
            .contains("save the file as UTF-8")
    );
    assert_eq!(
        load(&[b"\xff\xfe", &unmarked[..]].concat()).unwrap().0[0]
            .puzzle
            .line(),
        LINE
    );
}

#[test]
fn an_input_of_errors_is_cut_short_unless_a_puzzle_follows() {
    let bad = format!("{}\n", &LINE[1..]).repeat(20);
    assert_reads(&bad, &["found 80"; 3]);
    assert!(refusal(&bad).contains("plain form"));
    assert_reads(
        &format!("{bad}LINE"),
        &[&["found 80"; 20][..], &["ok"]].concat(),
    );
    assert!(!refusal(&format!("LINE\n{bad}")).contains("plain form"));
}

#[test]
fn a_question_mark_may_be_a_digit() {
    let text = format!("1?A{}", ".".repeat(253));
    assert!(refusal(&text).contains("--alphabet"));
    let options = ReadOptions {
        alphabet: "1-9A-F?".parse().ok(),
        ..ReadOptions::default()
    };
    let found = load(&[input(&text)], &options).unwrap();
    assert_eq!(found[0].puzzle.givens().cells()[..4], [1, 16, 10, 0]);
}
