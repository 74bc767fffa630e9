//! A `[[generate]]` table, and the batches of puzzles that its lists expand into.

use super::fields::{Fault, Field, Table};
use crate::puzzle::BoxShape;
use crate::results::Batch;

const KEYS: &[&str] = &[
    "size", "box", "givens", "percent", "unique", "singles", "count", "pool", "seed",
];
pub(super) const MAX_GENERATED: u64 = 1_000_000;
const MAX_BATCHES: usize = 10_000;

pub(super) fn batches(table: Table<'_>, default_seed: u64) -> Result<Vec<Batch>, Fault> {
    let table = table.only(KEYS)?;
    let side = |field: Field| {
        BoxShape::for_side(field.whole(4..=100)? as usize).map_err(|error| field.fault(error))
    };
    let shapes = match (table.get("size"), table.get("box")) {
        (Some(sizes), None) => each(sizes, side)?,
        (None, Some(boxes)) => each(boxes, Field::parsed::<BoxShape>)?,
        (None, None) => vec![BoxShape::CLASSIC],
        (Some(_), Some(boxes)) => return Err(boxes.fault("give size or box, not both")),
    };
    let clues = match (table.get("givens"), table.get("percent")) {
        (Some(givens), None) => each(givens, |field| {
            Ok((Some(field.whole(0..=10_000)? as usize), None))
        })?,
        (None, Some(percents)) => {
            each(percents, |field| Ok((None, Some(field.real(0.0..=100.0)?))))?
        }
        _ => return Err(table.fault("[[generate]] needs one of givens and percent")),
    };
    if shapes.len() * clues.len() > MAX_BATCHES {
        return Err(table.fault(format!(
            "these lists make more than {MAX_BATCHES} kinds of puzzle; shorten them"
        )));
    }
    let count = table
        .read("count", |field| field.whole(1..=MAX_GENERATED))?
        .unwrap_or(1);
    let pool = table
        .read("pool", |field| field.whole(count..=MAX_GENERATED))?
        .unwrap_or(count);
    let unique = table.read("unique", Field::flag)?.unwrap_or(false);
    let singles = table.read("singles", Field::flag)?.unwrap_or(false);
    let seed = table
        .read("seed", |field| field.whole(0..=u64::MAX))?
        .unwrap_or(default_seed);
    let kinds = shapes
        .iter()
        .flat_map(|shape| clues.iter().map(move |&clues| (shape.to_string(), clues)));
    Ok(kinds
        .map(|(shape, (givens, percent))| Batch {
            shape,
            givens,
            percent,
            unique,
            singles,
            count,
            pool,
            seed,
        })
        .collect())
}

fn each<'a, T>(
    field: Field<'a>,
    read: impl Fn(Field<'a>) -> Result<T, Fault>,
) -> Result<Vec<T>, Fault> {
    field.items()?.into_iter().map(read).collect()
}
