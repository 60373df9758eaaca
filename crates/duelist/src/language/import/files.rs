//! Where imported texts come from: the bundled libraries, the caller, or a folder that the caller allows.

use std::collections::BTreeMap;
use std::fs;
use std::io::ErrorKind;
use std::path::PathBuf;

use crate::base::error::{Error, nearest};
use crate::base::input;

/// Each bundled library's name and text.
pub(crate) const LIBRARIES: [(&str, &str); 1] = [("d20", include_str!("../../../libraries/d20.fight"))];

/// What a fight given as text may import. By default that is the bundled libraries alone, and no file is read.
///
/// ```
/// use duelist::{Fight, Imports};
///
/// let rules = "import \"troll.fight\"; action jab { troll -= 3 }; minimize turns";
/// assert!(Fight::parse("duel.fight", rules).is_err());
/// let imports = Imports::default().text("troll.fight", "var troll = 9; win troll <= 0");
/// assert!(Fight::parse_with("duel.fight", rules, &imports).is_ok());
/// ```
#[derive(Clone, Debug, Default)]
pub struct Imports {
    texts: BTreeMap<String, String>,
    folder: Option<PathBuf>,
}

/// Two paths that lead to one file have the same.
#[derive(Clone, PartialEq, Eq)]
pub(super) enum Identity {
    Library(&'static str),
    Text(String),
    File(PathBuf),
}

/// Why there is no text to import.
pub(super) struct Missing {
    pub(super) reason: String,
    pub(super) help: Option<String>,
}

impl Missing {
    pub(super) fn new(reason: impl Into<String>) -> Missing {
        Missing { reason: reason.into(), help: None }
    }
}

impl From<Error> for Missing {
    fn from(error: Error) -> Missing {
        Missing::new(error.diagnostics()[0].message())
    }
}

impl Imports {
    /// Gives the text of a file, by its path from the fight's own folder. It comes before a file of that path.
    pub fn text(mut self, path: &str, text: &str) -> Imports {
        self.texts.insert(normalized(path), text.to_owned());
        self
    }

    /// Lets the fight read files as if it lay in this folder. A path with `..` reaches outside it.
    pub fn folder(mut self, folder: impl Into<PathBuf>) -> Imports {
        self.folder = Some(folder.into());
        self
    }

    pub(super) fn identify(&self, path: &str) -> Identity {
        match (library(path), &self.folder) {
            (Some(text), _) => Identity::Library(text),
            (None, Some(folder)) if !self.texts.contains_key(path) => {
                let file = folder.join(path);
                Identity::File(fs::canonicalize(&file).unwrap_or(file))
            }
            (None, _) => Identity::Text(path.to_owned()),
        }
    }

    pub(super) fn fetch(&self, identity: &Identity, path: &str) -> Result<String, Missing> {
        let libraries = LIBRARIES.iter().map(|&(name, _)| name);
        let library = nearest(path.trim_end_matches(".fight"), libraries);
        let library = library.map(|name| format!("there is a bundled library: `import \"{name}\"`"));
        match identity {
            Identity::Library(text) => Ok((*text).to_owned()),
            Identity::Text(path) => match self.texts.get(path) {
                Some(text) => Ok(input::FIGHT.read(path, text.as_bytes())?),
                None => {
                    let help = "load the fight from its file, give it the text to import, or paste that text here";
                    let help = library.or_else(|| Some(help.into()));
                    Err(Missing { help, ..Missing::new("a fight that is given as text reads no files") })
                }
            },
            // Asking first keeps a pipe or a device from being opened, which may wait for ever.
            Identity::File(file) => match fs::metadata(file)
                .and_then(|it| it.is_file().then(|| fs::File::open(file)).transpose())
            {
                Ok(Some(opened)) => Ok(input::FIGHT.read("it", opened)?),
                Ok(None) => Err(Missing::new("it is not a plain file")),
                Err(error) if error.kind() == ErrorKind::NotFound => {
                    let help = match file.with_extension("fight") {
                        other if other.is_file() => Some(format!("there is a file `{}`", other.display())),
                        _ => library
                            .or_else(|| Some("a path is taken from the folder of the file that has this line".into())),
                    };
                    Err(Missing { help, ..Missing::new(format!("there is no file `{}`", file.display())) })
                }
                Err(error) => Err(Missing::new(error.to_string())),
            },
        }
    }
}

pub(in crate::language) fn library(name: &str) -> Option<&'static str> {
    LIBRARIES.iter().find(|&&(known, _)| known == name).map(|&(_, text)| text)
}

/// The path from the main file's folder, of what the file at `importer` imports.
pub(super) fn resolve(importer: &str, written: &str) -> Result<String, Missing> {
    if library(written).is_some() {
        Ok(written.to_owned())
    } else if written.is_empty() || written.starts_with('/') || written.contains(['\\', ':']) {
        let help = Some("write it from this file's folder, with `/` between folders: `../common/rules.fight`".into());
        Err(Missing { help, ..Missing::new("this is not a relative path") })
    } else {
        let folder = importer.rsplit_once('/').map_or("", |(folder, _)| folder);
        Ok(normalized(&format!("{folder}/{written}")))
    }
}

fn normalized(path: &str) -> String {
    let mut parts = Vec::new();
    for part in path.split('/').filter(|part| !["", "."].contains(part)) {
        match parts.last() {
            Some(&last) if part == ".." && last != ".." => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    let path = parts.join("/");
    // The bare name is the library's.
    if library(&path).is_some() { format!("./{path}") } else { path }
}
