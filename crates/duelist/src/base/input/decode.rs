//! A file's bytes as text.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use crate::base::error::Error;

/// Reads UTF-8 or UTF-16, with or without a byte-order mark, and ends each line with `\n`.
///
/// Comments saved in an older encoding are read with replacement characters. Anything else in one is refused,
/// since a wrong guess could make two names into one.
pub(crate) fn decode(bytes: &[u8]) -> Result<String, Error> {
    if bytes.starts_with(&[0xff, 0xfe, 0, 0]) || bytes.starts_with(&[0, 0, 0xfe, 0xff]) {
        return Err(Error::new("the text is in UTF-32").with_help("save it as UTF-8"));
    }
    let (encoding, mark_length) = Encoding::for_bom(bytes).unwrap_or_else(|| (guess(bytes), 0));
    let (text, is_damaged) = encoding.decode_without_bom_handling(&bytes[mark_length..]);
    let text = if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text.into_owned() };
    let is_bad = |line: &str| line.split('#').next().is_some_and(|code| code.contains('\u{fffd}'));
    match is_damaged.then(|| text.lines().position(is_bad)).flatten() {
        Some(line) => {
            let message = format!("line {} is not valid {} text", line + 1, encoding.name());
            Err(Error::new(message).with_help("save the file as UTF-8"))
        }
        None => Ok(text),
    }
}

/// In UTF-16 every space, digit and newline has a zero byte, and on the same side. UTF-8 text has none.
fn guess(bytes: &[u8]) -> &'static Encoding {
    let units = || bytes.chunks_exact(2).take(4096);
    let zeros = |side: usize| units().filter(|unit| unit[side] == 0 && unit[1 - side].is_ascii()).count();
    let (first, second) = (zeros(0), zeros(1));
    match () {
        _ if first.max(second) * 20 <= units().len() => UTF_8,
        _ if first > second => UTF_16BE,
        _ => UTF_16LE,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_unicode_spelling_reads_the_same() {
        let text = "var 체력 = 1 # 🐉\nwin 체력 > 0\n";
        for mark in ["", "\u{feff}"] {
            for newline in ["\n", "\r\n", "\r"] {
                let written = format!("{mark}{}", text.replace('\n', newline));
                let little = written.encode_utf16().flat_map(u16::to_le_bytes).collect();
                let big = written.encode_utf16().flat_map(u16::to_be_bytes).collect();
                for bytes in [little, big, written.into_bytes()] {
                    assert_eq!(decode(&bytes).unwrap(), text);
                }
            }
        }
        assert_eq!(decode(b"").unwrap(), "");
    }

    #[test]
    fn an_older_encoding_is_forgiven_only_in_comments() {
        assert_eq!(decode(b"var x = 1 # caf\xe9\n").unwrap(), "var x = 1 # caf\u{fffd}\n");
        let error = decode(b"\nvar caf\xe9 = 1").unwrap_err();
        assert_eq!(error.diagnostics()[0].message(), "line 2 is not valid UTF-8 text");
        assert!(decode(b"\xff\xfe\0\0a\0\0\0").unwrap_err().to_string().contains("UTF-32"));
    }
}
