//! The built-in font, which measures all text and draws it in PNG.

use std::sync::LazyLock;

use ab_glyph::{Font, FontRef};

static FONT: LazyLock<FontRef<'static>> =
    LazyLock::new(|| FontRef::try_from_slice(dejavu::sans::regular()).expect("the built-in font is valid"));

pub(super) fn has(letter: char) -> bool {
    FONT.glyph_id(letter).0 != 0
}

/// The width of a letter of size 1. One that the font lacks is likely to be square in a viewer's font.
fn advance(letter: char) -> f64 {
    let units = FONT.units_per_em().map_or(1.0, f64::from);
    if has(letter) { f64::from(FONT.h_advance_unscaled(FONT.glyph_id(letter))) / units } else { 1.0 }
}

pub(super) fn width(text: &str, size: f64) -> f64 {
    text.chars().map(advance).sum::<f64>() * size
}

/// The text, cut short with an ellipsis if it is wider than `room`.
pub(super) fn fitted(text: &str, size: f64, room: f64) -> String {
    if width(text, size) <= room {
        return text.into();
    }
    let mut left = room / size - advance('…');
    let fits = |&letter: &char| {
        left -= advance(letter);
        left >= 0.0
    };
    text.chars().take_while(fits).chain(['…']).collect()
}

/// The text broken at spaces into at most four lines.
pub(super) fn wrapped(text: &str, size: f64, room: f64) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_ascii_whitespace() {
        let is_full = lines.len() == 4;
        match lines.last_mut() {
            Some(line) if is_full || width(line, size) + width(word, size) + size / 2.0 <= room => {
                line.push(' ');
                line.push_str(word);
            }
            _ => lines.push(word.into()),
        }
    }
    lines.iter().map(|line| fitted(line, size, room)).collect()
}
