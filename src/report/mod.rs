//! Tables, figures and the page, made from a results folder and nothing else.
//!
//! ```no_run
//! use sudoku_bench::report::{Choices, Report};
//!
//! let report = Report::write("results/temperature", &Choices::default())?;
//! println!("{} See {}.", report.headline(), report.page().display());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod answer;
mod compare;
mod contrasts;
mod distance;
mod draw;
mod error;
mod figures;
mod hardness;
mod ioh;
mod page;
mod plot;
mod progress;
mod replay;
mod selection;
mod study;
mod summary;
mod table;
mod tables;
mod unit;
mod warnings;
mod wrap;
mod write;

pub use draw::Width;
pub use error::ReportError;
pub use plot::{Plot, Plotted};
pub use replay::replay;
pub use table::TableRequest;
pub use write::{Choices, Report, summary_csv};

pub(crate) use compare::FolderComparison;
pub(crate) use ioh::export_ioh;
pub(crate) use study::overview;
pub(crate) use table::Screen;
pub(crate) use unit::counted;
