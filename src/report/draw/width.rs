//! The width of a figure on paper.

use std::str::FromStr;

/// In millimetres. Any narrower, and text of 8 points leaves no room for the data.
const RANGE: [f64; 2] = [60.0, 1000.0];
/// The millimetres in each unit. The point is TeX's, so that what `\the\columnwidth` prints can be
/// used as it is.
const UNITS: [(&str, f64); 4] = [
    ("mm", 1.0),
    ("cm", 10.0),
    ("in", INCH),
    ("pt", INCH / 72.27),
];
pub(super) const INCH: f64 = 25.4;

/// The width of a figure on paper, read from text such as `85mm`, `12cm`, `3.3in` or `229.5pt`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Width {
    pub(super) millimetres: f64,
}

impl Width {
    /// One column of a journal's two: 85 mm.
    pub const COLUMN: Self = Self { millimetres: 85.0 };
    /// Of the report's figures, which are meant for a screen.
    pub(crate) const SCREEN: Self = Self { millimetres: 200.0 };
    /// Of the same figures where the page has little room, as on a phone.
    pub(crate) const NARROW: Self = Self { millimetres: 100.0 };

    pub(super) fn points(self) -> f64 {
        self.millimetres * (72.0 / INCH)
    }
}

impl FromStr for Width {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let length = UNITS.iter().find_map(|(unit, millimetres)| {
            let number: f64 = text.trim().strip_suffix(unit)?.trim().parse().ok()?;
            Some(number * millimetres)
        });
        let [least, most] = RANGE;
        match length.ok_or("write a number and mm, cm, in or pt, such as 85mm")? {
            millimetres if (least..=most).contains(&millimetres) => Ok(Self { millimetres }),
            _ => Err(format!("a figure must be from {least} to {most} mm wide")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_width_needs_its_unit() {
        for text in ["76.2mm", "7.62 cm", "3in", "216.81pt"] {
            assert!(
                (text.parse::<Width>().unwrap().points() - 216.0).abs() < 1e-9,
                "{text}"
            );
        }
        for text in ["85", "mm", "-85mm", "NaNmm", "infcm", "5mm", "85px"] {
            assert!(text.parse::<Width>().is_err(), "{text}");
        }
    }
}
