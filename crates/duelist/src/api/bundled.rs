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
    "deck",
    "dragon",
    "dragonlord",
    "fireballs",
    "hydra",
    "katana",
    "knight",
    "knockout",
    "lasthit",
    "modcrab",
    "mushmom",
    "party",
    "pokemon",
    "potions",
    "risk",
    "rotation",
    "silksong",
    "smite",
    "spellbook",
    "vampires",
    "warrior",
    "wizard"
];
