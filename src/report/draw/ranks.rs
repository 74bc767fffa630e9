//! Demšar's critical-difference diagram.

use super::canvas::{Canvas, INK, LINE, MARGIN, MUTED, Pen};
use super::labels::{self, Label, Labels};
use super::palette::Style;

const BAR_PITCH: f64 = 4.0;
/// Between a label and the axis, for the marker.
const GAP: f64 = 12.0;

/// Mean ranks along an axis, with a bar joining each group that lies within `critical` of each other.
pub(crate) struct RankChart {
    /// In ascending order.
    pub ranks: Vec<(Label, Style, f64)>,
    pub critical: f64,
}

impl RankChart {
    pub(super) fn draw(&self, canvas: &mut Canvas) {
        let ranks: Vec<_> = self.ranks.iter().map(|&(_, _, rank)| rank).collect();
        let best = ranks.first().map_or(1.0, |rank| rank.floor());
        let worst = ranks
            .iter()
            .map(|rank| rank.ceil())
            .fold(best + 1.0, f64::max);
        let labels = Labels::fit(
            self.ranks.iter().map(|(label, ..)| label),
            0.42 * canvas.room(),
        );
        // Long labels on both sides would leave no room for the axis.
        let on_left = if labels.width() > 0.22 * canvas.room() {
            ranks.len()
        } else {
            ranks.len().div_ceil(2)
        };
        let room = |labels: &[Vec<String>]| Pen::LEFT.widest(labels.iter().flatten()) + GAP;
        let (left, right) = (
            MARGIN + room(&labels.each[..on_left]),
            canvas.right() - room(&labels.each[on_left..]),
        );
        let place = |rank: f64| left + (right - left) * (rank - best) / (worst - best);

        let beyond = if best + self.critical > worst {
            ", longer than the axis"
        } else {
            ""
        };
        canvas.paragraph(
            left,
            &format!("critical difference {:.2}{beyond}", self.critical),
            Pen::LEFT,
        );
        let (y, end) = (
            canvas.grow(9.0) + 2.0,
            place(best + self.critical).min(right),
        );
        canvas.line(
            [(left, y), (left, y + 3.0), (end, y + 3.0), (end, y)],
            INK,
            0.5,
        );

        let stride = (18.0 * (worst - best) / (right - left)).ceil() as usize;
        let ticks = (best as usize..=worst as usize).step_by(stride);
        let ticks: Vec<_> = ticks
            .map(|rank| (place(rank as f64), rank.to_string()))
            .collect();
        labels::draw_under(canvas, &ticks, true);
        let groups = groups(&ranks, self.critical);
        let axis = canvas.grow(9.0 + BAR_PITCH * groups.len() as f64) + 3.0;
        canvas.line([(left, axis), (right, axis)], INK, 0.5);
        for (x, _) in ticks {
            canvas.line([(x, axis - 2.5), (x, axis)], INK, 0.5);
        }

        // Each side starts from its own end of the axis, so that no lines cross.
        let (top, mut bottom) = (canvas.bottom, canvas.bottom);
        let sides = [
            (Vec::from_iter(0..on_left), left, -1.0, Pen::RIGHT),
            (
                Vec::from_iter((on_left..ranks.len()).rev()),
                right,
                1.0,
                Pen::LEFT,
            ),
        ];
        for (members, edge, outwards, pen) in sides {
            canvas.bottom = top;
            for index in members {
                let height = labels.height(index) + 0.15 * LINE;
                let (x, y) = (place(ranks[index]), canvas.grow(height) + height / 2.0);
                let end = (edge + outwards * GAP / 2.0, y);
                canvas.line([(x, axis), (x, y), end], MUTED, 0.5);
                self.ranks[index].1.draw_marker(canvas, end, 1.0);
                canvas.lines((edge + outwards * GAP, y), &labels.each[index], pen);
            }
            bottom = bottom.max(canvas.bottom);
        }
        canvas.bottom = bottom;
        for (index, (first, last)) in groups.into_iter().enumerate() {
            let y = axis + 5.0 + BAR_PITCH * index as f64;
            canvas.line(
                [
                    (place(ranks[first]) - 1.5, y),
                    (place(ranks[last]) + 1.5, y),
                ],
                INK,
                2.0,
            );
        }
        canvas.paragraph(
            f64::midpoint(left, right),
            "Mean rank (1 is best)",
            Pen::CENTRE,
        );
        labels.draw_key(canvas);
    }
}

/// The first and last of each longest run that cannot be told apart.
fn groups(ranks: &[f64], critical: f64) -> Vec<(usize, usize)> {
    let last_within = |first: usize| {
        ranks
            .partition_point(|rank| rank - ranks[first] < critical)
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
        let ranks = [1.0, 1.5, 2.2, 2.9, 5.0];
        assert_eq!(groups(&ranks, 1.5), [(0, 2), (1, 3)]);
    }
}
