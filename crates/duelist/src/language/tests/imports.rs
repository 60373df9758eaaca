//! What a fight may import, and from where.

use std::fs;

use crate::{Error, Fight, Imports, Setup};

fn with(text: &str, files: &[(&str, &str)]) -> Result<Fight, Error> {
    let imports = files.iter().fold(Imports::default(), |imports, (path, text)| imports.text(path, text));
    Fight::parse_with("main.fight", &format!("{text}\naction a {{ }}\nminimize turns"), &imports)
}

fn names(fight: &Fight) -> String {
    fight.parameters(&Setup::default()).unwrap().into_iter().map(|it| it.name).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_file_is_read_once_from_beside_the_one_that_imports_it() {
    let files = [
        ("lib/a.fight", "import \"../b.fight\"\nimport \"c.fight\"\nparam a = b + c\ndef twice(own) = 2 * own"),
        ("lib/c.fight", "param c = 1"),
        ("b.fight", "import \"d20\"\nparam b = 2"),
    ];
    let fight =
        with("param own = 1; import \"./lib/a.fight\"; import \"b.fight\"; param z = twice(own)", &files).unwrap();
    assert_eq!(names(&fight), "own lowest_critical b c a z");
    assert_eq!(fight.imports().map(|it| it.0).collect::<Vec<_>>(), ["lib/a.fight", "b.fight", "lib/c.fight"]);
    assert_eq!(fight.parsed.warnings.len(), 1, "only `z` is unused and the fight's own");
}

#[test]
fn a_wrong_import_names_both_places() {
    let large = "#".repeat(1 << 20) + "\n";
    let files = [
        ("a.fight", "import \"b.fight\""),
        ("b.fight", "\nimport \"a.fight\""),
        ("gap.fight", "import \"gone.fight\""),
        ("goal.fight", "minimize turns"),
        ("broken.fight", "var x = "),
        ("twice.fight", "var x = 1"),
        ("large.fight", &large),
    ];
    let paths =
        ["a.fight", "gap.fight", "goal.fight", "broken.fight", "twice.fight", "large.fight", "/x.fight", "d20.fight"];
    let told = paths.map(|path| with(&format!("import \"{path}\"\nvar x = 2"), &files).unwrap_err().to_string());
    insta::with_settings!({ snapshot_path => "broken", prepend_module_to_snapshot => false, omit_expression => true }, {
        insta::assert_snapshot!("imports", told.join("\n\n"));
    });
}

#[test]
fn files_are_read_only_where_allowed_and_their_texts_give_the_same_fight() {
    let folder = tempfile::tempdir().unwrap();
    let (inner, name) = (folder.path().join("games"), |path: &str| folder.path().join(path));
    let text = "import \"lib.fight\"\nimport \"../games/lib.fight\"\naction a { }\nminimize p";
    fs::create_dir(&inner).unwrap();
    fs::write(name("games/lib.fight"), "param p = 1").unwrap();
    fs::write(name("games/main.fight"), text).unwrap();
    assert!(Fight::parse(&name("games/main.fight").to_string_lossy(), text).is_err());
    assert_eq!(names(&Fight::parse_with("text", text, &Imports::default().folder(&inner)).unwrap()), "p");
    let opened = Fight::open(name("games/main.fight")).unwrap();
    let carried = opened.imports().fold(Imports::default(), |imports, (path, text)| imports.text(path, text));
    assert_eq!(names(&Fight::parse_with(opened.name(), opened.source(), &carried).unwrap()), "p");

    for (import, words) in
        [("../games/main.fight", "imports itself"), ("..", "not a plain file"), ("lib", "there is a file")]
    {
        fs::write(name("games/main.fight"), format!("import \"{import}\"\nminimize turns")).unwrap();
        let error = Fight::open(name("games/main.fight")).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
}
