//! What fights and plans agree on: spaces, names and numbers.

/// Non-breaking and zero-width spaces, byte-order marks and marks of direction all count.
pub(crate) fn is_space(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2060}' | '\u{feff}')
}

/// The bytes of the name that the text starts with, or 0.
pub(crate) fn name_length(text: &str) -> usize {
    if !text.starts_with(|first| first == '_' || unicode_ident::is_xid_start(first)) {
        return 0;
    }
    text.find(|character| !unicode_ident::is_xid_continue(character)).unwrap_or(text.len())
}

/// The bytes of the number that the text starts with. Letters are included, so `10k` is one wrong number.
pub(crate) fn number_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    let is_inside = |&(position, character): &(usize, char)| {
        let precedes_digit = bytes.get(position + 1).is_some_and(u8::is_ascii_digit);
        match character {
            '.' => precedes_digit,
            '+' | '-' => precedes_digit && matches!(bytes[..position], [.., b'0'..=b'9', b'e' | b'E']),
            _ => unicode_ident::is_xid_continue(character),
        }
    };
    text.char_indices().find(|next| !is_inside(next)).map_or(text.len(), |(position, _)| position)
}

/// The ASCII character that a dash, a full-width form or a mathematical sign stands for, or else the same one.
pub(crate) fn plain_form(character: char) -> char {
    match character {
        '\u{ff01}'..='\u{ff5e}' => char::from_u32(character as u32 - 0xfee0).unwrap_or(character),
        '\u{2010}'..='\u{2015}' | '−' => '-',
        '×' | '∗' | '⋅' => '*',
        '÷' | '∕' => '/',
        '、' => ',',
        '。' => '.',
        '【' => '[',
        '】' => ']',
        '\u{37e}' => ';',
        _ => character,
    }
}

/// A character for a message, with its code unless it is plain to see.
pub(crate) fn described(character: char) -> String {
    match character {
        _ if character.is_ascii_graphic() => format!("`{character}`"),
        _ if character.is_control() => format!("the character U+{:04X}", character as u32),
        _ => format!("`{character}` (U+{:04X})", character as u32),
    }
}
