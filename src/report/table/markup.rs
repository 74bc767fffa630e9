//! A table as HTML and as Markdown.

use itertools::Itertools;
use maud::{Markup, html};

use super::printed::{Entry, Heading, Printed, SHORT_TEXT, on_one_line};
use super::{Cell, Level, Table};

impl Table {
    /// With at most `limit` rows of each group, its note, and links to its files.
    pub fn html(&self, limit: usize) -> Markup {
        let table = Printed::new(self, Level::Page, limit);
        let shown = table.rows().count();
        html! {
            div.table tabindex="0" { table data-name=(self.name) {
                thead { tr { @for heading in &table.headings {
                    th.number[heading.is_number] scope="col" { button type="button" { (heading.text) } }
                } } }
                @for group in &table.groups { tbody { @for row in group { tr {
                    @for (entry, heading) in row.iter().zip(&table.headings) { (html_entry(entry, heading)) }
                } } } }
            } }
            p.note {
                @if shown < self.rows() { "This shows " (shown) " of " (self.rows()) " rows, and the CSV file has them all. " }
                (self.full_note()) " Files:"
                @for ending in ["csv", "md", "tex"] { " " a href={ (self.name) "." (ending) } { (ending) } }
            }
        }
    }

    pub fn markdown(&self) -> String {
        let table = Printed::new(self, Level::Main, usize::MAX);
        let line = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
        let rule = |heading: &Heading| if heading.is_number { "--:" } else { "---" }.to_owned();
        let headings = table.headings.iter();
        let mut rows = (table.rows()).map(|row| line(row.iter().map(markdown_entry).collect()));
        format!(
            "{}{}{}\n{}\n",
            line(headings.clone().map(|each| escape(&each.text)).collect()),
            line(headings.map(rule).collect()),
            rows.join(""),
            escape(&on_one_line(&self.full_note()))
        )
    }
}

fn html_entry(entry: &Entry, heading: &Heading) -> Markup {
    let badge = match *entry.cell {
        Cell::Badge(_, classes) => Some(classes),
        _ => None,
    };
    html! {
        td.number[heading.is_number].long[entry.text.len() > SHORT_TEXT] data-value=[entry.cell.number()] {
            @if entry.is_best || badge.is_some() { strong class=[badge] { (entry.text) } } @else { (entry.text) }
            @if !entry.interval.is_empty() { " " small { (entry.interval) } }
        }
    }
}

fn markdown_entry(entry: &Entry) -> String {
    let stars = if entry.is_best { "**" } else { "" };
    let (text, interval) = (escape(entry.in_order()), escape(&entry.interval));
    let gap = if interval.is_empty() { "" } else { " " };
    format!("{stars}{text}{stars}{gap}{interval}")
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
