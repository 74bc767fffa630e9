//! Writers of the forms that people keep, which share no code with the readers.

use crate::puzzle::Sudoku;

pub struct Sample {
    pub puzzle: Sudoku,
    pub solution: Sudoku,
}

impl std::ops::Deref for Sample {
    type Target = Sudoku;

    fn deref(&self) -> &Sudoku {
        &self.puzzle
    }
}

/// How a list of puzzles is written: a head, the records with something between them, a tail.
pub struct Form {
    pub name: &'static str,
    pub head: &'static str,
    pub record: fn(&Sample, usize) -> String,
    pub between: &'static str,
    pub tail: &'static str,
}

impl Form {
    pub fn records(&self, puzzles: &[Sample]) -> Vec<String> {
        let numbered = puzzles.iter().zip(1..);
        numbered
            .map(|(puzzle, number)| (self.record)(puzzle, number))
            .collect()
    }

    pub fn file(&self, records: &[String]) -> String {
        [self.head, &records.join(self.between), self.tail].concat()
    }
}

const fn form(
    name: &'static str,
    between: &'static str,
    record: fn(&Sample, usize) -> String,
) -> Form {
    Form {
        name,
        head: "",
        record,
        between,
        tail: "\n",
    }
}

fn rows_of(puzzle: &Sudoku, cell: impl Fn(u8) -> String, between: &str) -> Vec<String> {
    let row = |row: &[u8]| {
        row.iter()
            .map(|&digit| cell(digit))
            .collect::<Vec<_>>()
            .join(between)
    };
    puzzle.givens().rows().map(row).collect()
}

fn character(digit: u8, blank: char) -> String {
    let letter = char::from_digit(digit.into(), 36).filter(|_| digit > 0);
    letter
        .map_or(blank, |letter| letter.to_ascii_uppercase())
        .to_string()
}

fn packed(puzzle: &Sudoku, blank: char) -> Vec<String> {
    rows_of(puzzle, |digit| character(digit, blank), "")
}

fn numbers(puzzle: &Sudoku, blank: &str, between: &str) -> Vec<String> {
    let cell = |digit: u8| {
        if digit == 0 {
            blank.to_owned()
        } else {
            digit.to_string()
        }
    };
    rows_of(puzzle, cell, between)
}

fn solution(sample: &Sample) -> String {
    packed(&sample.solution, '.').concat()
}

fn json(puzzle: &Sudoku, blank: &str, between: &str) -> String {
    format!(
        "[[{}]]",
        numbers(puzzle, blank, ", ").join(&format!("],{between}["))
    )
}

/// Art from the text of a cell, what stands between cells and between boxes, and its rule.
fn art(
    puzzle: &Sudoku,
    cell: impl Fn(u8) -> String,
    [space, bar, frame]: [&str; 3],
    rule: char,
) -> String {
    let shape = puzzle.shape();
    let mut lines = Vec::new();
    for (index, row) in puzzle.givens().rows().enumerate() {
        let part = |part: &[u8]| {
            part.iter()
                .map(|&digit| cell(digit))
                .collect::<Vec<_>>()
                .join(space)
        };
        let parts: Vec<_> = row.chunks(shape.columns()).map(part).collect();
        let end: String = frame.chars().rev().collect();
        let line = format!("{frame}{}{end}", parts.join(bar));
        let rule = rule.to_string().repeat(line.chars().count());
        if index % shape.rows() == 0 && (index > 0 || !frame.is_empty()) {
            lines.push(rule.clone());
        }
        lines.push(line);
        if index + 1 == shape.side() && !frame.is_empty() {
            lines.push(rule);
        }
    }
    lines.join("\n")
}

fn in_bands(puzzle: &Sudoku) -> String {
    let rows = packed(puzzle, '.');
    let bands: Vec<_> = rows
        .chunks(puzzle.shape().rows())
        .map(|band| band.join("\n"))
        .collect();
    bands.join("\n\n")
}

pub const ONE_LINE: &[Form] = &[
    form("dots", "\n", |p, _| packed(p, '.').concat()),
    form("zeros", "\r\n", |p, _| packed(p, '0').concat()),
    form("dashes", "\r", |p, _| packed(p, '-').concat()),
    form("stars", "\n\n", |p, _| packed(p, '*').concat()),
    form("crosses", "\n# a comment\n", |p, _| packed(p, 'x').concat()),
    form("rated", "\n", |p, n| {
        format!("{} ED=1.{n}/1.2/1.2 a name", packed(p, '.').concat())
    }),
    form("id first", "\n", |p, n| {
        format!("00a3f{n} {}  2.5", packed(p, '0').concat())
    }),
    form("counted", "\n", |p, _| {
        format!("{}:1:{}", packed(p, '.').concat(), solution(p))
    }),
    form("solution first", "\n", |p, _| {
        format!("{},{}", solution(p), packed(p, '0').concat())
    }),
    form("titled", "\n", |p, n| {
        format!("Puzzle {n}\n{}", packed(p, '_').concat())
    }),
    form("slashes", "\n", |p, _| packed(p, '.').join("/")),
    form("stored", "\n", |p, _| p.givens().to_string()),
    form("rows in a line", "\n", |p, _| packed(p, '0').join(" ")),
    form("numbers in a line", "\n", |p, _| {
        numbers(p, "0", " ").join(" ")
    }),
    form("fields in a line", "\n", |p, _| {
        numbers(p, "0", ",").join(",")
    }),
    form("flat JSON", "\n", |p, _| {
        format!("[{}]", numbers(p, "0", ",").join(","))
    }),
    form("JSON lines", "\n", |p, _| json(p, "null", " ")),
    form("JSON objects", "\n", |p, n| {
        let (puzzle, solution) = (packed(p, '.').concat(), solution(p));
        format!(r#"{{"solution": "{solution}", "puzzle": "{puzzle}", "id": {n}}}"#)
    }),
    Form {
        head: "quizzes,solutions\n",
        ..form("Kaggle", "\n", |p, _| {
            format!("{},{}", packed(p, '0').concat(), solution(p))
        })
    },
    Form {
        head: "My export;;\n;;\n\"ID\";\"Solution\";\"PUZZLE\"\n",
        ..form("quoted table", "\n", |p, n| {
            format!(
                "\"{n}\";\"{}\";\"{}\"",
                solution(p),
                packed(p, '.').concat()
            )
        })
    },
    Form {
        head: "\"\",\"question\",\"note\"\n",
        ..form("quoted rows", "\n", |p, n| {
            format!("\"{n}\",\"{}\",\"a note\"", packed(p, '0').concat())
        })
    },
    Form {
        head: "puzzle\tkind\tgrid\n",
        ..form("results", "\n", |p, n| {
            format!("a b:{n}\tsudoku\t{}", p.givens())
        })
    },
];

pub const MANY_LINES: &[Form] = &[
    form("unbroken rows", "\n", |p, _| packed(p, '.').join("\n")),
    form("parted rows", "\n\n", |p, _| packed(p, '0').join("\n")),
    form("dashed rows", "\n\n", |p, _| packed(p, '-').join("\n")),
    form("bands", "\n\n", |p, _| in_bands(p)),
    form("titles", "\n", |p, n| {
        format!("Grid {n:02}\n{}", packed(p, '0').join("\n"))
    }),
    form("long numbers", "\n", |p, n| {
        format!("No. 100{n}\n{}", packed(p, '.').join("\n"))
    }),
    form("sides", "\n", |p, _| {
        format!("{}\n{}", p.shape().side(), numbers(p, "0", " ").join("\n"))
    }),
    form("spaced", "\n", |p, _| numbers(p, ".", "  ").join(" \n ")),
    form("sections", "\n", |p, _| {
        format!(
            "[Puzzle]\n{}\n[State]\n{}",
            packed(p, '.').join("\n"),
            solution(p)
        )
    }),
    form("sheet", "\n", |p, _| numbers(p, "", ",").join("\n")),
    form("tabs", "\n\n", |p, _| numbers(p, "", "\t").join("\n")),
    form("floats", "\n", |p, _| {
        rows_of(p, |digit| format!("\"{digit}.0\""), ";").join("\n")
    }),
    form("trailing tabs", "\n", |p, _| {
        numbers(p, "-1", "\t").join("\t\n")
    }),
    form("Simple Sudoku", "\n\n", |p, _| {
        art(p, |digit| character(digit, '.'), ["", "|", ""], '-')
    }),
    form("framed", "\n", |p, _| {
        art(p, |digit| character(digit, '.'), [" ", " | ", "| "], '-')
    }),
    form("Unicode", "\n\n", |p, _| {
        art(p, |digit| character(digit, '·'), [" ", " │ ", "║ "], '═')
    }),
    Form {
        head: "[\n",
        tail: "\n]",
        ..form("JSON list", ",\n", |p, _| json(p, "-1", "\n "))
    },
];

/// Forms in which a lost character only makes another sound puzzle.
pub const BY_POSITION: &[Form] = &[
    form("spaces for blanks", "\n\n", |p, _| {
        art(p, |digit| character(digit, ' '), [" ", " | ", "| "], '-')
    }),
    form("tight spaces", "\n", |p, _| {
        art(p, |digit| character(digit, ' '), ["", "|", "|"], '=')
    }),
    form("wide spaces", "\n", |p, _| {
        let cell = |digit| {
            if digit == 0 {
                "  ".into()
            } else {
                format!("{digit:2}")
            }
        };
        art(p, cell, [" ", " | ", "| "], '-')
    }),
];
