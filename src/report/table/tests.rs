use unicode_width::UnicodeWidthStr;

use super::*;
use crate::analysis::Interval;
use crate::report::unit::Unit;

fn table(columns: Vec<Column>, rows: Vec<Vec<Cell>>) -> Table {
    Table {
        name: "t",
        title: "Title".to_owned(),
        note: "A note.".to_owned(),
        columns,
        rows,
    }
}

fn estimate(value: f64, low: f64, high: f64) -> Cell {
    Cell::Estimate(Some(value), Some(Interval { low, high }))
}

fn screen(width: usize) -> Screen {
    Screen {
        width,
        has_bold: false,
    }
}

fn by_class(label: &str) -> Table {
    let row = |class: &str, label: &str, solved: f64, seconds: f64| {
        vec![
            class.into(),
            label.into(),
            solved.into(),
            estimate(seconds, seconds / 2.0, seconds * 2.0),
            7.0.into(),
        ]
    };
    table(
        vec![
            Column::text("group", "Class").grouping(),
            Column::text("solver", "Solver"),
            Column::value("solved", "Solved", Unit::Share).highest_is_best(),
            Column::estimate("mean", "Mean", Unit::Seconds)
                .under("CPU time")
                .lowest_is_best(),
            Column::value("hidden", "Hidden", Unit::Count).csv_only(),
        ],
        vec![
            row("easy", "sa", 1.0, 0.000_5),
            row("easy", label, 1.0, 0.04),
            row("hard", "sa", 0.5, 2.0),
            row("hard", label, 0.75, 0.8),
        ],
    )
}

#[test]
fn a_column_has_one_unit_and_each_group_its_best() {
    let table = by_class("cga");
    assert_eq!(
        table.markdown(),
        "| Class | Solver | Solved | CPU time: Mean (ms) |\n\
         | --- | --- | --: | --: |\n\
         | easy | sa | 100% | **0.5** (0.25–1) |\n\
         |  | cga | 100% | 40 (20–80) |\n\
         | hard | sa | 50% | 2,000 (1,000–4,000) |\n\
         |  | cga | **75%** | **800** (400–1,600) |\n\nA note.\n"
    );
    assert!(table.csv().starts_with(b"group,solver,solved,mean,mean_low,mean_high,hidden\neasy,sa,1,0.0005,0.00025,0.001,7\neasy,cga,"));
    let latex = table.latex();
    for part in [
        r"\multicolumn{1}{c@{}}{CPU time}",
        r"\cmidrule(l){4-4}",
        r"\textbf{75\%}",
        "A note.",
    ] {
        assert!(latex.contains(part), "no {part} in {latex}");
    }
    assert!(table.html(9).0.contains("<strong>75%</strong>"));
}

#[test]
fn a_terminal_table_fits_and_loses_nothing() {
    let table = by_class("焼きなまし[temperature=0.35,cooling=0.999,patience=20]");
    for width in 24..120 {
        let text = table.terminal(9, screen(width));
        assert!(
            text.lines().all(|line| line.width() <= width),
            "{width}:\n{text}"
        );
        for part in ["(1,000–4,000)", "75%", "焼", "]"] {
            assert!(text.contains(part), "no {part} at {width}:\n{text}");
        }
    }
    assert_eq!(table.terminal(9, screen(120)).lines().count(), 12);
}

#[test]
fn users_text_stays_text_in_every_markup() {
    let table = table(
        vec![
            Column::text("solver", "Solver"),
            Column::estimate("ert", "ERT", Unit::Number),
        ],
        vec![vec![
            r#"[<b>&_%|,"\"#.into(),
            estimate(1500.0, 2.0, f64::INFINITY),
        ]],
    );
    assert!(
        table
            .markdown()
            .contains(r#"| \[&lt;b&gt;&amp;\_%\|,"\\ | 1,500 (2–∞) |"#)
    );
    assert!(table.latex().contains(
        r"{[}$<$b$>$\&\_\%$|$,\texttt{\char34}\textbackslash{} & 1,500 \makebox[3.0em][l]{(2--$\infty$)} \\"
    ));
    assert!(table.html(9).0.contains("[&lt;b&gt;&amp;_%|,&quot;"));
    assert_eq!(
        table.csv(),
        b"solver,ert,ert_low,ert_high\n\"[<b>&_%|,\"\"\\\",1500,2,inf\n"
    );
}

#[test]
fn latex_spells_symbols_and_warns_of_what_it_lacks() {
    let greek = by_class("SA α≤1");
    assert!(greek.latex().contains(r"SA $\alpha$$\leq$1") && greek.latex_warning().is_none());
    let japanese = by_class("焼");
    assert!(japanese.latex().contains("[U+713C]") && !japanese.latex().contains('焼'));
    assert!(japanese.latex_warning().unwrap().contains("lack 焼"));
}

#[test]
fn each_part_of_a_split_table_names_its_rows() {
    let row = |statistic: &str| vec!["sa".into(), statistic.into(), 1e9.into(), 2e9.into()];
    let table = table(
        vec![
            Column::text("solver", "Solver"),
            Column::text("statistic", "Statistic"),
            Column::value("theirs", "Theirs", Unit::Count),
            Column::value("ours", "Ours", Unit::Count),
        ],
        vec![row("mean"), row("median")],
    );
    assert_eq!(
        table
            .terminal(9, screen(40))
            .matches("sa      median")
            .count(),
        2
    );
}
