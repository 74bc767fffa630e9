//! A list of shapes, and its rendering.

use std::error::Error;
use std::sync::LazyLock;

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use plotters::style::{FontTransform, register_font};

use super::palette::INK;
use super::{MARGIN, WIDTH};

/// In points, from the top left.
pub(super) type Point = (f64, f64);

/// Pixels in a point. plotters has only whole pixels, so this is also the finest step.
const SCALE: f64 = 2.0;
/// plotters does not smooth edges, so a PNG is drawn this much larger and then shrunk.
const OVERSAMPLING: usize = 2;
pub(super) const TEXT_SIZE: f64 = 16.0;

/// The font is compiled in. A viewer of the SVG that lacks it falls back on others of its width or less.
static FONT: LazyLock<&str> = LazyLock::new(|| {
    let family = "DejaVu Sans, Verdana, sans-serif";
    let registered = register_font(family, FontStyle::Normal, dejavu::sans::regular());
    assert!(registered.is_ok(), "the bundled font is valid");
    family
});

#[derive(Clone, Copy)]
pub(super) struct Pen {
    pub size: f64,
    pub colour: RGBColor,
    pub align: HPos,
    /// Whether the text reads upwards.
    pub upright: bool,
}

impl Pen {
    pub const LEFT: Self = Self {
        size: TEXT_SIZE,
        colour: INK,
        align: HPos::Left,
        upright: false,
    };
    pub const CENTRE: Self = Self {
        align: HPos::Center,
        ..Self::LEFT
    };
    pub const RIGHT: Self = Self {
        align: HPos::Right,
        ..Self::LEFT
    };

    pub fn width(self, text: &str) -> f64 {
        // Measured large, since the answer is in whole pixels.
        let measured = (*FONT, self.size * 8.0).into_font().box_size(text);
        measured.map_or(0.0, |(width, _)| f64::from(width) / 8.0)
    }

    pub fn widest<'a>(self, texts: impl Iterator<Item = &'a str>) -> f64 {
        texts.map(|text| self.width(text)).fold(0.0, f64::max)
    }

    /// The text, less its middle if it would be wider than `room`. Labels differ at their ends.
    pub fn fit(self, text: &str, room: f64) -> String {
        let characters: Vec<_> = text.chars().collect();
        let shortened = |kept: usize| {
            let (head, tail) = (
                &characters[..kept / 3],
                &characters[characters.len() - (kept - kept / 3)..],
            );
            head.iter().chain(&['…']).chain(tail).collect()
        };
        let mut forms = std::iter::once(text.to_owned())
            .chain((0..characters.len().min(200)).rev().map(shortened));
        forms
            .find(|form: &String| self.width(form) <= room)
            .unwrap_or_default()
    }
}

enum Shape {
    Line(Vec<Point>, RGBColor, f64),
    Fill(Vec<Point>, RGBAColor),
    Text(Point, String, Pen),
}

pub(crate) struct Canvas {
    height: f64,
    shapes: Vec<Shape>,
}

pub(crate) struct Image {
    pub svg: String,
    pub png: Vec<u8>,
}

impl Canvas {
    pub(super) fn new(title: &str, height: f64) -> Self {
        let mut canvas = Self {
            height: height.ceil(),
            shapes: Vec::new(),
        };
        let pen = Pen {
            size: 18.0,
            ..Pen::LEFT
        };
        canvas.text((MARGIN, 20.0), &pen.fit(title, WIDTH - 2.0 * MARGIN), pen);
        canvas
    }

    pub(super) fn line(&mut self, points: impl Into<Vec<Point>>, colour: RGBColor, width: f64) {
        self.shapes.push(Shape::Line(points.into(), colour, width));
    }

    pub(super) fn fill(&mut self, corners: Vec<Point>, colour: RGBColor, opacity: f64) {
        self.shapes.push(Shape::Fill(corners, colour.mix(opacity)));
    }

    pub(super) fn rectangle(
        &mut self,
        (left, top): Point,
        (right, bottom): Point,
        colour: RGBColor,
        opacity: f64,
    ) {
        self.fill(
            vec![(left, top), (right, top), (right, bottom), (left, bottom)],
            colour,
            opacity,
        );
    }

    /// `at` is at the middle of the text's height.
    pub(super) fn text(&mut self, at: Point, text: &str, pen: Pen) {
        // XML has no way to write these.
        let text = text.replace(
            |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'),
            " ",
        );
        self.shapes.push(Shape::Text(at, text, pen));
    }

    pub fn render(&self) -> Result<Image, Box<dyn Error>> {
        let size = ((WIDTH * SCALE) as u32, (self.height * SCALE) as u32);
        let mut svg = String::new();
        self.paint(
            &SVGBackend::with_string(&mut svg, size).into_drawing_area(),
            Medium::Svg,
        )?;

        let large = (size.0 * OVERSAMPLING as u32, size.1 * OVERSAMPLING as u32);
        let mut pixels = vec![0; 3 * large.0 as usize * large.1 as usize];
        self.paint(
            &BitMapBackend::with_buffer(&mut pixels, large).into_drawing_area(),
            Medium::Bitmap,
        )?;
        let mut png = Vec::new();
        let mut encoder = png::Encoder::new(&mut png, size.0, size.1);
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_compression(png::Compression::Default);
        encoder
            .write_header()?
            .write_image_data(&shrink(&pixels, large.0 as usize))?;
        Ok(Image { svg, png })
    }

    fn paint<B: DrawingBackend>(
        &self,
        area: &DrawingArea<B, Shift>,
        medium: Medium,
    ) -> Result<(), DrawingAreaErrorKind<B::ErrorType>> {
        // The two back ends take a font's size and middle to mean different things.
        let (scale, font_scale, drop) = match medium {
            Medium::Svg => (SCALE, 1.24 / 1.164, 0.0),
            Medium::Bitmap => (SCALE * OVERSAMPLING as f64, 1.0, 0.1),
        };
        let pixel = |&(x, y): &Point| ((x * scale).round() as i32, (y * scale).round() as i32);
        let pixels = |points: &[Point]| {
            let mut pixels: Vec<_> = points.iter().map(pixel).collect();
            pixels.dedup();
            pixels
        };
        area.fill(&WHITE)?;
        for shape in &self.shapes {
            match shape {
                Shape::Line(points, colour, width) => {
                    let (points, style) = (
                        pixels(points),
                        colour.stroke_width((width * scale).round() as u32),
                    );
                    match medium {
                        Medium::Svg => area.draw(&PathElement::new(points, style))?,
                        // The bitmap's own joints grow spikes at sharp turns.
                        Medium::Bitmap => {
                            for (index, ends) in points.windows(2).enumerate() {
                                area.draw(&PathElement::new(ends, style))?;
                                if index > 0 {
                                    area.draw(&Circle::new(
                                        ends[0],
                                        style.stroke_width / 2,
                                        colour.filled(),
                                    ))?;
                                }
                            }
                        }
                    }
                }
                Shape::Fill(corners, colour) => {
                    area.draw(&Polygon::new(pixels(corners), colour.filled()))?
                }
                Shape::Text(at, text, pen) => {
                    let font = (*FONT, pen.size * scale * font_scale).into_font();
                    let font = font.transform(if pen.upright {
                        FontTransform::Rotate270
                    } else {
                        FontTransform::None
                    });
                    area.draw_text(
                        text,
                        &font
                            .color(&pen.colour)
                            .pos(Pos::new(pen.align, VPos::Center)),
                        pixel(&(at.0, at.1 + drop * pen.size)),
                    )?;
                }
            }
        }
        area.present()
    }
}

#[derive(Clone, Copy)]
enum Medium {
    Svg,
    Bitmap,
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
