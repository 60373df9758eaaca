//! The fights that come with the library.

macro_rules! bundle {
    ($($name:literal),* $(,)?) => { &[$(($name, include_str!(concat!("../../fights/", $name, ".fight")))),*] };
}

/// Each fight's name and text.
pub(crate) const BUNDLED: &[(&str, &str)] = bundle![
    "ambush",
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
    "pig",
    "pokemon",
    "potions",
    "risk",
    "rotation",
    "silksong",
    "smite",
    "spellbook",
    "vampires",
    "versus",
    "warrior",
    "wizard"
];
