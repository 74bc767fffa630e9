//! One table, written for a terminal, a page, a README, a paper or a script.
//!
//! A [`Table`] holds numbers. `printed` turns them into text, `layout` fits that text to a
//! width, and a file for each medium writes it out.

mod contents;
mod latex;
mod latex_text;
mod layout;
mod markup;
mod printed;
mod terminal;
#[cfg(test)]
mod tests;

pub(crate) use contents::{Cell, Column, Table, csv};
pub(crate) use terminal::Screen;
