//! From lines to records.

mod variants;

use super::error::Fault;
use super::reader::Sink;
use super::{Notation, ReadOptions};
use crate::puzzle::{BoxShape, Sudoku};

pub(super) fn looks_typed(text: &str) -> bool {
    text.len() >= 16 && text.bytes().all(|byte| b"0123456789./ ".contains(&byte))
}

pub(super) struct Parser<'a> {
    options: &'a ReadOptions,
    numbers: Vec<i32>,
}

impl<'a> Parser<'a> {
    pub fn new(options: &'a ReadOptions, _keeps_labels: bool) -> Self {
        Self {
            options,
            numbers: Vec::new(),
        }
    }

    pub fn line(&mut self, number: u64, line: &[u8], sink: &mut Sink) {
        let text = String::from_utf8_lossy(line);
        let numbers: Result<Vec<i32>, _> = text.split_whitespace().map(str::parse).collect();
        let cells: Vec<u8> = if let Ok(numbers) = numbers {
            self.numbers.extend(numbers);
            match self.numbers[..] {
                [order @ 2..=10, _, ref cells @ ..] if cells.len() >= order.pow(4) as usize => {}
                _ => return,
            }
            self.numbers
                .drain(..)
                .skip(2)
                .map(|cell| cell.max(0) as u8)
                .collect()
        } else if text.starts_with(|first: char| first == '#' || first.is_alphabetic()) {
            return;
        } else {
            let field = line.iter().take_while(|byte| !b" ,:\t".contains(byte));
            field
                .filter(|&&byte| byte != b'/')
                .map(|&byte| {
                    if byte == b'.' {
                        0
                    } else {
                        byte.wrapping_sub(b'0')
                    }
                })
                .collect()
        };
        let shape = self
            .options
            .box_shape
            .or(BoxShape::for_side(cells.len().isqrt()).ok());
        match shape.and_then(|shape| Sudoku::new(shape, &cells).ok()) {
            Some(sudoku) => sink.puzzle(sudoku.into(), Notation::Numbers, number, None),
            None => sink.fault(Fault::new(number, 1, "expected a puzzle")),
        }
    }

    pub fn pause(&mut self, _sink: &mut Sink) {}

    pub fn finish(&mut self, _sink: &mut Sink) {}
}
