//! What the fuzz targets share.

use std::fmt::Display;
use std::time::Duration;

use duelist::Options;

/// Limits that keep each input quick.
pub fn tiny_limits() -> Options {
    Options::default().threads(1).time_limit(Some(Duration::from_millis(10))).memory_limit(64 << 20)
}

/// Renders a message, which must not be able to command a terminal.
pub fn show(message: impl Display) {
    let text = message.to_string();
    assert!(!text.contains(|character: char| character.is_control() && !"\n\t".contains(character)), "{text:?}");
}
