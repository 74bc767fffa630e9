//! A canvas as a PDF of one page: lines stay lines, and text stays text in an embedded font.

use std::collections::BTreeSet;
use std::io;

use miniz_oxide::deflate::compress_to_vec_zlib;
use pdf_writer::types::{CidFontType, FontFlags, LineJoinStyle, SystemInfo, UnicodeCmap};
use pdf_writer::writers::ExtGraphicsState;
use pdf_writer::{Content, Filter, Finish, Name, Pdf, Rect, Ref, Str};
use sha2::{Digest, Sha256};

use super::canvas::{Canvas, Point, Shape};
use super::font::{self, FACE};

const FONT: Name = Name(b"F");
/// A character's code in the file is its place among the characters used.
const OWN_CODES: SystemInfo = SystemInfo {
    registry: Str(b"Adobe"),
    ordering: Str(b"Identity"),
    supplement: 0,
};
/// zlib's usual level.
const COMPRESSION: u8 = 6;

impl Canvas {
    pub fn pdf(&self) -> io::Result<Vec<u8>> {
        let (mut pdf, mut next) = (Pdf::new(), Ref::new(1));
        // pdflatex warns of any later version.
        pdf.set_version(1, 5);
        let [catalog, pages, page, content, font] = [(); 5].map(|()| next.bump());
        let characters = Vec::from_iter(self.characters());
        let zoom = self.on_paper.points() / self.width;
        let (drawing, opacities) = self.content(&characters, zoom);

        pdf.catalog(catalog).pages(pages);
        pdf.pages(pages).kids([page]).count(1);
        let mut page = pdf.page(page);
        let [width, height] = [self.width, self.height()].map(|length| (length * zoom) as f32);
        page.parent(pages).contents(content);
        page.media_box(Rect::new(0.0, 0.0, width, height));
        let mut resources = page.resources();
        resources.fonts().pair(FONT, font);
        let mut states = resources.ext_g_states();
        for percent in opacities {
            let state = states.insert(Name(format!("O{percent}").as_bytes()));
            (state.start::<ExtGraphicsState>()).non_stroking_alpha(f32::from(percent) / 100.0);
        }
        states.finish();
        resources.finish();
        page.finish();
        pdf.stream(content, &compress_to_vec_zlib(&drawing, COMPRESSION))
            .filter(Filter::FlateDecode);
        embed_font(&mut pdf, font, &mut next, &characters)?;
        Ok(pdf.finish())
    }

    /// The drawing commands, and the opacities that they name, in percent.
    fn content(&self, characters: &[char], zoom: f64) -> (Vec<u8>, BTreeSet<u8>) {
        let (mut content, mut opacities) = (Content::new(), BTreeSet::new());
        let length = |length: f64| ((length * zoom * 100.0).round() / 100.0) as f32;
        // A PDF's y runs upwards.
        let place = |(x, y): Point| (length(x), length(self.height() - y));
        let path = |content: &mut Content, points: &[Point]| {
            for (index, (x, y)) in points.iter().copied().map(place).enumerate() {
                match index {
                    0 => content.move_to(x, y),
                    _ => content.line_to(x, y),
                };
            }
        };
        content.set_line_join(LineJoinStyle::RoundJoin);
        for shape in &self.shapes {
            let colour = match *shape {
                Shape::Line(_, colour, _) | Shape::Fill(_, colour, _) => colour,
                Shape::Text(.., pen) => pen.colour,
            };
            let [red, green, blue] = [colour.0, colour.1, colour.2].map(|it| f32::from(it) / 255.0);
            content.save_state();
            match *shape {
                Shape::Line(ref points, _, width) => {
                    content.set_stroke_rgb(red, green, blue);
                    content.set_line_width(length(width));
                    path(&mut content, points);
                    content.stroke();
                }
                Shape::Fill(ref corners, _, opacity) => {
                    if let percent @ ..100 = (opacity * 100.0) as u8 {
                        opacities.insert(percent);
                        content.set_parameters(Name(format!("O{percent}").as_bytes()));
                    }
                    content.set_fill_rgb(red, green, blue);
                    path(&mut content, corners);
                    content.fill_nonzero();
                }
                Shape::Text(at, ref text, pen) => {
                    let (x, y) = place(pen.baseline(at, text, 0.0));
                    let (cos, sin) = if pen.upright { (0.0, 1.0) } else { (1.0, 0.0) };
                    let code = |letter| 1 + characters.partition_point(|&it| it < letter) as u16;
                    let codes: Vec<_> = text.chars().map(code).flat_map(u16::to_be_bytes).collect();
                    content
                        .set_fill_rgb(red, green, blue)
                        .begin_text()
                        .set_font(FONT, length(pen.size))
                        .set_text_matrix([cos, sin, 0.0 - sin, cos, x, y])
                        .show(Str(&codes))
                        .end_text();
                }
            }
            content.restore_state();
        }
        (content.finish().into_vec(), opacities)
    }
}

/// Embeds the outlines of these characters, whose codes count from 1. Code 0 is the empty box.
fn embed_font(pdf: &mut Pdf, font: Ref, next: &mut Ref, characters: &[char]) -> io::Result<()> {
    let [inner, descriptor, file, to_glyph, to_unicode] = [(); 5].map(|()| next.bump());
    let glyphs = characters.iter().map(|&character| font::glyph(character).0);
    let glyphs: Vec<_> = std::iter::once(0).chain(glyphs).collect();
    let glyph_bytes = Vec::from_iter(glyphs.iter().flat_map(|glyph| glyph.to_be_bytes()));
    // Six capitals that differ between subsets, so that a paper's figures are not taken to share one.
    let hash = Sha256::digest(&glyph_bytes);
    let tag = String::from_iter(hash[..6].iter().map(|byte| char::from(b'A' + byte % 26)));
    let name = format!("{tag}+DejaVuSans");
    let name = Name(name.as_bytes());
    let thousandths = |ems: f64| (ems * 1000.0) as f32;
    let advance = |&character| thousandths(font::advance(character));
    let units = |units: i16| thousandths(font::ems(units));

    pdf.type0_font(font)
        .base_font(name)
        .encoding_predefined(Name(b"Identity-H"))
        .descendant_font(inner)
        .to_unicode(to_unicode);
    pdf.cid_font(inner)
        .subtype(CidFontType::Type2)
        .base_font(name)
        .system_info(OWN_CODES)
        .font_descriptor(descriptor)
        .cid_to_gid_map_stream(to_glyph)
        .widths()
        .consecutive(1, characters.iter().map(advance));
    let bounds = FACE.global_bounding_box();
    let [left, bottom, right, top] =
        [bounds.x_min, bounds.y_min, bounds.x_max, bounds.y_max].map(units);
    pdf.font_descriptor(descriptor)
        .name(name)
        .flags(FontFlags::SYMBOLIC)
        .bbox(Rect::new(left, bottom, right, top))
        .italic_angle(0.0)
        .ascent(units(FACE.ascender()))
        .descent(units(FACE.descender()))
        .cap_height(units(FACE.ascender()))
        // Required, though only a viewer without the font would use it. This is a regular weight.
        .stem_v(90.0)
        .font_file2(file);

    let subset = subsetter::subset(font::data(), 0, subsetter::Profile::pdf(&glyphs))
        .map_err(io::Error::other)?;
    pdf.stream(file, &compress_to_vec_zlib(&subset, COMPRESSION))
        .filter(Filter::FlateDecode)
        .pair(Name(b"Length1"), subset.len() as i32);
    pdf.stream(to_glyph, &glyph_bytes);
    let mut unicode = UnicodeCmap::new(Name(b"Custom"), OWN_CODES);
    for (code, &character) in (1u16..).zip(characters) {
        unicode.pair(code, character);
    }
    pdf.cmap(to_unicode, &unicode.finish());
    Ok(())
}
