//! The candidates sorted by digit, and where each lies in the matrices of its band and its stack.

use std::ops::Range;

use crate::solvers::large::candidates::{Candidate, Candidates};
use crate::solvers::large::permanent::MAX_EXACT;

/// A candidate, by its places in the tables of its layer.
#[derive(Clone, Copy)]
pub(super) struct Site {
    /// Among the open cells.
    pub cell: u16,
    /// Its entry among those of the bands, and among those of the stacks.
    pub entries: [u16; 2],
    /// Its box, among the rows of the stacks' matrices.
    pub block: u16,
    /// Its row, column and box in the grid.
    pub units: [u16; 3],
}

/// The boxes of a band that lack a digit, against its lines that lack it; likewise for a stack.
pub(super) enum Matrix {
    /// It has all `size * size` entries, row by row.
    Exact { size: usize },
    /// It is too large to solve exactly, and has only the entries at these rows and columns.
    Estimated { size: usize, places: Vec<[u8; 2]> },
}

impl Matrix {
    pub fn size(&self) -> usize {
        let (Self::Exact { size } | Self::Estimated { size, .. }) = self;
        *size
    }

    pub fn entries(&self) -> usize {
        match self {
            Self::Exact { size } => size * size,
            Self::Estimated { places, .. } => places.len(),
        }
    }
}

/// Everything about one digit.
pub(super) struct Layer {
    pub digit: u8,
    pub sites: Range<usize>,
    /// Those of the bands, and those of the stacks.
    pub matrices: [Vec<Matrix>; 2],
    pub entries: [usize; 2],
}

pub(super) struct Layers {
    pub layers: Vec<Layer>,
    pub sites: Vec<Site>,
    /// Where each candidate is among the sites.
    pub site_of: Vec<u32>,
}

impl Layers {
    pub fn new(candidates: &Candidates) -> Self {
        let shape = candidates.shape;
        let mut by_digit = vec![Vec::new(); shape.side()];
        let mut site_of = Vec::new();
        for (index, &cell) in candidates.open.iter().enumerate() {
            for Candidate { digit, .. } in &candidates.all[candidates.of_cell(cell)] {
                let sites = &mut by_digit[usize::from(digit - 1)];
                site_of.push(sites.len() as u32);
                sites.push(Site {
                    cell: index as u16,
                    entries: [0; 2],
                    block: 0,
                    units: shape.units_of(cell).map(|unit| unit as u16),
                });
            }
        }
        let (mut layers, mut all) = (Vec::new(), Vec::new());
        for (digit, mut sites) in (1..).zip(by_digit) {
            let matrices = [
                arrange(&mut sites, 0, |row| row / shape.rows()),
                arrange(&mut sites, 1, |column| {
                    (column - shape.side()) / shape.columns()
                }),
            ];
            layers.push(Layer {
                digit,
                sites: all.len()..all.len() + sites.len(),
                entries: [0, 1].map(|way| matrices[way].iter().map(Matrix::entries).sum()),
                matrices,
            });
            all.extend(sites);
        }
        for (site, candidate) in site_of.iter_mut().zip(&candidates.all) {
            *site += layers[usize::from(candidate.digit - 1)].sites.start as u32;
        }
        Self {
            layers,
            sites: all,
            site_of,
        }
    }
}

/// The matrices of one digit's bands (`way` 0) or stacks (1). It notes each site's place in them.
fn arrange(sites: &mut [Site], way: usize, band_of_line: impl Fn(usize) -> usize) -> Vec<Matrix> {
    let band_of = |site: &&mut Site| band_of_line(site.units[way].into());
    let mut sorted: Vec<_> = sites.iter_mut().collect();
    sorted.sort_by_key(band_of);
    let (mut matrices, mut entries, mut rows) = (Vec::new(), 0, 0);
    for band in sorted.chunk_by_mut(|a, b| band_of(a) == band_of(b)) {
        // A digit placed in a band takes one box and one line, so equally many of each are left.
        let (mut boxes, mut lines) = (Vec::new(), Vec::new());
        let mut place_of = |site: &Site| {
            [
                index_in(&mut boxes, site.units[2]),
                index_in(&mut lines, site.units[way]),
            ]
        };
        let own_places: Vec<_> = band.iter().map(|site| place_of(site)).collect();
        let (size, mut places) = (boxes.len(), Vec::new());
        let mut known = vec![None; size * size];
        for (site, [row, column]) in band.iter_mut().zip(own_places) {
            let entry = match size <= MAX_EXACT {
                true => row * size + column,
                false => *known[row * size + column].get_or_insert_with(|| {
                    places.push([row as u8, column as u8]);
                    places.len() - 1
                }),
            };
            site.entries[way] = (entries + entry) as u16;
            site.block = (rows + row) as u16;
        }
        let matrix = match size <= MAX_EXACT {
            true => Matrix::Exact { size },
            false => Matrix::Estimated { size, places },
        };
        (entries, rows) = (entries + matrix.entries(), rows + size);
        matrices.push(matrix);
    }
    matrices
}

/// Where an item is in a list, to which it is added if it is new.
fn index_in(list: &mut Vec<u16>, item: u16) -> usize {
    list.iter()
        .rposition(|known| *known == item)
        .unwrap_or_else(|| {
            list.push(item);
            list.len() - 1
        })
}
