//! A file's bytes as text.

use crate::base::error::Error;

/// Reads UTF-8 or UTF-16, with or without a byte-order mark, and ends each line with `\n`.
///
/// Comments saved in an older encoding are read with replacement characters. Anything else in one is refused,
/// since a wrong guess could make two names into one.
pub(crate) fn decode(bytes: &[u8]) -> Result<String, Error> {
    let duelist_text::Decoded { text, encoding, is_damaged } =
        duelist_text::decode(bytes, duelist_text::unicode(bytes));
    let is_bad = |line: &str| line.split('#').next().is_some_and(|code| code.contains(['\u{fffd}', '\0']));
    match (is_damaged || text.contains('\0')).then(|| text.lines().position(is_bad)).flatten() {
        Some(line) => {
            let message = format!("line {} is not valid {} text", line + 1, encoding.name());
            Err(Error::new(message).with_help("save the file as UTF-8"))
        }
        None => Ok(text),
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
        assert!(decode(b"\xff\xfe\0\0a\0\0\0").unwrap_err().to_string().contains("save the file as UTF-8"));
    }
}
