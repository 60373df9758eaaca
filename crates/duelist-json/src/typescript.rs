//! Keeps the page's types in step with the structs.

use std::any::TypeId;
use std::collections::{BTreeMap, HashSet};
use std::path::Path;
use std::{env, fs};

use ts_rs::{Config, TS, TypeVisitor};

use crate::{Request, page};

/// The declarations of some types and of all that they mention, by name.
#[derive(Default)]
struct Declarations(BTreeMap<String, String>, HashSet<TypeId>);

impl TypeVisitor for Declarations {
    fn visit<T: TS + ?Sized + 'static>(&mut self) {
        if T::output_path().is_some() && self.1.insert(TypeId::of::<T>()) {
            let config = Config::new().with_large_int("number");
            self.0.insert(T::ident(&config), format!("\nexport {}\n", T::decl(&config)));
            T::visit_dependencies(self);
        }
    }
}

#[test]
fn the_page_has_the_current_types() {
    let mut all = Declarations::default();
    <(page::Call, Request, page::Example, page::Outline, page::Solution, page::Advice, page::News)>::visit_generics(
        &mut all,
    );
    all.visit::<crate::outlook::Report>();
    all.visit::<page::Word>();
    let heading = "// Made from crates/duelist-json by `UPDATE_TYPES=1 cargo test -p duelist-json`. Do not edit.\n";
    let made = heading.to_owned() + &all.0.into_values().collect::<String>();
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../web/src");
    if env::var_os("UPDATE_TYPES").is_some() {
        fs::write(folder.join("generated.ts"), &made).unwrap();
    }
    // The packaged crate has no page beside it.
    if folder.is_dir() {
        assert!(fs::read_to_string(folder.join("generated.ts")).unwrap() == made, "stale: {heading}");
    }
}
