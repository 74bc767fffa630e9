//! A table as HTML and as Markdown, whose readers fit it to the page themselves.

use maud::{Markup, html};

use super::contents::Table;
use super::printed::{Entry, Printed, PrintedColumn, on_one_line};

/// Text of up to this many bytes, such as "20 of 20", stays on one line of a narrow page.
const SHORT_TEXT: usize = 16;

impl Table {
    /// With at most `limit` rows.
    pub fn html(&self, limit: usize) -> Markup {
        let table = Printed::new(self, limit);
        let all: Vec<_> = (0..table.columns.len()).collect();
        html! {
            div.scroll tabindex="0" { table {
                thead {
                    @if table.columns.iter().any(|column| column.under.is_some()) { tr.upper {
                        @for (heading, run) in table.spans(&all) {
                            @if let Some(heading) = heading { th colspan=(run.len()) { div { (heading) } } } @else { td {} }
                        }
                    } }
                    tr { @for column in &table.columns { th.number[column.is_number] { (column.heading) } } }
                }
                tbody { @for (row, &starts_group) in table.starts_group.iter().enumerate() { tr.group[starts_group] {
                    @for column in &table.columns {
                        @let entry = &column.entries[row];
                        td.number[column.is_number].short[entry.text.len() <= SHORT_TEXT] {
                            @if entry.is_best { strong { (entry.text) } } @else { (entry.text) }
                            @if let Some(interval) = &entry.interval { " " small { (interval) } }
                        }
                    }
                } } }
            } }
            p.note {
                @if self.rows.len() > limit { "The first " (limit) " of " (self.rows.len()) " rows; " (self.name) ".csv has them all. " }
                (self.note)
            }
        }
    }

    /// Markdown has one row of headings, so an upper heading is written before each of its own.
    pub fn markdown(&self) -> String {
        let table = Printed::new(self, usize::MAX);
        let line = |text: &dyn Fn(&PrintedColumn) -> String| {
            let texts: Vec<_> = table.columns.iter().map(text).collect();
            format!("| {} |\n", texts.join(" | "))
        };
        let headings = line(&|column| match &column.under {
            Some(under) => escape(&format!("{under}: {}", column.heading)),
            None => escape(&column.heading),
        });
        let rule = line(&|column| if column.is_number { "--:" } else { "---" }.to_owned());
        let rows: String = (0..self.rows.len())
            .map(|row| line(&|column| markdown_entry(&column.entries[row])))
            .collect();
        format!(
            "{headings}{rule}{rows}\n{}\n",
            escape(&on_one_line(&self.note))
        )
    }
}

fn markdown_entry(entry: &Entry) -> String {
    let stars = if entry.is_best { "**" } else { "" };
    let interval = entry
        .interval
        .as_deref()
        .map(|interval| format!(" {}", escape(interval)));
    format!(
        "{stars}{}{stars}{}",
        escape(&entry.text),
        interval.unwrap_or_default()
    )
}

fn escape(text: &str) -> String {
    let escape = |character| match character {
        '<' => "&lt;".to_owned(),
        '>' => "&gt;".to_owned(),
        '&' => "&amp;".to_owned(),
        '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '$' => format!("\\{character}"),
        _ => character.to_string(),
    };
    text.chars().map(escape).collect()
}
