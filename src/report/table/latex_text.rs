//! Text that pdflatex can set with its standard fonts, and how wide it comes out.

use crate::report::wrap::{parts, pieces};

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

pub(super) fn is_missing(character: char) -> bool {
    spell(character).is_none()
}

/// A missing character is written as its code, so that the file compiles and labels stay distinct.
pub(super) fn escape(text: &str) -> String {
    let code = |character| format!("{{[U+{:04X}]}}", u32::from(character));
    let spellings = text
        .chars()
        .map(|character| spell(character).unwrap_or_else(|| code(character)));
    spellings.fold(String::new(), |escaped, next| {
        // Two hyphens would become a dash.
        let apart = if escaped.ends_with('-') && next.starts_with('-') {
            "{}"
        } else {
            ""
        };
        escaped + apart + &next
    })
}

/// For a paragraph `room` ems wide: with a break allowed wherever one might be needed.
pub(super) fn escape_wrapping(text: &str, room: f64) -> String {
    let fits = |text: &str| width(text.trim_end()) <= room;
    let parts = pieces(text)
        .into_iter()
        .flat_map(|piece| parts(piece, &fits));
    parts.map(escape).fold(String::new(), |escaped, next| {
        let may_break = escaped.is_empty() || escaped.ends_with(' ');
        escaped + if may_break { "" } else { "\\allowbreak{}" } + &next
    })
}

/// In ems, and never less than it takes in Computer Modern, the widest of the usual fonts.
pub(super) fn width(text: &str) -> f64 {
    let width = |character| match character {
        'i' | 'l' | '.' | ',' | ':' | ';' | '[' | ']' => 0.28,
        ' ' | '-' | 'f' | 'j' => 0.34,
        'r' | 's' | 't' | '(' | ')' | 'I' => 0.4,
        '0'..='9' | 'a' | 'c' | 'e' | 'g' | 'o' | '–' | '/' => 0.5,
        'm' | 'w' | '%' => 0.84,
        'a'..='z' => 0.56,
        'M' | 'W' => 1.03,
        ' '..='~' => 0.79,
        _ if is_missing(character) => 5.5,
        _ => 1.2,
    };
    text.chars().map(width).sum()
}
