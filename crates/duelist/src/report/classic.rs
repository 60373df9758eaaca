//! The arguments of the three contest solvers.

use crate::engines::classic::{Classic, Dragon, DragonDefeat};

/// The form of a best plan, and how its counts are found.
pub(super) fn method(classic: Classic) -> [&'static str; 2] {
    match classic {
        Classic::Dragon => [
            "some best plan plays every debuff, then every buff, then every attack, with a cure only when the next \
                 action would be fatal",
            "the buffs and attacks are made fewest on their own, and the only counts of debuffs worth trying are \
                 those that change how many hits the dragon survives",
        ],
        Classic::Mushmom => [
            "some best plan plays every counter, then every buff, then every attack",
            "each count of buffs is tried, with the fewest counters that keep the hero alive",
        ],
        Classic::Silksong => [
            "it is best to heal only when the next hit would be fatal",
            "only a heal that fills the health bar wastes anything, and it starts the fight over with less silk; \
                 Euclid's algorithm finds the first such heal, and division does the rest",
        ],
    }
}

/// Why a fight that cannot be won cannot be won, as a clause.
pub(crate) fn defeat(defeat: &DragonDefeat) -> String {
    let Dragon { health, power, knight_health, knight_power, buff, debuff } = defeat.fight;
    let [first, second] = defeat.hits;
    if first >= health {
        let softened = if debuff == 0 { "" } else { " even after a debuff" };
        return format!(
            "the dragon's first attack deals {power} of the knight's {knight_health} health, \
             and the knight's first hit deals {first}{softened}, which kills a dragon with {health} health"
        );
    }
    let two_hits = match debuff {
        0 => format!("two hits deal {first} + {second} = {}", first + second),
        _ => format!("even with a debuff before each, two hits deal {first} + {second} = {}", first + second),
    };
    if defeat.kills_in_two {
        return format!(
            "the knight's hit of {knight_power} kills a dragon with {health} health, so the dragon must debuff first; \
             it then cannot win before the second hit, and {two_hits}; \
             a cure does not help, because the knight answers it too"
        );
    }
    format!(
        "the dragon deals at most {} of the knight's {knight_health} health in two turns, \
         and its {health} health does not last two hits in a row: {two_hits}; \
         a cure does not help, because the knight answers it too",
        power + power.max(buff)
    )
}
