use unicode_width::UnicodeWidthStr;

use super::*;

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

fn by_class(label: &str) -> Table {
    let row = |class: &str, label: &str, solved: f64, seconds: f64| {
        vec![
            class.into(),
            label.into(),
            solved.into(),
            estimate(seconds, seconds / 2.0, seconds * 2.0),
            7.0.into(),
            8.0.into(),
        ]
    };
    table(
        vec![
            Column::text("group", "Class").grouping(),
            Column::text("solver", "Solver"),
            Column::value("solved", "Solved", Unit::Share).highest_is_best(),
            Column::estimate("mean", "Mean", Unit::Seconds).lowest_is_best(),
            Column::value("hidden", "Hidden", Unit::Count).csv_only(),
            Column::value("more", "More", Unit::Count).detail(),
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
        "| Class | Solver | Solved | Mean (ms) |\n\
         | --- | --- | --: | --: |\n\
         | easy | sa | 100% | **0.5** (0.25–1) |\n\
         |  | cga | 100% | 40 (20–80) |\n\
         | hard | sa | 50% | 2,000 (1,000–4,000) |\n\
         |  | cga | **75%** | **800** (400–1,600) |\n\nA note.\n"
    );
    assert!(table.csv().starts_with(b"group,solver,solved,mean,mean_low,mean_high,hidden,more\neasy,sa,1,0.0005,0.00025,0.001,7,8\neasy,cga,"));
    let latex = table.latex();
    assert_eq!(latex.matches(r"\toprule").count(), 1);
    for part in ["{@{}llrr@{}}", r"\textbf{75\%}", "A note."] {
        assert!(latex.contains(part), "no {part} in {latex}");
    }
    let html = table.html(9).0;
    assert!(html.contains("<strong>75%</strong>"));
    assert!(html.contains("More") && !html.contains("Hidden"));
}

#[test]
fn a_limit_on_rows_drops_no_group() {
    let table = by_class("cga");
    for text in [table.html(1).0, table.terminal(1, Screen { width: 80 })] {
        assert!(text.contains("hard") && !text.contains("cga"), "{text}");
    }
}

#[test]
fn a_terminal_table_fits_and_breaks_no_number() {
    let table = by_class("焼きなまし[temperature=0.35,cooling=0.999,patience=20]");
    for width in 40..120 {
        let text = table.terminal(9, Screen { width });
        assert!(
            text.lines().all(|line| line.width() <= width),
            "{width}:\n{text}"
        );
        for part in ["(1,000–4,000)", "75%", "焼", "]"] {
            assert!(text.contains(part), "no {part} at {width}:\n{text}");
        }
    }
    assert_eq!(table.terminal(9, Screen { width: 120 }).lines().count(), 10);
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
        r"{[}$<$b$>$\&\_\%$|$,\allowbreak{}\texttt{\char34}\textbackslash{} & 1,500 (2--$\infty$) \\"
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
