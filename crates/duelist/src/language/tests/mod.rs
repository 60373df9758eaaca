mod grammar;
mod imports;
mod robustness;
mod symbols;

use std::fs;
use std::path::Path;

use super::{Imports, Parsed, parse};
use crate::base::error::Error;
use crate::base::source::SourceMap;

fn parsed(text: &str) -> Result<Parsed, Error> {
    parse(&mut SourceMap::new("test.fight", text), &Imports::default())
}

/// The names and texts of the fights in one of the crate's folders.
fn fights_in(folder: &str) -> Vec<(String, String)> {
    let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).unwrap();
    let paths =
        entries.map(|entry| entry.unwrap().path()).filter(|path| path.extension().is_some_and(|it| it == "fight"));
    let mut fights: Vec<_> = paths
        .map(|path| (path.file_stem().unwrap().to_str().unwrap().to_owned(), fs::read_to_string(path).unwrap()))
        .collect();
    fights.sort();
    assert!(!fights.is_empty());
    fights
}

const BROKEN: &str = "src/language/tests/broken";

#[test]
fn bundled_fights_parse_without_warnings() {
    for (name, text) in fights_in("fights") {
        let warnings = parsed(&text).unwrap_or_else(|error| panic!("{name}: {error}")).warnings;
        assert!(warnings.is_empty(), "{name}: {}", warnings[0]);
    }
}

#[test]
fn broken_fights_get_these_messages() {
    for (name, text) in fights_in(BROKEN) {
        let messages = match parse(&mut SourceMap::new(&format!("{name}.fight"), &text), &Imports::default()) {
            Ok(parsed) => parsed.warnings.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n\n"),
            Err(error) => error.to_string(),
        };
        insta::with_settings!({ snapshot_path => "broken", prepend_module_to_snapshot => false, omit_expression => true }, {
            insta::assert_snapshot!(name, messages);
        });
    }
}

#[test]
fn a_diagnostic_gives_its_place_as_data() {
    let error = parsed("var 체력 = 1\r\nminimize 체력 + oops").unwrap_err();
    let [only] = error.diagnostics() else { panic!("{error}") };
    assert_eq!((only.file(), only.line(), only.column()), (Some("test.fight"), Some(2), Some(15)));
    assert_eq!((only.range(), only.is_warning()), (Some(34..38), false));
    assert!(error.colored().contains('\x1b'));
}

#[test]
fn messages_are_short_and_harmless() {
    let text = format!("minimize {}oops # \x1b[2J\u{202e}{}", "1 + ".repeat(10_000), "x".repeat(10_000));
    let message = parsed(&text).unwrap_err().to_string();
    assert!(message.len() < 400 && message.contains("test.fight:1:40010\n"), "{message}");
    assert!(!message.contains(['\x1b', '\u{202e}']), "{message}");

    let error = parsed(&"win oops\n".repeat(1000)).unwrap_err();
    assert_eq!(error.diagnostics().len(), 20);
    assert!(error.to_string().ends_with("There are more errors than these first 20."));
}
