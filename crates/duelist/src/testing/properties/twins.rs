//! Records, enums, timers, tables and pools cost nothing, and change no answer.

use crate::model::Rules;
use crate::testing::fights::structured::{alike_twins, same_twins};
use crate::testing::trial::{for_fights_from, require};
use crate::{Fight, Options, Setup, Status};

/// All that an engine sees of the rules, apart from places in the text.
fn code(rules: &Rules) -> String {
    let Rules { slot_count, actions, start, before, after, losses, wins, goal, .. } = rules;
    let variables: Vec<_> = rules.variables.iter().map(|it| (it.kind, it.start)).collect();
    let text = format!("{:?}", (variables, slot_count, actions, start, before, after, losses, wins, goal));
    let mut pieces = text.split("Span {");
    pieces.next().into_iter().chain(pieces.filter_map(|piece| Some(piece.split_once('}')?.1))).collect()
}

#[test]
fn a_fight_of_any_size_compiles_to_the_code_of_its_flat_twin() {
    let new = |seed| same_twins(seed)[0].clone();
    for_fights_from(new, 300, |sample, rules, _| {
        let flat = same_twins(sample.seed)[1].rules().map_err(|error| format!("refused: {error}"))?;
        require!(code(rules) == code(&flat), "refused, as the code differs:\n{}\n{}", code(rules), code(&flat));
        Ok(())
    });
}

#[test]
fn a_fight_has_the_value_of_its_flat_twin() {
    let options = Options::default().exact(true).threads(1);
    let new = |seed| alike_twins(seed)[0].clone();
    let tally = for_fights_from(new, 80, |sample, _, tally| {
        let solve = |text: &str| {
            let answer = Fight::parse("twin", text).and_then(|fight| fight.solve(&Setup::default(), &options));
            answer.map(|answer| (answer.status, answer.value)).map_err(|error| format!("refused: {error}"))
        };
        let twin = &alike_twins(sample.seed)[1].text;
        let (own, flat) = (solve(&sample.text)?, solve(twin)?);
        require!(own == flat, "refused: {own:?}, but {flat:?} for\n{twin}");
        tally.note("won", own.0 == Status::Solved && own.1.is_some_and(|value| value.to_f64() > 0.0));
        Ok(())
    });
    tally.assert_percent("won", 50);
}
