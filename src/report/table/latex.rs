//! A table for `\input`, in the style of booktabs.
//!
//! The file cannot know how wide a line it will be given. So it holds a layout for each usual
//! width that needs one, and LaTeX takes the widest that fits.

use itertools::Itertools;

use super::contents::Table;
use super::latex_text::{escape, escape_wrapping, is_missing, width};
use super::layout::{Layout, Part, Ruler};
use super::printed::{Entry, Printed, on_one_line};
use crate::report::wrap::wrap;

const RULER: Ruler = Ruler { width, gap: 1.0 };
/// In ems of `\footnotesize`, and a little short, for the bold: in `article`, both columns of a
/// page, a page of one column, and one of two columns.
const LINE_WIDTHS: [f64; 3] = [54.0, 39.5, 26.0];
/// A longer table goes on in another `tabular`, so that a page can end between them.
const PAGE_LINES: usize = 34;

/// `\stack` sets lines in one cell. `\fit` centres a tabular, and shrinks it if a font is wider
/// than expected. `\note` sets the note as wide as the widest tabular.
const PREAMBLE: &str = r"% Needs booktabs, tabularx, amssymb and graphicx. \input it in a table or table*.
\begingroup\footnotesize\setlength{\tabcolsep}{0.5em}\def\widest{30em}%
\def\stack#1#2#3{\begin{tabular}[#1]{@{}#2@{}}#3\end{tabular}}%
\def\centred#1{\par\medskip\noindent\makebox[\linewidth]{#1}\par}%
\def\fit#1{\sbox0{#1}\ifdim\wd0>\widest\edef\widest{\the\wd0}\fi
  \centred{\ifdim\wd0>\linewidth\resizebox{\linewidth}{!}{\usebox0}\else\usebox0\fi}}%
\def\note#1{\centred{\parbox{\ifdim\widest>\linewidth\linewidth\else\widest\fi}{\raggedright#1}}}%
";

impl Table {
    pub fn latex(&self) -> String {
        let table = Printed::new(self, usize::MAX);
        let mut layouts: Vec<_> = LINE_WIDTHS.map(|room| RULER.fit(&table, room)).into();
        layouts.dedup();
        let mut text = format!(
            "% \\caption{{{}}}\n{PREAMBLE}",
            escape_wrapping(&on_one_line(&self.title), LINE_WIDTHS[2] / 2.0)
        );
        for (place, layout) in layouts.iter().enumerate() {
            let tabulars: String = (layout.parts.iter())
                .map(|part| tabulars(&table, layout, part))
                .collect();
            text += &if place + 1 < layouts.len() {
                let widths = layout
                    .parts
                    .iter()
                    .map(|part| RULER.total(part.widths.iter().copied()));
                format!(
                    "\\ifdim\\linewidth>{:.1}em\n{tabulars}\\else\n",
                    widths.fold(0.0, f64::max)
                )
            } else {
                tabulars + &"\\fi\n".repeat(place)
            };
        }
        let note = escape_wrapping(&on_one_line(&self.note), LINE_WIDTHS[2] / 2.0);
        format!("{text}\\note{{{note}}}%\n\\endgroup\n")
    }

    /// What to tell the user if pdflatex lacks some of its characters.
    pub fn latex_warning(&self) -> Option<String> {
        let table = Printed::new(self, usize::MAX);
        let texts = table.columns.iter().flat_map(|column| {
            let entries = column.entries.iter().map(|entry| &entry.text);
            entries.chain([&column.heading]).chain(&column.under)
        });
        let characters = texts
            .chain([&self.title, &self.note])
            .flat_map(|text| text.chars());
        let missing = characters
            .filter(|&c| !c.is_control() && is_missing(c))
            .sorted()
            .dedup()
            .collect_vec();
        (!missing.is_empty()).then(|| {
            format!(
                "pdflatex's fonts lack {}, so the .tex tables have codes such as {} in their place. \
                 Replace those there, or use labels and names in Latin or Greek letters",
                String::from_iter(&missing),
                escape(&String::from_iter(missing.first())).trim_matches(['{', '}'])
            )
        })
    }
}

fn tabulars(table: &Printed, layout: &Layout, part: &Part) -> String {
    let is_wrapped: Vec<_> = (part.columns(table))
        .map(|(column, room)| {
            !column.is_number && column.entries.iter().any(|entry| width(&entry.text) > room)
        })
        .collect();
    let columns = || part.columns(table).zip(&is_wrapped);
    let alignments: String = columns()
        .map(
            |((column, room), is_wrapped)| match (column.is_number, is_wrapped) {
                (true, _) => "r".to_owned(),
                (false, false) => "l".to_owned(),
                (false, true) => format!(
                    ">{{\\raggedright\\arraybackslash}}p{{{:.2}em}}",
                    room + 0.01
                ),
            },
        )
        .collect();

    let intervals: Vec<_> = part
        .columns(table)
        .map(|(column, _)| RULER.intervals(column))
        .collect();
    let (mut pages, mut lines) = (vec![String::new()], 0);
    for (row, &starts_group) in table.starts_group.iter().enumerate() {
        let heights = part.columns(table).map(|(column, room)| {
            let entry = &column.entries[row];
            wrap(&entry.text, room, width).len()
                + usize::from(layout.is_stacked && entry.interval.is_some())
        });
        let height = heights.max().unwrap_or(1);
        if lines > 0 && lines + height > PAGE_LINES {
            pages.push(String::new());
            lines = 0;
        }
        let entries = columns()
            .enumerate()
            .map(|(place, ((column, room), &is_wrapped))| match is_wrapped {
                true => escape_wrapping(&column.entries[row].text, room),
                false if column.is_number => number(
                    &column.entries[row],
                    (!layout.is_stacked).then(|| intervals[place]),
                ),
                false => escape(&column.entries[row].text),
            });
        let above = match (lines, starts_group, height) {
            (0, _, _) | (_, false, 1) => "",
            (_, true, _) => "\\midrule\n",
            _ => "\\addlinespace[2pt]\n",
        };
        let page = pages.len() - 1;
        pages[page] += &format!("{above}{}", line(entries));
        lines += height;
    }
    let headings = headings(table, part);
    let tabular = |rows: &String| {
        format!(
            "\\fit{{\\begin{{tabular}}{{@{{}}{alignments}@{{}}}}\n\\toprule\n{headings}\\midrule\n{rows}\\bottomrule\n\\end{{tabular}}}}%\n"
        )
    };
    pages.iter().map(tabular).collect()
}

fn headings(table: &Printed, part: &Part) -> String {
    let stack = |text: &str, room, alignment| match &wrap(text, room, width)[..] {
        [only] => escape(only),
        lines => {
            let lines: Vec<_> = lines.iter().map(|line| escape(line)).collect();
            format!("\\stack{{b}}{{{alignment}}}{{{}}}", lines.join("\\\\"))
        }
    };
    let (mut upper, mut rules, mut first) = (Vec::new(), String::new(), 1);
    for (heading, widths) in part.spans(table) {
        let last = first + widths.len() - 1;
        upper.push(heading.map_or(String::new(), |heading| {
            let (trim, edge) = if last == part.columns.len() {
                ("l", "@{}")
            } else {
                ("lr", "")
            };
            rules += &format!("\\cmidrule({trim}){{{first}-{last}}}");
            let heading = stack(heading, RULER.total(widths.iter().copied()), 'c');
            format!("\\multicolumn{{{}}}{{c{edge}}}{{{heading}}}", widths.len())
        }));
        first = last + 1;
    }
    let lower = line((part.columns(table)).map(|(column, room)| {
        stack(
            &column.heading,
            room,
            if column.is_number { 'r' } else { 'l' },
        )
    }));
    if rules.is_empty() {
        lower
    } else {
        format!("{}{rules}\n{lower}", line(upper.into_iter()))
    }
}

/// `beside` is the room for an interval next to the value. With none, it goes underneath.
fn number(entry: &Entry, beside: Option<f64>) -> String {
    let escape = |text: &str| escape(&text.replace('-', "−"));
    let text = match entry.is_best {
        true => format!("\\textbf{{{}}}", escape(&entry.text)),
        false => escape(&entry.text),
    };
    match (entry.interval.as_deref().map(escape), beside) {
        (Some(interval), None) => format!("\\stack{{t}}{{r}}{{{text}\\\\{interval}}}"),
        (interval, Some(room)) if room > 0.0 => format!(
            "{text} \\makebox[{room:.1}em][l]{{{}}}",
            interval.unwrap_or_default()
        ),
        _ => text,
    }
}

fn line(cells: impl Iterator<Item = String>) -> String {
    cells.collect::<Vec<_>>().join(" & ") + " \\\\\n"
}
