//! Rosters as spreadsheets really save them.

mod common;

use common::Folder;
use encoding_rs::{EUC_KR, SHIFT_JIS, WINDOWS_1251, WINDOWS_1252};
use rust_xlsxwriter::{Format, Workbook};

const RULES: &str = "
    param Health = 100
    param rate = 0.5
    param enraged = false
    var foe = Health
    action hit { foe -= floor(100 * rate) - (if enraged then 5 else 0) }
    win foe <= 0
    minimize turns
";

const CLEAN: &str = "name,Health,rate,enraged\nDéjà,1200,0.25,true\nimp,,1.5,\nogre,1500000,,false\n";
const ANSWERS: &str = "Déjà,1200,0.25,true,solved,60\nimp,,1.5,,solved,1\nogre,1500000,,false,solved,30000\n";

fn swept(bytes: impl AsRef<[u8]>, flags: &str) -> common::Run {
    Folder::with(RULES).and("roster", bytes).run(&format!("sweep f.fight --from roster --format csv {flags}"))
}

fn rows(bytes: impl AsRef<[u8]>, flags: &str) -> String {
    let run = swept(bytes, flags);
    assert_eq!(run.status, 0, "{}", run.errors);
    run.out.split_once('\n').unwrap().1.to_owned()
}

fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(to_bytes).collect()
}

#[test]
fn every_form_of_text_gives_the_clean_answers() {
    let tabs = CLEAN.replace(',', "\t").replace('\n', "\r\n");
    let german = "name;Health;rate;enraged\nDéjà;1.200;0,25;WAHR\nimp;;1,5;\nogre;1.500.000;;FALSCH\n";
    let forms: [Vec<u8>; 16] = [
        CLEAN.into(),
        CLEAN.trim_end().into(),
        CLEAN.replace('\n', "\r").into(),
        format!("\u{feff}{CLEAN}").into(),
        tabs.clone().into(),
        utf16(&tabs, u16::to_le_bytes),
        utf16(CLEAN, u16::to_be_bytes),
        utf16(CLEAN, u16::to_le_bytes)[2..].into(),
        utf16(CLEAN, u16::to_be_bytes)[2..].into(),
        german.into(),
        format!("sep=;\n{german}").into(),
        WINDOWS_1252.encode(&german.replace('.', "\u{a0}")).0.into(),
        CLEAN.replace("1200", "\"1,200\"").replace("1500000", "\"1,500,000\"").replace("0.25", "25%").into(),
        format!("Bosses of act 2,,,\n,,,\n{}\n,,,\n", CLEAN.replace("\nimp", "\n,,,\n\nimp")).into(),
        CLEAN.replace("Health,rate", " health ,RATE").replace("true", "TRUE").into(),
        CLEAN.replace('\n', ",,\n").into(),
    ];
    for form in forms {
        assert_eq!(rows(&form, ""), ANSWERS, "{}", String::from_utf8_lossy(&form));
    }
    let korean = CLEAN.replace("Déjà", "머쉬맘");
    assert_eq!(rows(EUC_KR.encode(&korean).0, "--encoding cp949"), ANSWERS.replace("Déjà", "머쉬맘"));
}

#[test]
fn an_older_encoding_is_guessed_and_named() {
    let western = ["Déjà", "Señor", "Größe", "Dragão", "Bjørn", "Maître", "Ogre’s “pet”", "Città", "Æsir", "Naïve"];
    let others = [(EUC_KR, "머쉬맘"), (SHIFT_JIS, "りゅうおう"), (WINDOWS_1251, "Дракон")];
    for (encoding, name) in western.map(|name| (WINDOWS_1252, name)).into_iter().chain(others) {
        let run = swept(encoding.encode(&CLEAN.replace("Déjà", name)).0, "");
        assert!(run.out.contains(name) && run.errors.contains("was read as"), "{name}: {}{}", run.out, run.errors);
    }
}

#[test]
fn a_workbook_gives_the_clean_answers() {
    let mut workbook = Workbook::new();
    workbook.add_worksheet().set_name("Notes").unwrap().write(0, 0, "Read me").unwrap();
    let sheet = workbook.add_worksheet().set_name("Bosses").unwrap();
    sheet.merge_range(0, 1, 0, 4, "Bosses of act 2", &Format::new()).unwrap();
    sheet.write_row(2, 1, ["name", "health", "rate", "enraged"]).unwrap();
    for (row, name) in [(3, "Déjà"), (4, "imp"), (6, "ogre")] {
        sheet.write(row, 1, name).unwrap();
    }
    sheet.write_with_format(3, 2, 1200, &Format::new().set_num_format("#,##0")).unwrap();
    sheet.write_with_format(3, 3, 0.25, &Format::new().set_num_format("0%")).unwrap();
    sheet.write(3, 4, true).unwrap().write(4, 3, 1.5).unwrap().write(6, 4, false).unwrap();
    sheet.write_formula(6, 2, "=1500*1000").unwrap().set_formula_result(6, 2, "1500000");
    let bytes = workbook.save_to_buffer().unwrap();
    assert_eq!([rows(&bytes, ""), rows(&bytes, "--sheet Bosses")], [ANSWERS; 2]);
    let run = swept(&bytes[..bytes.len() / 2], "");
    assert!(run.status == 2 && run.errors.contains("roster: "), "{}", run.errors);
}

#[test]
fn a_bad_or_ambiguous_cell_is_named_by_row_and_column() {
    for (text, words) in [
        ("name,Health\nimp,12\n\nogre,lots\n", "row 4, column B (Health): `lots` is not a number"),
        ("name\tHealth\nimp\t1,200\n", "row 2, column B (Health): `1,200` could be 1200 or 1.2"),
        ("name,enraged\nimp,maybe\n", "row 2, column B (enraged)"),
        ("Health,health\n1,2\n", "row 1, column B"),
        ("name,Health\nimp,1,5\n", "row 2, column C"),
        ("name,size\nimp,1\n", "no column is named after a parameter"),
        ("", "it is empty"),
    ] {
        let run = swept(text, "");
        assert!(run.status == 2 && run.out.is_empty() && run.errors.contains(words), "{text}: {}", run.errors);
    }
}

#[test]
fn other_columns_pass_through_as_text() {
    let run = swept("=who,Helth,rate,status\n=1+1,@x,1,-5\n+2,-a,2,-1+2\n", "");
    let expected = "'=who,Helth,rate,status (input),status,value\n'=1+1,'@x,1,-5,solved,1\n'+2,'-a,2,'-1+2,solved,1\n";
    assert_eq!(run.out, expected);
    assert!(run.errors.contains("did you mean `Health`"), "{}", run.errors);
    let folder = Folder::with(RULES).and("input", "name,rate\n\"a\u{1b}[2J\nb\",1\n");
    assert_eq!(folder.json("sweep f.fight --from -")["name"], "a\u{1b}[2J\nb");
    assert!(folder.run("sweep f.fight --from -").out.contains("a [2J b"));
}

#[test]
fn a_roster_combines_with_a_range() {
    assert_eq!(
        rows("name,Health\nimp,100\nogre,300\n", "rate=1,3"),
        "imp,100,1,solved,1\nimp,100,3,solved,1\nogre,300,1,solved,3\nogre,300,3,solved,1\n"
    );
}
