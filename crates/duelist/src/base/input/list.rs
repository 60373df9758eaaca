//! A list parameter from a file.

use std::io::Read;

use super::{Kind, MIB};
use crate::base::error::Error;

const LIST: Kind = Kind { noun: "list", most_bytes: 4 * MIB };

/// Reads a list, and spells it for [`Setup::parameter`](crate::Setup::parameter). `name` is what errors call the file.
///
/// Its entries are parted by white space or commas, and `#` starts a comment. A text that starts with `[` is a list as
/// the language writes it, and may hold records or other lists.
///
/// ```
/// use duelist::{Fight, Options, Setup, read_list};
///
/// let health = read_list("archers.txt", "1 4\n1 1\n".as_bytes())?;
/// let answer = Fight::bundled("fireballs")?.solve(&Setup::default().parameter("health", health), &Options::default())?;
/// assert_eq!(answer.value, Some(4.into()));
/// # Ok::<(), duelist::Error>(())
/// ```
///
/// # Errors
///
/// If it cannot be read, is not text, has more than 4 MiB or has no entry.
pub fn read_list(name: &str, reader: impl Read) -> Result<String, Error> {
    let text = LIST.read(name, reader)?;
    let lines = || text.lines().filter_map(|line| line.split('#').next());
    let mut entries = lines()
        .flat_map(|line| line.split(|it: char| it.is_whitespace() || it == ','))
        .filter(|it| !it.is_empty())
        .peekable();
    match entries.peek() {
        None => Err(Error::new(format!("{name} has no entries")).with_help("write `[]` for an empty list")),
        Some(first) if first.starts_with('[') => Ok(lines().collect::<Vec<_>>().join(" ").trim().into()),
        Some(_) => Ok(format!("[{}]", entries.collect::<Vec<_>>().join(","))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_layout_gives_the_same_list() {
        let read = |text: &str| read_list("file", text.as_bytes()).map_err(|error| error.to_string());
        for text in [
            "3 -2 1e9",
            "3\r\n-2\r\n1e9\r\n",
            "\u{feff}3, -2,\t1e9,",
            "# sizes\n3 # first\n-2 1e9",
            "\n[3,-2,1e9] # all",
        ] {
            assert_eq!(read(text).as_deref(), Ok("[3,-2,1e9]"), "{text:?}");
        }
        assert!(read(" # none\n").unwrap_err().contains("has no entries"));
        assert!(read_list("file", std::io::repeat(b'1')).unwrap_err().to_string().contains("at most 4 MiB"));
    }
}
