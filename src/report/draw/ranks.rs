//! Demšar's critical-difference diagram.

use super::canvas::{Canvas, Pen};
use super::palette::{BLUE, INK, MUTED};
use super::{MARGIN, TOP, WIDTH};

const BAR_PITCH: f64 = 7.0;
const ROW_HEIGHT: f64 = 21.0;

/// Mean ranks along an axis, with a bar joining each group that lies within `critical` of each
/// other. `ranks` are in ascending order.
pub(crate) fn critical_difference(title: &str, ranks: &[(&str, f64)], critical: f64) -> Canvas {
    let best = ranks.first().map_or(1.0, |&(_, rank)| rank.floor());
    let worst = ranks
        .iter()
        .map(|&(_, rank)| rank.ceil())
        .fold(best + 1.0, f64::max);
    let pen = Pen {
        size: 14.5,
        ..Pen::LEFT
    };
    let room = pen.widest(ranks.iter().map(|&(label, _)| label)).min(300.0);
    // Long labels on both sides would leave no room for the axis.
    let (left_rows, right_room) = if room > 150.0 {
        (ranks.len(), 0.0)
    } else {
        (ranks.len().div_ceil(2), room)
    };
    let (left, right) = (MARGIN + room + 20.0, WIDTH - MARGIN - right_room - 20.0);
    let place = |rank: f64| left + (right - left) * (rank - best) / (worst - best);

    let (groups, axis) = (groups(ranks, critical), TOP + 52.0);
    let first_row = axis + 22.0 + BAR_PITCH * groups.len() as f64;
    let mut canvas = Canvas::new(title, first_row + ROW_HEIGHT * left_rows as f64);
    canvas.line([(left, axis), (right, axis)], INK, 1.0);
    for rank in (best as usize..=worst as usize)
        .step_by((28.0 * (worst - best) / (right - left)).ceil() as usize)
    {
        let x = place(rank as f64);
        canvas.line([(x, axis - 5.0), (x, axis)], INK, 1.0);
        canvas.text((x, axis - 15.0), &rank.to_string(), Pen::CENTRE);
    }
    let ruler_end = place(best + critical).min(right);
    canvas.line(
        [
            (left, TOP + 12.0),
            (left, TOP + 18.0),
            (ruler_end, TOP + 18.0),
            (ruler_end, TOP + 12.0),
        ],
        INK,
        1.0,
    );
    let beyond = if best + critical > worst {
        ", longer than this axis"
    } else {
        ""
    };
    canvas.text(
        (left, TOP + 2.0),
        &format!("critical difference {critical:.2}{beyond}"),
        Pen::LEFT,
    );

    for (index, &(label, rank)) in ranks.iter().enumerate() {
        let (row, end, pen) = match index < left_rows {
            true => (
                index,
                left - 14.0,
                Pen {
                    size: pen.size,
                    ..Pen::RIGHT
                },
            ),
            false => (ranks.len() - 1 - index, right + 14.0, pen),
        };
        let y = first_row + ROW_HEIGHT * row as f64;
        canvas.line(
            [(place(rank), axis), (place(rank), y), (end, y)],
            MUTED,
            1.0,
        );
        canvas.text(
            (end + if index < left_rows { -5.0 } else { 5.0 }, y),
            &pen.fit(label, room),
            pen,
        );
    }
    for (index, (first, last)) in groups.into_iter().enumerate() {
        let y = axis + 12.0 + BAR_PITCH * index as f64;
        canvas.line(
            [
                (place(ranks[first].1) - 3.0, y),
                (place(ranks[last].1) + 3.0, y),
            ],
            BLUE,
            3.5,
        );
    }
    canvas
}

/// The first and last of each longest run that cannot be told apart.
fn groups(ranks: &[(&str, f64)], critical: f64) -> Vec<(usize, usize)> {
    let last_within = |first: usize| {
        ranks
            .partition_point(|&(_, rank)| rank - ranks[first].1 < critical)
            .saturating_sub(1)
    };
    let mut groups: Vec<_> = (0..ranks.len())
        .map(|first| (first, last_within(first)))
        .filter(|(first, last)| first < last)
        .collect();
    groups.dedup_by_key(|&mut (_, last)| last);
    groups
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn groups_overlap_but_never_nest() {
        let ranks = [1.0, 1.5, 2.2, 2.9, 5.0].map(|rank| ("", rank));
        assert_eq!(groups(&ranks, 1.5), [(0, 2), (1, 3)]);
    }
}
