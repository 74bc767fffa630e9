//! A plain booktabs table for `\input`, in text that pdflatex can set with its standard fonts.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::printed::{Entry, Printed, SHORT_TEXT, on_one_line};
use super::{Cell, Level, Table};
use crate::report::unit::only_if;
use crate::report::wrap::breakable;

/// The characters that fit in one column of a journal's two.
const LINE: usize = 56;
/// Headings are wrapped at this many characters, unless their column is wider.
const HEADING: usize = 10;
/// A longer table goes on in another `tabular`, so that a page can end between them.
const PAGE_LINES: usize = 40;
/// A column of long text. It has room for a short text even in one column of two.
const WRAPPED: &str = r">{\raggedright\arraybackslash}p{\dimexpr 5em+0.2\linewidth}";
/// Centres the tabular in box 0, and shrinks it if the line is too narrow.
const PLACE: &str = r"\par\medskip\noindent\makebox[\linewidth]{\ifdim\wd0>\linewidth\resizebox{\linewidth}{!}{\usebox0}\else\usebox0\fi}\par";

/// Characters that pdflatex has only in mathematics, each followed by its command.
const SYMBOLS: &str = r"α\alpha β\beta γ\gamma δ\delta ε\varepsilon ϵ\epsilon ζ\zeta η\eta θ\theta ι\iota
    κ\kappa λ\lambda μ\mu µ\mu ν\nu ξ\xi οo π\pi ρ\rho σ\sigma ς\varsigma τ\tau υ\upsilon φ\varphi ϕ\phi
    χ\chi ψ\psi ω\omega Γ\Gamma Δ\Delta Θ\Theta Λ\Lambda Ξ\Xi Π\Pi Σ\Sigma Υ\Upsilon Φ\Phi Ψ\Psi Ω\Omega
    << >> || ≤\leq ≥\geq ≠\neq ≈\approx ≡\equiv ∼\sim ∝\propto ≪\ll ≫\gg ∞\infty ×\times ÷\div ±\pm −-
    ·\cdot √\surd ∑\Sigma ∆\Delta ∂\partial ∇\nabla ∈\in ∅\emptyset →\rightarrow ←\leftarrow ↑\uparrow
    ↓\downarrow ↔\leftrightarrow ⇒\Rightarrow °^\circ ′' •\bullet †\dagger ℓ\ell ✓\checkmark
    ⁰^0 ¹^1 ²^2 ³^3 ⁴^4 ⁵^5 ⁶^6 ⁷^7 ⁸^8 ⁹^9 ⁺^+ ⁻^- ₀_0 ₁_1 ₂_2 ₃_3 ₄_4 ₅_5 ₆_6 ₇_7 ₈_8 ₉_9";
/// The Latin letters up to ž that the standard font encoding lacks.
const MISSING_LETTERS: &str = "ÐðÞþĄąĐđĘęĦħĮįĸĿŀŉŊŋŦŧŲų";

impl Table {
    pub fn latex(&self) -> String {
        let table = Printed::new(self, Level::Main, usize::MAX);
        let (columns, headings) = columns(&table);
        let tabular = |rows| {
            format!(
                "\\sbox0{{\\begin{{tabular}}{{@{{}}{columns}@{{}}}}\n\
                 \\toprule\n{headings}\\midrule\n{rows}\\bottomrule\n\
                 \\end{{tabular}}}}%\n{PLACE}\n"
            )
        };
        format!(
            "% \\caption{{{}}}\n\
             % Needs booktabs, tabularx, amssymb and graphicx. \\input it in a table or table*.\n\
             \\begingroup\\footnotesize\\setlength{{\\tabcolsep}}{{0.5em}}%\n\
             {}\\medskip\\raggedright\\noindent {}\\par\n\\endgroup\n",
            paragraph(&self.title),
            pages(&table).into_iter().map(tabular).join(""),
            paragraph(&self.full_note()),
        )
    }

    /// What to tell the user if pdflatex lacks some of its characters.
    pub fn latex_warning(&self) -> Option<String> {
        let table = Printed::new(self, Level::Main, usize::MAX);
        let entries = table.rows().flatten().map(|entry| &entry.text);
        let characters = (entries.chain([&self.title, &self.note])).flat_map(|text| text.chars());
        let missing =
            BTreeSet::from_iter(characters.filter(|&it| !it.is_ascii() && spell(it).is_none()));
        Some(format!(
            "pdflatex's fonts lack {}, so the .tex tables have codes such as [U+{:04X}] in their place. \
             Replace those there, or use labels and names in Latin or Greek letters",
            String::from_iter(&missing),
            u32::from(*missing.first()?),
        ))
    }
}

/// The tabular's column types, and its row of headings.
fn columns(table: &Printed) -> (String, String) {
    let (mut types, mut headings) = (String::new(), Vec::new());
    for (at, heading) in table.headings.iter().enumerate() {
        let side = if heading.is_number { "r" } else { "l" };
        let is_long = table.rows().any(|row| width(&row[at].text) > SHORT_TEXT);
        let is_wrapped = is_long && !heading.is_number;
        types += if is_wrapped { WRAPPED } else { side };
        let room = heading.widths[0].max(heading.widths[1]);
        let wrapping = textwrap::Options::new(room.clamp(HEADING, SHORT_TEXT)).break_words(false);
        headings.push(match &textwrap::wrap(&heading.text, wrapping)[..] {
            [only] => escape(only),
            lines => {
                let lines = lines.iter().map(|line| escape(line)).join(r"\\");
                format!(r"\begin{{tabular}}[b]{{@{{}}{side}@{{}}}}{lines}\end{{tabular}}")
            }
        });
    }
    (types, line(headings.into_iter()))
}

/// The rows of each tabular. Intervals that do not fit beside their values get a row under them.
fn pages(table: &Printed) -> Vec<String> {
    let is_beside = table.fits_beside(LINE);
    let (mut pages, mut page, mut lines) = (Vec::new(), String::new(), 0);
    let rows = table.groups.iter().flat_map(|rows| rows.iter().enumerate());
    for (place, row) in rows {
        let is_under = !is_beside && row.iter().any(|entry| !entry.interval.is_empty());
        let heights = row.iter().map(|entry| width(&entry.text) / SHORT_TEXT + 1);
        let height = heights.max().unwrap_or(1) + usize::from(is_under);
        if lines > 0 && lines + height > PAGE_LINES {
            pages.push(std::mem::take(&mut page));
            lines = 0;
        }
        if lines > 0 && place == 0 {
            page += "\\midrule\n";
        }
        page += &line(row.iter().map(|entry| cell(entry, is_beside, lines == 0)));
        if is_under {
            page += &line(row.iter().map(|entry| number(&entry.interval)));
        }
        lines += height;
    }
    pages.push(page);
    pages
}

/// The first row of a tabular names its group again.
fn cell(entry: &Entry, with_interval: bool, is_first: bool) -> String {
    let mut text = match entry.cell {
        Cell::Number(..) => number(&entry.text),
        _ if is_first => paragraph(&entry.text),
        _ => paragraph(entry.in_order()),
    };
    if entry.is_best {
        text = format!("\\textbf{{{text}}}");
    }
    if with_interval && !entry.interval.is_empty() {
        text += &format!(" {}", number(&entry.interval));
    }
    text
}

fn line(mut cells: impl Iterator<Item = String>) -> String {
    cells.join(" & ") + " \\\\\n"
}

fn number(text: &str) -> String {
    escape(&text.replace('-', "−"))
}

/// Roughly, in digits. A character that pdflatex lacks takes the room of its code.
fn width(text: &str) -> usize {
    let width = |character| match character {
        'A'..='Z' | 'm' | 'w' => 2,
        ' '..='~' => 1,
        _ => spell(character).map_or(10, |_| 2),
    };
    text.chars().map(width).sum()
}

/// Text in which a line may end wherever a long label needs it to.
fn paragraph(text: &str) -> String {
    let text = on_one_line(text);
    let fits = |text: &str| width(text.trim_end()) <= SHORT_TEXT;
    let parts = breakable(&text, &fits).into_iter().map(escape);
    parts.fold(String::new(), |escaped, next| {
        let may_break = escaped.is_empty() || escaped.ends_with(' ');
        escaped + if may_break { "" } else { "\\allowbreak{}" } + &next
    })
}

/// The character in LaTeX, if it has it.
fn spell(character: char) -> Option<String> {
    let text = match character {
        '&' | '%' | '$' | '#' | '_' | '{' | '}' => return Some(format!("\\{character}")),
        // The last row's `\\` would take the first three for its own, and the rest join up
        // with their neighbours into other signs.
        '[' | ']' | '*' | '`' => return Some(format!("{{{character}}}")),
        '\\' => "\\textbackslash{}",
        '~' => "\\textasciitilde{}",
        '^' => "\\textasciicircum{}",
        '"' => "\\texttt{\\char34}",
        '–' => "--",
        '—' => "---",
        '“' => "``",
        '”' => "''",
        '‘' => "`",
        '’' => "'",
        '…' => "\\dots{}",
        '\u{a0}' => "~",
        ' '..='~' if !"<>|".contains(character) => return Some(character.to_string()),
        'À'..='ž' if character.is_alphabetic() && !MISSING_LETTERS.contains(character) => {
            return Some(character.to_string());
        }
        _ => {
            let mut symbols = SYMBOLS.split_whitespace();
            let command = symbols.find_map(|symbol| symbol.strip_prefix(character))?;
            return Some(format!("${command}$"));
        }
    };
    Some(text.to_owned())
}

/// A missing character is written as its code, so that the file compiles and labels stay distinct.
fn escape(text: &str) -> String {
    let code = |character| format!("{{[U+{:04X}]}}", u32::from(character));
    let spellings = text.chars().map(|it| spell(it).unwrap_or_else(|| code(it)));
    spellings.fold(String::new(), |escaped, next| {
        // Two hyphens would become a dash.
        let apart = only_if(escaped.ends_with('-') && next.starts_with('-'), "{}");
        escaped + apart + &next
    })
}
