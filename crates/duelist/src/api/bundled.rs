//! The fights that come with the library.

macro_rules! bundle {
    ($($name:literal),* $(,)?) => { &[$(($name, include_str!(concat!("../../fights/", $name, ".fight")))),*] };
}

/// Each fight's name and text.
pub(crate) const BUNDLED: &[(&str, &str)] = bundle![
    "builders",
    "cards",
    "cooldowns",
    "critical",
    "dragon",
    "fireballs",
    "hydra",
    "katana",
    "knight",
    "knockout",
    "lasthit",
    "modcrab",
    "mushmom",
    "potions",
    "risk",
    "rotation",
    "silksong",
    "smite",
    "spellbook",
    "vampires",
    "wizard"
];
