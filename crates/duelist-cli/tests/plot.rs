//! `solve --plot`.

#[expect(dead_code, reason = "these tests read pictures, not JSON")]
mod common;

use std::fs;

use common::{Folder, Run};

const RULES: &str = "
var hp = 9
var still = 1
action jab { hp -= 3 }
win hp <= 0 and still == 1
minimize turns
";

/// The run, and the file if it was written.
fn plot(rules: &str, arguments: &str, name: &str) -> (Run, Option<Vec<u8>>) {
    let folder = Folder::with(rules);
    let run = folder.run(&format!("solve {arguments} --plot {name}"));
    (run, fs::read(folder.command("").get_current_dir().unwrap().join(name)).ok())
}

fn texts(rules: &str, arguments: &str) -> Vec<String> {
    let (run, file) = plot(rules, arguments, "p.svg");
    let svg = String::from_utf8(file.unwrap_or_else(|| panic!("{arguments}: {}", run.errors))).unwrap();
    let document = roxmltree::Document::parse(&svg).unwrap();
    document.descendants().filter(|node| node.is_text()).filter_map(|node| node.text()).map(String::from).collect()
}

#[test]
fn a_plan_shows_what_changes() {
    let texts = texts(RULES, "f.fight");
    assert!(["f.fight", "hp", "jab", "turn"].iter().all(|text| texts.contains(&text.to_string())), "{texts:?}");
    assert!(!texts.iter().any(|text| text == "still" || text.starts_with("Sampled")));
    tiny_skia::Pixmap::decode_png(&plot(RULES, "f.fight", "p.PNG").1.unwrap()).unwrap();
}

#[test]
fn a_huge_plan_says_that_it_is_sampled() {
    let texts = texts(&RULES.replace("= 9", "= 3 * 1e18"), "f.fight");
    assert!(texts.iter().any(|text| text.contains("of 1,000,000,000,000,000,000 actions")), "{texts:?}");
    assert!(texts.contains(&"3×10¹⁸".into()));
}

#[test]
fn a_policy_names_its_axes_panels_and_actions() {
    let texts = texts("", "potions H=30 K=40");
    for text in ["hp", "boss_hp", "charges of potion = 2", "strike", "potion"] {
        assert!(texts.contains(&text.into()), "{text}: {texts:?}");
    }
}

#[test]
fn a_policy_over_one_column_is_a_strip() {
    let texts = texts(&RULES.replace("-= 3", "-= roll(1..2)"), "f.fight");
    assert!(texts.contains(&"hp".into()) && texts.contains(&"jab".into()) && !texts.contains(&"still".into()));
}

#[test]
fn nothing_to_draw_is_a_warning() {
    let (run, file) = plot("", "dragon Hd=1 Ak=100 Hk=100 Ad=1", "p.svg");
    assert!(run.status == 0 && file.is_none() && run.errors.contains("p.svg is not written"), "{}", run.errors);
}

#[test]
fn a_bad_path_is_refused_before_solving() {
    for (name, cause) in [("p.jpg", "must end in .svg or .png"), ("nowhere/p.svg", "there is no folder nowhere")] {
        let (run, file) = plot(RULES, "f.fight", name);
        assert!(run.status == 2 && run.out.is_empty() && file.is_none() && run.errors.contains(cause), "{name}");
    }
}
