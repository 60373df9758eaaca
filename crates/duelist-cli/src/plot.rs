//! `--plot`: writes a picture to a file.

use std::fs;
use std::path::Path;

use duelist_chart::Picture;

use crate::exit::Failure;
use crate::terminal;

enum Format {
    Svg,
    Png,
}

/// Refuses a path that no picture can be written to, before any time is spent on solving.
pub(crate) fn check(path: &Path) -> Result<(), Failure> {
    format_of(path)?;
    match path.parent().filter(|folder| !folder.as_os_str().is_empty() && !folder.is_dir()) {
        Some(folder) => Err(refusal(path, &format!("there is no folder {}", folder.display()))),
        None if path.is_dir() => Err(refusal(path, "it is a folder")),
        None => Ok(()),
    }
}

/// Writes the picture, or else warns why there is none.
pub(crate) fn save(path: &Path, picture: Result<Picture, String>) -> Result<(), Failure> {
    let bytes = match (picture, format_of(path)?) {
        (Err(reason), _) => {
            terminal::tell(&format!("warning: {reason}, so {} is not written", path.display()));
            return Ok(());
        }
        (Ok(picture), Format::Svg) => picture.svg().map(String::into_bytes),
        (Ok(picture), Format::Png) => {
            if let Some(letter) = picture.missing_letter() {
                terminal::tell(&format!(
                    "warning: the font for PNG lacks `{letter}` and draws a box; use .svg instead"
                ));
            }
            picture.png()
        }
    };
    bytes.and_then(|bytes| fs::write(path, bytes)).map_err(|error| refusal(path, &error.to_string()))
}

fn format_of(path: &Path) -> Result<Format, Failure> {
    match path.extension() {
        Some(ending) if ending.eq_ignore_ascii_case("svg") => Ok(Format::Svg),
        Some(ending) if ending.eq_ignore_ascii_case("png") => Ok(Format::Png),
        _ => Err(refusal(path, "a picture's name must end in .svg or .png")),
    }
}

pub(crate) fn refusal(path: &Path, reason: &str) -> Failure {
    Failure::bad_input(format!("cannot write {}: {reason}", path.display()))
}
