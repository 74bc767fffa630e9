//! A canvas as SVG and as PNG, both through plotters.

use std::io;
use std::sync::LazyLock;

use maud::html;
use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use plotters::style::{FontTransform, register_font};

use super::canvas::{Align, Canvas, Pen, Point, Shape};
use super::font::{self, FACE};

/// plotters has only whole coordinates, so an SVG has this many of them to a point.
const SVG_SCALE: f64 = 10.0;
/// plotters divides the size of an SVG's font by this.
const SVG_FONT_DIVISOR: f64 = 1.24;
/// plotters does not smooth edges, so a PNG is drawn this much larger and then shrunk.
const OVERSAMPLING: u32 = 2;
/// A PNG that would have more pixels gets fewer to the inch. Drawing this many takes 200 MB.
const MAX_PIXELS: f64 = 16e6;

/// A viewer of the SVG that lacks the font falls back on others of its width or less.
static FAMILY: LazyLock<&str> = LazyLock::new(|| {
    let family = "DejaVu Sans, Verdana, sans-serif";
    let registered = register_font(family, FontStyle::Normal, font::data());
    assert!(registered.is_ok(), "the bundled font is valid");
    family
});

#[derive(Clone, Copy)]
enum Medium {
    Svg,
    Bitmap,
}

impl Canvas {
    pub fn svg(&self) -> String {
        let size = (
            (self.width * SVG_SCALE) as u32,
            (self.height() * SVG_SCALE) as u32,
        );
        let mut svg = String::new();
        let area = SVGBackend::with_string(&mut svg, size).into_drawing_area();
        self.paint(area, SVG_SCALE, Medium::Svg)
            .expect("a string takes any write");
        let tips = html! { @for &([(left, top), (right, bottom)], ref text) in &self.tips {
            @let [x, y, width, height] = [left, top, right - left, bottom - top].map(|length| (length * SVG_SCALE).round());
            rect.tip x=(x) y=(y) width=(width) height=(height) fill-opacity="0" { title { (text) } }
        } };
        let svg = svg.replacen("</svg>", &format!("{}</svg>", tips.0), 1);
        // plotters gives the size in its own coordinates.
        let width = self.on_paper.inches() * 25.4;
        let height = width * f64::from(size.1) / f64::from(size.0);
        svg.replacen(
            &format!(r#"width="{}" height="{}""#, size.0, size.1),
            &format!(r#"width="{width:.2}mm" height="{height:.2}mm" stroke-linejoin="round""#),
            1,
        )
    }

    pub fn png(&self, pixels_per_inch: f64) -> io::Result<Vec<u8>> {
        let (inches, shape) = (self.on_paper.inches(), self.height() / self.width);
        let width = (inches * pixels_per_inch)
            .min((MAX_PIXELS / shape).sqrt())
            .ceil();
        let size = (width as u32, (width * shape).ceil() as u32);
        let large = (size.0 * OVERSAMPLING, size.1 * OVERSAMPLING);
        let mut pixels = vec![u8::MAX; 3 * large.0 as usize * large.1 as usize];
        let area = BitMapBackend::with_buffer(&mut pixels, large).into_drawing_area();
        self.paint(area, f64::from(large.0) / self.width, Medium::Bitmap)
            .map_err(io::Error::other)?;

        let mut png = Vec::new();
        let mut encoder = png::Encoder::new(&mut png, size.0, size.1);
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_compression(png::Compression::Default);
        let per_metre = (width / inches / 0.0254).round() as u32;
        encoder.set_pixel_dims(Some(png::PixelDimensions {
            xppu: per_metre,
            yppu: per_metre,
            unit: png::Unit::Meter,
        }));
        encoder
            .write_header()?
            .write_image_data(&shrink(&pixels, large.0 as usize))?;
        Ok(png)
    }

    fn paint<B: DrawingBackend>(
        &self,
        area: DrawingArea<B, Shift>,
        scale: f64,
        medium: Medium,
    ) -> Painted<B> {
        let painter = Painter { area, scale };
        if let Medium::Svg = medium {
            painter.area.fill(&WHITE)?;
        }
        for shape in &self.shapes {
            match (shape, medium) {
                (Shape::Fill(corners, colour, opacity), _) => {
                    let polygon =
                        Polygon::new(painter.pixels(corners), colour.mix(*opacity).filled());
                    painter.area.draw(&polygon)?;
                }
                (Shape::Line(points, colour, width), Medium::Svg) => {
                    let style = colour.stroke_width((width * scale).round() as u32);
                    painter
                        .area
                        .draw(&PathElement::new(painter.pixels(points), style))?;
                }
                (Shape::Line(points, colour, width), Medium::Bitmap) => {
                    painter.bitmap_line(points, *colour, *width)?
                }
                (Shape::Text(at, text, pen), Medium::Svg) => painter.svg_text(*at, text, *pen)?,
                (Shape::Text(at, text, pen), Medium::Bitmap) => {
                    painter.bitmap_text(*at, text, *pen)?
                }
            }
        }
        painter.area.present()
    }
}

type Painted<B> = Result<(), DrawingAreaErrorKind<<B as DrawingBackend>::ErrorType>>;

struct Painter<B: DrawingBackend> {
    area: DrawingArea<B, Shift>,
    /// Pixels in a point.
    scale: f64,
}

impl<B: DrawingBackend> Painter<B> {
    fn pixel(&self, (x, y): Point) -> (i32, i32) {
        (
            (x * self.scale).round() as i32,
            (y * self.scale).round() as i32,
        )
    }

    fn pixels(&self, points: &[Point]) -> Vec<(i32, i32)> {
        let mut pixels: Vec<_> = points.iter().map(|&point| self.pixel(point)).collect();
        pixels.dedup();
        pixels
    }

    /// Piece by piece, because plotters' own joints grow spikes at sharp turns.
    fn bitmap_line(&self, points: &[Point], colour: RGBColor, width: f64) -> Painted<B> {
        let style = colour.stroke_width((width * self.scale).round().max(1.0) as u32);
        for (index, ends) in self.pixels(points).windows(2).enumerate() {
            self.area.draw(&PathElement::new(ends, style))?;
            if index > 0 {
                self.area.draw(&Circle::new(
                    ends[0],
                    style.stroke_width / 2,
                    colour.filled(),
                ))?;
            }
        }
        Ok(())
    }

    fn svg_text(&self, at: Point, text: &str, pen: Pen) -> Painted<B> {
        let align = match pen.align {
            Align::Left => HPos::Left,
            Align::Centre => HPos::Center,
            Align::Right => HPos::Right,
        };
        let style = text_style(pen, pen.size * self.scale * SVG_FONT_DIVISOR);
        self.area.draw_text(
            text,
            &style.pos(Pos::new(align, VPos::Center)),
            self.pixel(at),
        )
    }

    /// Letter by letter, because plotters leaves out the space at the left of each.
    fn bitmap_text(&self, at: Point, text: &str, pen: Pen) -> Painted<B> {
        // In a bitmap, plotters sizes a font by its full height, and puts the baseline half of
        // that under the top.
        let height = pen.size * font::ems(FACE.height());
        let style = text_style(pen, height * self.scale);
        let mut along = 0.0;
        for character in text.chars() {
            let bearing = FACE
                .glyph_hor_side_bearing(font::glyph(character))
                .map_or(0.0, font::ems);
            let (x, y) = pen.baseline(at, text, along + bearing * pen.size);
            let corner = if pen.upright {
                (x - height / 2.0, y)
            } else {
                (x, y - height / 2.0)
            };
            self.area
                .draw_text(&character.to_string(), &style, self.pixel(corner))?;
            along += pen.size * font::advance(character);
        }
        Ok(())
    }
}

fn text_style(pen: Pen, size: f64) -> TextStyle<'static> {
    let turn = if pen.upright {
        FontTransform::Rotate270
    } else {
        FontTransform::None
    };
    (*FAMILY, size)
        .into_font()
        .transform(turn)
        .color(&pen.colour)
}

/// Averages each 2×2 block of an RGB image that is `width` pixels wide.
fn shrink(pixels: &[u8], width: usize) -> Vec<u8> {
    let mut small = Vec::with_capacity(pixels.len() / 4);
    for rows in pixels.chunks_exact(6 * width) {
        let (upper, lower) = rows.split_at(3 * width);
        for (upper, lower) in upper
            .as_chunks::<6>()
            .0
            .iter()
            .zip(lower.as_chunks::<6>().0)
        {
            let mean = |at: usize| {
                ((u16::from(upper[at])
                    + u16::from(upper[at + 3])
                    + u16::from(lower[at])
                    + u16::from(lower[at + 3]))
                    / 4) as u8
            };
            small.extend_from_slice(&[mean(0), mean(1), mean(2)]);
        }
    }
    small
}
