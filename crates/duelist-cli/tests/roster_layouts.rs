//! Rosters as people really lay them out, and the workbook that a sweep writes.

mod common;

use std::fs;
use std::io::{Cursor, Read, Write};
use std::path::Path;

use calamine::{Data, Reader, Xlsx};
use common::{Folder, Run};
use rust_xlsxwriter::{Format, Workbook, Worksheet};

/// Its value spells out the three parameters.
const RULES: &str = "
    param attack = 1
    param boss_health = 2
    param boss_attack = 3
    var done = false
    action end { done = true }
    win done
    maximize floor(attack * 1e6 + boss_health * 1e3 + boss_attack * 3)
";
const CLEAN: [&str; 2] = ["Ogre 31300030", "King 40500045"];

fn swept(bytes: impl AsRef<[u8]>) -> Run {
    Folder::with(RULES).and("roster", bytes).run("sweep f.fight --from roster --json")
}

/// The name and the value of each row.
fn answers(run: &Run) -> Vec<String> {
    assert_eq!(run.status, 0, "{}", run.errors);
    let answer = |row: serde_json::Value| {
        let name = ["name", "Name", "stat"].iter().find_map(|column| row[column].as_str());
        format!("{} {}", name.unwrap_or("?"), row["value"].as_str().unwrap())
    };
    run.out.lines().map(|line| answer(serde_json::from_str(line).unwrap())).collect()
}

fn file(name: &str) -> Vec<u8> {
    fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/rosters").join(name)).unwrap()
}

/// A workbook with `name,attack` above `Ogre`, and whatever `fill` writes.
fn workbook(fill: impl FnOnce(&mut Worksheet)) -> Vec<u8> {
    let mut workbook = Workbook::new();
    fill(workbook.add_worksheet().write_row(0, 0, ["name", "attack"]).unwrap().write(1, 0, "Ogre").unwrap());
    workbook.save_to_buffer().unwrap()
}

fn with_xml_replaced(bytes: &[u8], old: &str, new: &str) -> Vec<u8> {
    let (mut from, mut to) =
        (zip::ZipArchive::new(Cursor::new(bytes)).unwrap(), zip::ZipWriter::new(Cursor::new(Vec::new())));
    for index in 0..from.len() {
        let (mut part, mut text) = (from.by_index(index).unwrap(), String::new());
        part.read_to_string(&mut text).unwrap();
        to.start_file(part.name().unwrap(), zip::write::SimpleFileOptions::default()).unwrap();
        to.write_all(text.replace(old, new).as_bytes()).unwrap();
    }
    to.finish().unwrap().into_inner()
}

fn assert_refused(bytes: impl AsRef<[u8]>, words: &str) {
    let run = swept(bytes);
    assert!(run.status == 2 && run.out.is_empty() && run.errors.contains(words), "{words}: {}{}", run.out, run.errors);
}

#[test]
fn every_layout_of_a_workbook_gives_the_clean_rows() {
    let layouts = ["spaced_header", "sections", "group_total", "units_row", "two_row_header", "boss_per_column"];
    for name in
        layouts.map(|it| format!("{it}.xlsx")).into_iter().chain(["libreoffice.ods", "binary.xlsb"].map(String::from))
    {
        assert_eq!(answers(&swept(file(&name))), CLEAN, "{name}");
    }
    assert!(swept(file("two_row_header.xlsx")).out.contains(r#""gold":"1","xp":"2""#));
    assert_eq!(answers(&swept(file("error_on_other_sheet.xlsx"))), ["Ogre 31002009"]);
    for name in ["merged.ods", "merged.xls"] {
        let run = swept(file(name));
        assert_eq!(answers(&run), ["Ogre 31300030", "King 31500000"], "{name}");
        assert!(run.errors.contains("row 4, column D") && run.errors.contains("percentage"), "{}", run.errors);
    }
}

#[test]
fn a_workbook_that_is_cut_short_is_refused() {
    for name in ["merged.xls", "merged.ods", "binary.xlsb"] {
        let bytes = file(name);
        (1..7).for_each(|part| assert_refused(&bytes[..bytes.len() * part / 8], "save it again"));
    }
}

#[test]
fn every_layout_of_text_gives_the_clean_rows() {
    let (head, ogre, king) = ("name,attack,boss_health,boss_attack", "Ogre,31,300,10", "King,40,500,15");
    for text in [
        format!("Name,ATTACK (per turn),Boss-Health [HP],bossAttack\n{ogre}\n{king}"),
        format!("name,Attack:,Health (boss),\"Boss\nAttack\"\n{ogre}\n{king}"),
        format!("{head},attack (old)\n{ogre},1\n{king},2"),
        format!(",,Boss,\nname,attack,health,attack\n{ogre}\n{king}"),
        format!("name,attack,Boss,\n,,Health,Attack\n{ogre}\n{king}"),
        format!("Boss,,,\n{head}\n{ogre}\n{king}"),
        format!("{head},Rewards,\n,,,,gold,xp\n{ogre},1,2\n{king},3,4"),
        format!("{head}\n,dmg,HP,dmg\n{ogre}\n{king}"),
        format!("{head}\nstring,int,int,int\n(unit),(dmg),[HP],per turn\n{ogre}\n{king}"),
        format!("{head}\nForest,,,\n{ogre}\nCastle,,,\n{king}\nSource: the wiki,,,"),
        format!("{head}\n{ogre}\n--- late game ---\n{king}"),
        format!(
            "{head}\n{ogre}\nAct 1 Total,31,300,10\n{king}\nTotal of act 2,40,500,15\nOverall average,35.5,400,12.5"
        ),
        format!("{head}\n{ogre}\n{king}\n,71,800,25"),
        "Bosses,,\nstat,Ogre,King\nKnight,,\nattack,31,40\nBoss Health,300,500\nboss_attack,10,15".into(),
    ] {
        assert_eq!(answers(&swept(&text)), CLEAN, "{text}");
    }
}

#[test]
fn a_fight_that_only_resembles_a_heading_or_a_total_is_solved() {
    for (text, count) in [
        ("name,rank,attack\nimp,easy,10\nogre,average,20\nTotal Eclipse,hard,70\n", 3),
        ("name,attack\na,1\nb,2\nc,3\n", 3),
        ("name,attack\nimp,\nogre,3\n", 2),
        ("name,attack\nlevel 1,\nlevel 2,3\n", 2),
        ("name,attack,boss_health\nbaseline,,\nogre,3,4\nplain,,\n", 3),
        ("changed,attack\nattack,31\nboss_health,40\n", 2),
    ] {
        assert_eq!(answers(&swept(text)).len(), count, "{text}");
    }
    assert_eq!(answers(&swept("Boss,,\nname,attack,note\nOgre,31,x\n")), ["Ogre 31002009"]);
}

#[test]
fn a_row_of_enum_values_is_a_fight() {
    let rules = format!(
        "enum Rank {{ easy, average }}\nenum Place {{ zone, cave }}\nparam rank = easy\nparam place = cave\n{RULES}"
    );
    let rules =
        rules.replace("maximize floor(", "maximize floor((if rank == average and place == zone then 1 else 0) + ");
    let folder = Folder::with(&rules).and("input", "rank,place\naverage,zone\n,zone\neasy,cave\n");
    assert_eq!(answers(&folder.run("sweep f.fight --from - --json")), ["? 1002010", "? 1002009", "? 1002009"]);
}

#[test]
fn a_doubtful_layout_names_its_cause_and_its_place() {
    assert_refused("name,attack (min),attack (max)\nOgre,1,2\n", "sets `attack`, and so does column B");
    assert_refused("name,attack,boss_health\nOgre,lots,many\n", "row 2, column B (attack): `lots`");
    assert_refused("stat,Ogre,King\nattack,31,lots\nboss_health,1,2\n", "row 2, column C (attack): `lots`");
    assert_refused("stat,Ogre,King\nattack,31,40\nboss_health,1,200,500\n", "row 3, column D");
    for text in ["name,boss_health (k)\nOgre,3\n", "name,boss_health\n,thousands\nOgre,3\n", "name,attack %\nOgre,25\n"]
    {
        assert!(swept(text).errors.contains("which is not applied"), "{text}");
    }
}

#[test]
fn a_stored_number_is_what_the_sheet_shows() {
    let shown = |number: f64, code: &str| {
        swept(workbook(|sheet| {
            sheet.write(0, 2, "boss_attack").unwrap();
            sheet.write_with_format(1, 2, number, &Format::new().set_num_format(code)).unwrap();
        }))
    };
    assert_eq!(answers(&shown(1.0 / 3.0, "# ?/?")), ["Ogre 1002001"]);
    assert!(shown(0.25, "0.0%").errors.contains("hundredths"));
    assert_eq!([shown(25.0, "0\"%\"").errors, shown(0.25, "0.00").errors], ["", ""]);
    assert_refused(workbook(|sheet| _ = sheet.write(1, 1, 1234567890123450.0)), "past 15 digits");
}

#[test]
fn a_formula_without_a_result_sets_nothing() {
    assert_refused(file("uncalculated.xlsx"), "row 3, column D (boss_attack): `=D2+5` has no calculated result");
    let zero = workbook(|sheet| _ = sheet.write_formula(1, 1, "=1-1"));
    assert_refused(&zero, "no calculated result");
    assert_eq!(answers(&swept(with_xml_replaced(&zero, "fullCalcOnLoad=\"1\"", ""))), ["Ogre 2009"]);
    let spilt = |column| {
        let bytes =
            workbook(|sheet| _ = sheet.write_formula(1, column, "=X").unwrap().set_formula_result(1, column, "#REF!"));
        with_xml_replaced(&bytes, "#REF!", "#SPILL!")
    };
    assert_refused(spilt(1), "row 2, column B (attack): `#SPILL!` is a formula's error");
    assert!(swept(spilt(2)).out.contains("#SPILL!"));
}

#[test]
fn a_name_keeps_its_quotes() {
    for (text, name) in [
        ("name\tattack\n\"Big\" Ogre\t1\n", "\"Big\" Ogre"),
        ("name\tattack\n\"Ogre\"\t1\n", "\"Ogre\""),
        ("name\tattack\n\"Ogre\t1\n", "\"Ogre"),
        ("name\tattack\n\"\"\"Big\"\" Ogre\"\t1\n", "\"Big\" Ogre"),
        ("name\tattack\n\"Ogre, big\"\t1\n", "Ogre, big"),
        ("\"name\"\t\"attack\"\n\"Ogre\"\t1\n", "Ogre"),
        ("name,attack\n\"Big\" Ogre,1\n", "\"Big\" Ogre"),
        ("name,attack\n\"Ogre\" ,1\n", "Ogre"),
    ] {
        assert_eq!(answers(&swept(text)), [format!("{name} 1002009")], "{text}");
    }
    assert_refused("name,attack\n\"Ogre,1\nKing,2\n", "row 2, column A: a quote opens");
}

#[test]
fn a_written_workbook_keeps_every_value() {
    let rules = "param n = 1\nvar done = false\naction end { done = true }\nwin done\nmaximize n";
    let roster = "name,n\n머쉬맘,7/12\n=1+1,123456789012345678\n007,-250\n\"a;b\",1\n";
    let folder = Folder::with(rules).and("roster.csv", roster);
    assert_eq!(folder.run("sweep f.fight --from roster.csv --out a.xlsx").status, 0);
    let mut piped = folder.command("sweep f.fight --from roster.csv --format xlsx");
    let text = |text: &str| Data::String(text.into());
    for bytes in [piped.output().unwrap().stdout, fs::read(piped.get_current_dir().unwrap().join("a.xlsx")).unwrap()] {
        let range = Xlsx::new(Cursor::new(&bytes)).unwrap().worksheet_range_at(0).unwrap().unwrap();
        let column = |at: usize| range.rows().map(|row| row[at].clone()).collect::<Vec<_>>();
        assert_eq!(column(0), ["name", "머쉬맘", "=1+1", "007", "a;b"].map(text));
        assert_eq!(
            column(3),
            [text("value"), text("7/12"), text("123456789012345678"), Data::Float(-250.0), Data::Float(1.0)]
        );
    }
    assert!(folder.run("sweep f.fight --from roster.csv --format csv").out.ends_with("\n\"a;b\",1,solved,1\n"));
    assert_eq!(folder.json("sweep f.fight n=3..3")["value"], "3");
    for (line, words) in [
        ("--from roster.csv --out ./roster.csv", "it is the roster"),
        ("n=1..2e6 --out b.xlsx", "at most 1,048,575"),
        ("n=1..2 --out nowhere/b.xlsx", "cannot write nowhere/b.xlsx"),
    ] {
        let run = folder.run(&format!("sweep f.fight {line}"));
        assert!(run.status == 2 && run.errors.contains(words), "{line}: {}", run.errors);
    }
}
