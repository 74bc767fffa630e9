//! Demšar's critical-difference diagram.

use super::Chart;
use super::canvas::{Canvas, INK, LINE, MARGIN, MUTED, Pen};
use super::labels::{self, Label, Labels};
use super::palette::Style;
use crate::report::unit::only_if;

const BAR_PITCH: f64 = 4.0;
/// Between a label and the axis, for the marker.
const GAP: f64 = 12.0;

/// Mean ranks along an axis, with a bar joining each group that lies within `critical` of each other.
pub(crate) struct RankChart {
    /// In ascending order.
    pub ranks: Vec<(Label, Style, f64)>,
    pub critical: f64,
}

impl Chart for RankChart {
    fn draw(&self, canvas: &mut Canvas) {
        let ranks: Vec<_> = self.ranks.iter().map(|&(_, _, rank)| rank).collect();
        let best = ranks.first().map_or(1.0, |rank| rank.floor());
        let worst = (ranks.last()).map_or(best + 1.0, |rank| rank.ceil().max(best + 1.0));
        let names = self.ranks.iter().map(|(label, ..)| label);
        let labels = Labels::fit(names, 0.42 * canvas.room());
        // Long labels on both sides would leave no room for the axis.
        let are_long = labels.width() > 0.22 * canvas.room();
        let on_left = ranks.len().div_ceil(if are_long { 1 } else { 2 });
        let room = |labels: &[Vec<String>]| Pen::LEFT.widest(labels.iter().flatten()) + GAP;
        let left = MARGIN + room(&labels.each[..on_left]);
        let right = canvas.right() - room(&labels.each[on_left..]);
        let place = |rank: f64| left + (right - left) * (rank - best) / (worst - best);

        let beyond = only_if(best + self.critical > worst, ", longer than the axis");
        let words = format!("critical difference {:.2}{beyond}", self.critical);
        canvas.paragraph(left, &words, Pen::LEFT);
        let end = place(best + self.critical).min(right);
        let y = canvas.grow(9.0) + 2.0;
        let bracket = [(left, y), (left, y + 3.0), (end, y + 3.0), (end, y)];
        canvas.line(bracket, INK, 0.5);

        let stride = (18.0 * (worst - best) / (right - left)).ceil() as usize;
        let ticks = (best as usize..=worst as usize).step_by(stride);
        let ticks = Vec::from_iter(ticks.map(|rank| (place(rank as f64), rank.to_string())));
        labels::draw_under(canvas, &ticks, true);
        let groups = groups(&ranks, self.critical);
        let axis = canvas.grow(9.0 + BAR_PITCH * groups.len() as f64) + 3.0;
        canvas.line([(left, axis), (right, axis)], INK, 0.5);
        for (x, _) in ticks {
            canvas.line([(x, axis - 2.5), (x, axis)], INK, 0.5);
        }

        // Each side starts from its own end of the axis, so that no lines cross.
        let (top, mut bottom) = (canvas.bottom, canvas.bottom);
        let lefts = Vec::from_iter(0..on_left);
        let rights = Vec::from_iter((on_left..ranks.len()).rev());
        let sides = [
            (lefts, left, -1.0, Pen::RIGHT),
            (rights, right, 1.0, Pen::LEFT),
        ];
        for (members, edge, outwards, pen) in sides {
            canvas.bottom = top;
            for index in members {
                let x = place(ranks[index]);
                let y = canvas.row(labels.height(index) + 0.15 * LINE);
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
            let ends = [place(ranks[first]) - 1.5, place(ranks[last]) + 1.5];
            canvas.line(ends.map(|x| (x, y)), INK, 2.0);
        }
        let middle = f64::midpoint(left, right);
        canvas.paragraph(middle, "Mean rank (1 is best)", Pen::CENTRE);
        labels.draw_key(canvas);
    }
}

/// The first and last of each longest run that cannot be told apart.
fn groups(ranks: &[f64], critical: f64) -> Vec<(usize, usize)> {
    let last = |first: usize| ranks.partition_point(|rank| rank - ranks[first] < critical) - 1;
    let mut groups = Vec::from_iter((0..ranks.len()).map(|first| (first, last(first))));
    groups.retain(|(first, last)| first < last);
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
