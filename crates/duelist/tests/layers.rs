//! Imports run one way: each folder of the crate uses only those before it.

use std::fs;
use std::path::{Path, PathBuf};

const LAYERS: [&str; 12] = [
    "base",
    "language",
    "model",
    "fast_forward",
    "analysis",
    "states",
    "plan",
    "engines",
    "portfolio",
    "report",
    "api",
    "study",
];

/// The source files under a path, without the tests.
fn sources(path: &Path) -> Vec<PathBuf> {
    if path.file_stem().is_some_and(|stem| stem == "tests") {
        Vec::new()
    } else if path.is_dir() {
        fs::read_dir(path).unwrap().flat_map(|entry| sources(&entry.unwrap().path())).collect()
    } else {
        vec![path.to_owned()]
    }
}

/// The first name of each path from the crate's root, in the code before the file's own tests.
fn imports(text: &str) -> Vec<&str> {
    let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let lines = code.lines().filter(|line| !line.trim_start().starts_with("//"));
    let paths = lines.flat_map(|line| line.split("crate::").skip(1));
    paths.map(|path| path.split(|letter: char| !letter.is_alphanumeric() && letter != '_').next().unwrap()).collect()
}

#[test]
fn no_folder_imports_from_a_later_one() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut upward = Vec::new();
    for (rank, layer) in LAYERS.iter().enumerate() {
        for file in sources(&root.join(layer)) {
            let text = fs::read_to_string(&file).unwrap();
            let later = imports(&text).into_iter().filter(|name| !LAYERS[..=rank].contains(name));
            upward.extend(later.map(|name| format!("{} uses crate::{name}", file.display())));
        }
    }
    assert!(upward.is_empty(), "{upward:#?}");
}

#[test]
fn every_folder_has_its_place() {
    let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("src")).unwrap();
    let mut others: Vec<String> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    others.retain(|name| !LAYERS.contains(&name.as_str()));
    others.sort();
    assert_eq!(others, ["lib.rs", "testing"]);
}
