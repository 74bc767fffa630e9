use unicode_width::UnicodeWidthStr;

use super::*;

fn table(columns: Vec<Column>) -> Table {
    Table {
        name: "t",
        title: "Title".to_owned(),
        note: "A note.".to_owned(),
        columns,
    }
}

fn by_class(label: &str) -> Table {
    let rows = Rows::of([
        ("easy", "sa", 1.0, 0.000_5),
        ("easy", label, 1.0, 0.04),
        ("hard", "sa", 0.5, 2.0),
        ("hard", label, 0.75, 0.8),
    ]);
    let around = |seconds: f64| Estimate::within(seconds, seconds / 2.0, seconds * 2.0);
    table(vec![
        rows.text("group", "Class", |row| row.0).grouping(),
        rows.text("solver", "Solver", |row| row.1),
        (rows.value("solved", "Solved", Unit::Share, |row| row.2)).best(f64::max),
        (rows.estimate("mean", "Mean", Unit::Seconds, |row| around(row.3))).best(f64::min),
        rows.count("hidden", "Hidden", |_| 7).at(Level::Csv),
        rows.count("more", "More", |_| 8).at(Level::Page),
    ])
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
    let rows = Rows::of([Estimate::within(1500.0, 2.0, f64::INFINITY)]);
    let table = table(vec![
        rows.text("solver", "Solver", |_| r#"[<b>&_%|,"\"#),
        rows.estimate("ert", "ERT", Unit::Number, |&ert| ert),
    ]);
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

#[test]
fn times_that_are_set_side_by_side_keep_their_own_units() {
    let rows = Rows::of([(3.0, 0.000_002)]);
    let table = table(vec![
        rows.cells("theirs", "Theirs", |row| Cell::value(row.0, Unit::Seconds)),
        rows.cells("ours", "Ours", |row| Cell::value(row.1, Unit::Seconds)),
    ]);
    let markdown = table.markdown().replace('\u{a0}', " ");
    assert!(markdown.contains("| 3 s | 2 µs |"), "{markdown}");
}
