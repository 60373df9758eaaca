//! Parses a fight's files, and puts each one's declarations in the place of its first `import`.

mod files;

use std::path::PathBuf;

use rustc_hash::FxHashMap;

use super::parse::{Damage, Parser};
use super::report::{Findings, Report};
use super::syntax::{Declaration, File};
use crate::base::error::shortened;
use crate::base::source::{FileId, SourceMap, Span};
pub use files::Imports;
pub(super) use files::library;
use files::{Identity, Missing};

const MOST_FILES: usize = 100;
const MOST_BYTES: usize = 4 << 20;

/// A fight's files as one.
#[derive(Default)]
pub(super) struct Joined {
    pub(super) file: File,
    pub(super) findings: Findings,
    pub(super) damage: Damage,
    /// Each path that was imported, from the main file's folder, and its text.
    pub(super) imported: Vec<(String, FileId)>,
}

struct Importer<'a> {
    sources: &'a mut SourceMap,
    imports: &'a Imports,
    joined: Joined,
    /// What each path has led to.
    known: FxHashMap<String, Identity>,
    /// The files being read, outermost first, and the `import` that each has come to.
    open: Vec<(Identity, Option<Span>)>,
    bytes: usize,
}

/// Adds the files that the main text imports to `sources`.
pub(super) fn join(sources: &mut SourceMap, imports: &Imports) -> Joined {
    let main = &sources[FileId::MAIN];
    let path = PathBuf::from(&*main.name).file_name().unwrap_or_default().to_string_lossy().into_owned();
    let (identity, bytes) = (imports.identify(&path), main.text.len());
    // A text that has a library's name, as `d20` may, can still import that library.
    let identity = if let Identity::Library(_) = identity { Identity::Text(String::new()) } else { identity };
    let mut importer =
        Importer { sources, imports, joined: Joined::default(), known: FxHashMap::default(), open: Vec::new(), bytes };
    importer.read(FileId::MAIN, &path, identity);
    importer.joined
}

impl Importer<'_> {
    fn read(&mut self, file: FileId, path: &str, identity: Identity) {
        let mut parser = Parser::new(Report::new(self.sources, file));
        let declarations = parser.declarations();
        let (report, damage) = parser.finish();
        let imported_at = self.open.last().and_then(|(_, span)| *span);
        self.joined.findings.include(report.findings, imported_at);
        self.joined.damage.include(damage);
        let depth = self.open.len();
        self.open.push((identity, None));
        for (declaration, _) in declarations {
            match (declaration, imported_at) {
                (Declaration::Import { path: written, span }, _) => {
                    self.open[depth].1 = Some(span);
                    if self.import(path, &written, span).is_none() {
                        (self.joined.damage.is_any, self.joined.damage.lacks_import) = (true, true);
                    }
                }
                (Declaration::Goal(goal), Some(import)) => {
                    self.joined.damage.is_any = true;
                    let finding = self.joined.findings.error(goal.span, "an imported file has no goal");
                    finding.related(import, "imported here").help("move what the fights share to a file of its own");
                }
                (declaration, _) => self.joined.file.declarations.push(declaration),
            }
        }
        self.open.pop();
    }

    /// `None` after an error.
    fn import(&mut self, importer: &str, written: &str, span: Span) -> Option<()> {
        let path = files::resolve(importer, written).map_err(|missing| self.refuse(written, span, missing)).ok()?;
        let identity = self.known.get(&path).cloned().unwrap_or_else(|| self.imports.identify(&path));
        if let Some(&(_, first)) = self.open.iter().find(|(open, _)| *open == identity) {
            let message = format!("`{}` imports itself, by way of this line", shortened(written));
            let finding = self.joined.findings.error(span, message);
            first.filter(|&first| first != span).map(|first| finding.related(first, "the circle begins here"));
            finding.help("move what both need to a third file");
            return None;
        } else if self.known.contains_key(&path) {
            return Some(());
        }
        // A second path to one file is kept with no text, so that the texts alone give the same fight again.
        let is_read = self.known.values().any(|known| *known == identity);
        let text = if is_read { Ok(String::new()) } else { self.imports.fetch(&identity, &path) };
        let text =
            text.and_then(|text| self.admit(text)).map_err(|missing| self.refuse(written, span, missing)).ok()?;
        let is_library = matches!(identity, Identity::Library(_));
        let beside_main = PathBuf::from(&*self.sources[FileId::MAIN].name).with_file_name(&path);
        let file =
            self.sources.add(&if is_library { path.as_str().into() } else { beside_main.to_string_lossy() }, &text);
        self.joined.imported.extend((!is_library).then(|| (path.clone(), file)));
        self.known.insert(path.clone(), identity.clone());
        self.read(file, &path, identity);
        Some(())
    }

    fn admit(&mut self, text: String) -> Result<String, Missing> {
        self.bytes += text.len();
        if self.bytes > MOST_BYTES {
            Err(Missing::new("it is too large: a fight and its imports have at most 4 MiB in all"))
        } else if self.known.len() >= MOST_FILES {
            Err(Missing::new(format!("a fight imports at most {MOST_FILES} files")))
        } else {
            Ok(text)
        }
    }

    fn refuse(&mut self, written: &str, span: Span, Missing { reason, help }: Missing) {
        let finding = self.joined.findings.error(span, format!("cannot import `{}`: {reason}", shortened(written)));
        let outer = self.open.iter().rev().nth(1).and_then(|(_, span)| *span);
        outer.map(|outer| finding.related(outer, "imported here"));
        help.map(|help| finding.help(help));
    }
}
