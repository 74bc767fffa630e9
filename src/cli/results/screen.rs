//! The terminal on which tables are printed.

use std::env;

use crate::report::Screen;

/// For output that goes to a file.
const USUAL_WIDTH: usize = 100;

pub(super) fn screen() -> Screen {
    let asked = env::var("COLUMNS").ok().and_then(|text| text.parse().ok());
    let measured = || terminal_size::terminal_size().map(|(width, _)| width.0.into());
    Screen {
        width: asked
            .filter(|&width| width > 0)
            .or_else(measured)
            .unwrap_or(USUAL_WIDTH),
    }
}
