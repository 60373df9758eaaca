//! Bytes to text, for every file that duelist reads. It is not meant for other programs.

use std::io::{self, Cursor, Read};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
pub use encoding_rs::Encoding;
use encoding_rs::{ISO_8859_2, ISO_8859_4, ISO_8859_13, UTF_8, UTF_16BE, UTF_16LE};
use encoding_rs::{WINDOWS_1250, WINDOWS_1252, WINDOWS_1254, WINDOWS_1257, WINDOWS_1258};
use encoding_rs_io::DecodeReaderBytesBuilder;

/// What some bytes say.
pub struct Decoded {
    /// Each line break is `\n`.
    pub text: String,
    /// What the bytes were read as.
    pub encoding: &'static Encoding,
    /// Whether some bytes were not valid in it, and became replacement characters.
    pub is_damaged: bool,
}

/// A byte-order mark outranks the encoding.
pub fn decode(bytes: &[u8], encoding: &'static Encoding) -> Decoded {
    let (text, encoding, is_damaged) = encoding.decode(bytes);
    let text = if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text.into_owned() };
    Decoded { text, encoding, is_damaged }
}

/// Unicode text as UTF-8, as it arrives.
pub fn stream(mut input: impl Read, buffer_bytes: usize) -> io::Result<impl Read> {
    let mut head = Vec::new();
    input.by_ref().take(2).read_to_end(&mut head)?;
    DecodeReaderBytesBuilder::new()
        .encoding(Some(unicode(&head)))
        .bom_override(true)
        .build_with_buffer(Cursor::new(head).chain(input), vec![0; buffer_bytes])
}

/// The likeliest encoding, which may be older than Unicode.
pub fn guess(bytes: &[u8]) -> &'static Encoding {
    if bytes.contains(&0) {
        return unicode(bytes);
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    let guess = detector.guess(None, Utf8Detection::Allow);
    // A few names do not tell the Latin code pages apart, and the Western one is by far the commonest.
    if [WINDOWS_1250, WINDOWS_1254, WINDOWS_1257, WINDOWS_1258, ISO_8859_2, ISO_8859_4, ISO_8859_13].contains(&guess) {
        return WINDOWS_1252;
    }
    guess
}

/// The form of Unicode, if there is no byte-order mark. The libraries follow the web, which has no unmarked UTF-16.
/// In that, every space, digit and newline has a zero byte, and on the same side.
pub fn unicode(bytes: &[u8]) -> &'static Encoding {
    let units = || bytes.chunks_exact(2).take(4096);
    let zeros = |side: usize| units().filter(|unit| unit[side] == 0 && unit[1 - side] <= 0xa0).count();
    match (zeros(0), zeros(1)) {
        (first, second) if first.max(second) * 20 <= units().len() => UTF_8,
        (first, second) if first > second => UTF_16BE,
        _ => UTF_16LE,
    }
}

/// The encoding of that name, as the web, Windows or Python spells it.
pub fn named(name: &str) -> Option<&'static Encoding> {
    let lower = name.trim().to_ascii_lowercase().replace('_', "-");
    let standard = match lower.as_str() {
        "cp949" | "cp-949" | "ms949" | "uhc" | "euckr" => "euc-kr",
        "cp932" => "shift_jis",
        "cp936" => "gbk",
        "cp950" => "big5",
        "latin-1" => "latin1",
        "utf-8-sig" => "utf-8",
        "utf16" | "utf-16-le" => "utf-16le",
        "utf-16-be" => "utf-16be",
        other => other,
    };
    [standard, name].iter().find_map(|label| Encoding::for_label_no_replacement(label.as_bytes()))
}
