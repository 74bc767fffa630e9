//! The one font of every figure, which is compiled in. Lengths are in ems.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use ttf_parser::{Face, GlyphId};

/// From the middle of a digit down to the baseline.
pub(super) const DROP: f64 = 0.33;

pub(super) fn data() -> &'static [u8] {
    dejavu::sans::regular()
}

pub(super) static FACE: LazyLock<Face<'static>> =
    LazyLock::new(|| Face::parse(data(), 0).expect("the bundled font is valid"));

/// An empty box, if the font lacks the character.
pub(super) fn glyph(character: char) -> GlyphId {
    FACE.glyph_index(character).unwrap_or_default()
}

pub(super) fn ems(units: impl Into<f64>) -> f64 {
    units.into() / f64::from(FACE.units_per_em())
}

/// A missing character gets a whole em, which is what an SVG viewer's own font is likely to take.
pub(super) fn advance(character: char) -> f64 {
    let units = (FACE.glyph_index(character)).and_then(|glyph| FACE.glyph_hor_advance(glyph));
    units.map_or(1.0, ems)
}

/// What to tell the user if the font lacks some of these characters.
pub(crate) fn font_warning(mut missing: BTreeSet<char>) -> Option<String> {
    missing.retain(|&character| FACE.glyph_index(character).is_none());
    (!missing.is_empty()).then(|| {
        format!(
            "the figures' font, DejaVu Sans, lacks {}, so PDF and PNG show empty boxes there. Print another name with \
             `plot --rename OLD NEW`, or use SVG, for which a viewer takes them from its own fonts",
            String::from_iter(missing)
        )
    })
}
