//! What goes wrong with input.

use std::fmt;

/// Input that cannot be solved as it is. It prints as a message that names the cause and the place.
#[derive(Clone, Debug)]
pub struct Error {
    message: String,
}

impl Error {
    pub(crate) fn new(message: impl Into<String>) -> Error {
        Error { message: message.into() }
    }

    pub(crate) fn unknown<'a>(kind: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Error {
        let distance = |other: &&str| strsim::damerau_levenshtein(&name.to_lowercase(), &other.to_lowercase());
        let nearest = known.into_iter().min_by_key(distance).unwrap_or_default();
        Error::new(format!("there is no {kind} {name:?}; the nearest is `{nearest}`"))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "error: {}", self.message)
    }
}

impl std::error::Error for Error {}
