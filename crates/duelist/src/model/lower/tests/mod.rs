//! The lowerer is tested by playing what it compiles.

mod data;
mod expressions;
mod limits;
mod messages;
mod semantics;

use std::collections::VecDeque;

use super::{bound_of, rules_of};
use crate::base::integer::Int;
use crate::model::code::{Draw, Mistake};
use crate::model::game::{Drawing, Game};
use crate::model::setup::Setup;

/// Draws come from a script, and their operands are noted.
struct Scripted {
    draws: VecDeque<i64>,
    operands: Vec<Vec<Int>>,
}

impl Drawing for Scripted {
    fn draw(&mut self, _: &Draw, operands: &[Int]) -> Result<Int, Mistake> {
        self.operands.push(operands.to_vec());
        Ok(Int::Small(self.draws.pop_front().expect("more draws than scripted")))
    }
}

/// Plays the actions (`?` is the strategy's choice), and tells the state and how the play stopped.
fn play_with(text: &str, setup: &Setup, plan: &str, draws: &[i64]) -> String {
    let text = if text.contains("imize") { text.to_owned() } else { format!("{text}\nminimize turns") };
    let rules = rules_of(&text, setup).unwrap_or_else(|error| panic!("{error}"));
    let mut game = Game::new(&rules, Scripted { draws: draws.iter().copied().collect(), operands: Vec::new() });
    let (mut result, mut notes) = (game.start(), Vec::new());
    for name in plan.split_whitespace() {
        assert_eq!(result, Ok(None), "before {name}");
        let named = rules.actions.iter().position(|action| action.name == name);
        let chosen = match named {
            Some(action) => game.is_usable(action).map(|is_usable| is_usable.then_some(action)),
            None => game.choice(),
        };
        result = match chosen {
            Ok(Some(action)) => game.play(action),
            Ok(None) => {
                notes.push(format!("no {name}"));
                Ok(None)
            }
            Err(fault) => Err(fault),
        };
    }
    assert!(game.arithmetic.draws.is_empty(), "fewer draws than scripted");
    notes.extend(game.arithmetic.operands.iter().map(|operands| format!("{operands:?}")));
    notes.extend(result.map_or_else(|fault| Some(format!("{:?}", fault.mistake)), |it| it.map(|it| format!("{it:?}"))));
    let state = game.state().into_iter().skip(1).take(20).map(|cell| cell.to_string());
    state.chain(notes).collect::<Vec<_>>().join(" ")
}

fn play(text: &str, plan: &str) -> String {
    play_with(text, &Setup::default(), plan, &[])
}

#[test]
fn bundled_fights_bind_without_warnings_and_describe_their_parameters() {
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/fights")).unwrap();
    let texts: Vec<_> = files.map(|file| std::fs::read_to_string(file.unwrap().path()).unwrap()).collect();
    assert_eq!(texts.len(), crate::Fight::bundled_names().count(), "every fight in the folder is bundled");
    for text in texts {
        let fight = crate::Fight::parse("test.fight", &text).unwrap_or_else(|error| panic!("{error}"));
        let bound = fight.bind(&Setup::default()).unwrap_or_else(|error| panic!("{error}"));
        assert_eq!(bound.warnings, [], "{text}");
        assert!(text.starts_with("# ") && bound.parameters.iter().all(|it| !it.description.is_empty()), "{text}");
        assert_eq!(fight.parameters(&Setup::default()).unwrap(), bound.parameters);
    }
}
