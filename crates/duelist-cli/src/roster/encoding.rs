//! Turns the bytes of a text file into text.

use encoding_rs::{EUC_KR, Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// The text, with every line ended by `\n`. A byte-order mark outranks the label.
pub(super) fn decode(bytes: &[u8], label: Option<&str>, warnings: &mut Vec<String>) -> Result<String, String> {
    let named = label.map(by_label).transpose()?;
    let (encoding, bytes) = match (Encoding::for_bom(bytes), named) {
        (Some((encoding, mark)), _) => (encoding, &bytes[mark..]),
        (None, Some(encoding)) => (encoding, bytes),
        (None, None) => (detect(bytes, warnings)?, bytes),
    };
    let (text, is_damaged) = encoding.decode_without_bom_handling(bytes);
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    if text.contains('\0') {
        return Err("this is neither text nor an xlsx workbook; save it as CSV UTF-8 or xlsx".into());
    }
    if is_damaged {
        let line = text.split('\u{fffd}').next().unwrap_or_default().matches('\n').count() + 1;
        let name = label.filter(|_| named == Some(encoding)).unwrap_or(encoding.name());
        return Err(format!("line {line} is not valid {name}; give the right --encoding, or save it as CSV UTF-8"));
    }
    // DOS programs end a file with Ctrl-Z.
    Ok(format!("{}\n", text.trim_end_matches('\u{1a}')))
}

fn by_label(label: &str) -> Result<&'static Encoding, String> {
    let lower = label.trim().to_ascii_lowercase().replace('_', "-");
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
    let find = |label: &str| Encoding::for_label_no_replacement(label.as_bytes());
    let unknown = || format!("unknown encoding `{label}`; try utf-8, utf-16, windows-1252, cp949 or shift_jis");
    find(standard).or_else(|| find(label)).ok_or_else(unknown)
}

fn detect(bytes: &[u8], warnings: &mut Vec<String>) -> Result<&'static Encoding, String> {
    // In UTF-16 every digit and delimiter has a zero byte, always on the same side.
    let zeros = |side: usize| bytes.iter().skip(side).step_by(2).filter(|byte| **byte == 0).count();
    let (even, odd) = (zeros(0), zeros(1));
    if even.max(odd) * 8 > bytes.len() {
        return Ok(if odd > even { UTF_16LE } else { UTF_16BE });
    }
    if bytes.contains(&0) || str::from_utf8(bytes).is_ok() {
        return Ok(UTF_8);
    }
    let is_hangul = |pair: &[u8]| matches!(pair, [0xb0..=0xc8, 0xa1..=0xfe]);
    if bytes.windows(2).any(is_hangul) && !EUC_KR.decode_without_bom_handling(bytes).1 {
        return Err(
            "this is not UTF-8, and looks like Korean; add --encoding cp949, or the name of its encoding".into()
        );
    }
    // Western words seldom have four accented letters in a row.
    if bytes.windows(4).any(|run| run.iter().all(|byte| !byte.is_ascii() && *byte != 0xa0)) {
        return Err("this is not UTF-8; name its encoding, as in --encoding cp949, shift_jis or windows-1251".into());
    }
    warnings.push("this is not UTF-8, so it was read as Windows-1252; if names look wrong, add --encoding".into());
    Ok(WINDOWS_1252)
}
