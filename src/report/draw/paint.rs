//! A canvas as SVG and as PNG, both through plotters.

use std::io;
use std::sync::LazyLock;

use itertools::Itertools;
use maud::html;
use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{Pos, VPos};
use plotters::style::{FontTransform, register_font};

use super::canvas::{Canvas, Pen, Point, Shape};
use super::font::{self, FACE};
use super::width::INCH;

/// plotters has only whole coordinates, so an SVG has this many of them to a point.
const SVG_SCALE: f64 = 10.0;
/// plotters divides the size of an SVG's font by this.
const SVG_FONT_DIVISOR: f64 = 1.24;
/// A PNG that would have more pixels gets fewer to the inch. Drawing this many takes 200 MB.
const MAX_PIXELS: f64 = 16e6;

/// A viewer of the SVG that lacks the font falls back on others of its width or less.
static FAMILY: LazyLock<&str> = LazyLock::new(|| {
    let family = "DejaVu Sans, Verdana, sans-serif";
    let registered = register_font(family, FontStyle::Normal, font::data());
    assert!(registered.is_ok(), "the bundled font is valid");
    family
});

type Painted<B> = Result<(), DrawingAreaErrorKind<<B as DrawingBackend>::ErrorType>>;

impl Canvas {
    pub fn svg(&self) -> String {
        let [across, down] = [self.width, self.height()].map(|length| (length * SVG_SCALE) as u32);
        let mut svg = String::new();
        let area = SVGBackend::with_string(&mut svg, (across, down)).into_drawing_area();
        (self.paint(area, SVG_SCALE, false)).expect("a string takes any write");
        let tips = html! { @for &([(left, top), (right, bottom)], ref text) in &self.tips {
            @let [x, y, width, height] = [left, top, right - left, bottom - top].map(|length| (length * SVG_SCALE).round());
            rect.tip x=(x) y=(y) width=(width) height=(height) fill-opacity="0" { title { (text) } }
        } };
        let svg = svg.replacen("</svg>", &format!("{}</svg>", tips.0), 1);
        // plotters gives the size in its own coordinates.
        let width = self.on_paper.millimetres;
        let height = width * f64::from(down) / f64::from(across);
        let size =
            format!(r#"width="{width:.2}mm" height="{height:.2}mm" stroke-linejoin="round""#);
        svg.replacen(&format!(r#"width="{across}" height="{down}""#), &size, 1)
    }

    pub fn png(&self, pixels_per_inch: f64) -> io::Result<Vec<u8>> {
        let (inches, shape) = (self.on_paper.millimetres / INCH, self.height() / self.width);
        let most = (MAX_PIXELS / shape).sqrt();
        let width = (inches * pixels_per_inch).min(most).ceil();
        let (across, down) = (width as u32, (width * shape).ceil() as u32);
        // plotters does not smooth edges, so it draws at twice the size, which is then halved.
        let mut pixels = vec![0; 12 * across as usize * down as usize];
        let area = BitMapBackend::with_buffer(&mut pixels, (2 * across, 2 * down));
        let painted = self.paint(area.into_drawing_area(), 2.0 * width / self.width, true);
        painted.map_err(io::Error::other)?;

        let mut png = Vec::new();
        let mut encoder = png::Encoder::new(&mut png, across, down);
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_compression(png::Compression::Default);
        let per_metre = (1000.0 * width / self.on_paper.millimetres).round() as u32;
        encoder.set_pixel_dims(Some(png::PixelDimensions {
            xppu: per_metre,
            yppu: per_metre,
            unit: png::Unit::Meter,
        }));
        let halved = halve(&pixels, 2 * across as usize);
        encoder.write_header()?.write_image_data(&halved)?;
        Ok(png)
    }

    /// `scale` is the pixels in a point.
    fn paint<B: DrawingBackend>(
        &self,
        area: DrawingArea<B, Shift>,
        scale: f64,
        is_bitmap: bool,
    ) -> Painted<B> {
        let pixel = |(x, y): Point| ((x * scale).round() as i32, (y * scale).round() as i32);
        let pixels = |points: &[Point]| points.iter().copied().map(pixel).dedup().collect_vec();
        area.fill(&WHITE)?;
        for shape in &self.shapes {
            match *shape {
                Shape::Fill(ref corners, colour, opacity) => {
                    area.draw(&Polygon::new(pixels(corners), colour.mix(opacity).filled()))?
                }
                // Piece by piece, because plotters' own joints grow spikes at sharp turns.
                Shape::Line(ref points, colour, width) if is_bitmap => {
                    let width = (width * scale).round().max(1.0) as u32;
                    for (index, ends) in pixels(points).windows(2).enumerate() {
                        area.draw(&PathElement::new(ends, colour.stroke_width(width)))?;
                        if index > 0 {
                            area.draw(&Circle::new(ends[0], width / 2, colour.filled()))?;
                        }
                    }
                }
                Shape::Line(ref points, colour, width) => {
                    let style = colour.stroke_width((width * scale).round() as u32);
                    area.draw(&PathElement::new(pixels(points), style))?
                }
                // Letter by letter, because plotters leaves out the space at the left of each.
                Shape::Text(at, ref text, pen) if is_bitmap => {
                    // It sizes a font by its full height, and puts the baseline half of that under
                    // the top.
                    let (height, mut along) = (pen.size * font::ems(FACE.height()), 0.0);
                    let style = text_style(pen, height * scale);
                    for letter in text.chars() {
                        let bearing = FACE.glyph_hor_side_bearing(font::glyph(letter));
                        let start = along + bearing.map_or(0.0, font::ems) * pen.size;
                        let corner = match pen.baseline(at, text, start) {
                            (x, y) if pen.upright => (x - height / 2.0, y),
                            (x, y) => (x, y - height / 2.0),
                        };
                        area.draw_text(&letter.to_string(), &style, pixel(corner))?;
                        along += pen.size * font::advance(letter);
                    }
                }
                Shape::Text(at, ref text, pen) => {
                    let style = text_style(pen, pen.size * scale * SVG_FONT_DIVISOR);
                    let style = style.pos(Pos::new(pen.align, VPos::Center));
                    area.draw_text(text, &style, pixel(at))?
                }
            }
        }
        area.present()
    }
}

fn text_style(pen: Pen, size: f64) -> TextStyle<'static> {
    let style = (*FAMILY, size).into_font().color(&pen.colour);
    match pen.upright {
        true => style.transform(FontTransform::Rotate270),
        false => style,
    }
}

/// Averages each 2×2 block of an RGB image that is `width` pixels wide.
fn halve(pixels: &[u8], width: usize) -> Vec<u8> {
    let mut halved = Vec::with_capacity(pixels.len() / 12);
    for rows in pixels.chunks_exact(6 * width) {
        let (upper, lower) = rows.as_chunks::<6>().0.split_at(width / 2);
        halved.extend(upper.iter().zip(lower).map(|(upper, lower)| {
            let sum = |two: &[u8; 6], at: usize| u16::from(two[at]) + u16::from(two[at + 3]);
            let mean = |at| ((sum(upper, at) + sum(lower, at)) / 4) as u8;
            [mean(0), mean(1), mean(2)]
        }));
    }
    halved.into_flattened()
}
