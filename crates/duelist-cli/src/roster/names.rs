//! Which parameter the name of a column means.

use duelist::Parameter;

/// How a name matches; less is closer.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Closeness {
    /// Apart from letter case.
    Spelling,
    /// `Boss Health`, `boss-health` or `Health (boss)`.
    Words,
    /// `Boss Health (HP)`.
    WithUnit,
}

/// A fight's parameters, with the forms of their names that are compared.
pub(super) struct Names<'a>(Vec<Forms<'a>>);

struct Forms<'a> {
    parameter: &'a Parameter,
    lower: String,
    bare: String,
}

impl<'a> Names<'a> {
    pub(super) fn of(parameters: impl IntoIterator<Item = &'a Parameter>) -> Names<'a> {
        let forms = |it: &'a Parameter| Forms { parameter: it, lower: it.name.to_lowercase(), bare: bare(&it.name) };
        Names(parameters.into_iter().map(forms).collect())
    }

    pub(super) fn parameters(&self) -> impl Iterator<Item = &'a Parameter> {
        self.0.iter().map(|forms| forms.parameter)
    }

    /// The parameters that match most closely. If there are several, the name is ambiguous.
    pub(super) fn matching(&self, name: &str) -> Option<(Closeness, Vec<&'a Parameter>)> {
        let those = |closeness, test: &dyn Fn(&Forms) -> bool| {
            let found: Vec<_> = self.0.iter().filter(|forms| test(forms)).map(|forms| forms.parameter).collect();
            (!found.is_empty()).then_some((closeness, found))
        };
        let (lower, whole, (stem, unit)) = (name.to_lowercase(), bare(name), split_unit(name));
        let (stem, unit) = (bare(stem), bare(unit));
        those(Closeness::Spelling, &|it| it.parameter.name == name)
            .or_else(|| those(Closeness::Spelling, &|it| it.lower == lower))
            .or_else(|| those(Closeness::Words, &|it| it.bare == whole))
            .or_else(|| those(Closeness::Words, &|it| it.bare.strip_prefix(&unit) == Some(&stem)))
            .or_else(|| those(Closeness::WithUnit, &|it| it.bare == stem))
            .filter(|(closeness, _)| *closeness == Closeness::Spelling || !stem.is_empty())
    }

    pub(super) fn knows(&self, name: &str) -> bool {
        self.matching(name).is_some()
    }

    /// The parameter that this may be a misspelling of.
    pub(super) fn near_miss(&self, name: &str) -> Option<&'a str> {
        let name = bare(split_unit(name).0).replace(|it: char| !it.is_alphanumeric(), "");
        let distance = |Forms { parameter, bare: meant, .. }: &Forms<'a>| {
            let allowed = match meant.chars().count() {
                0..=1 => 0,
                2..=5 => usize::from(name != "id"),
                _ => 2,
            };
            let is_in_reach = name.chars().count().abs_diff(meant.chars().count()) <= allowed;
            let distance = is_in_reach.then(|| strsim::osa_distance(&name, meant))?;
            (distance <= allowed).then_some((distance, parameter.name.as_str()))
        };
        self.0.iter().filter_map(distance).min().map(|(_, name)| name)
    }
}

/// A name and the unit after it, which may be empty: `attack (per turn)`, `crit %`.
pub(super) fn split_unit(name: &str) -> (&str, &str) {
    name.split_at(name.find(['(', '[', '{', '（', '%']).unwrap_or(name.len()))
}

/// In lower case, without what only parts or marks words.
pub(super) fn bare(name: &str) -> String {
    name.to_lowercase().replace(|it: char| it.is_whitespace() || "_-\u{2010}\u{2011}–—.:*()[]{}（）".contains(it), "")
}
