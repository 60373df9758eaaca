//! Directions, `find` and breakpoints against a full scan, on random fights with one number made a parameter.

use super::super::family;
use super::super::worth::Standing;
use super::{any_fight, options, quick};
use crate::analysis::trend::Trend;
use crate::testing::fights::{Dice, Sample};
use crate::testing::trial::{Check, Tally, for_fights_from, require};
use crate::{End, Fight, Grid, Number, Question, Range, Setup, Status, Worth};

const COUNT: i64 = 14;

fn with_parameter(seed: u64) -> Sample {
    let (mut sample, dice) = (any_fight(seed), Dice::new(seed));
    let text = &sample.text;
    let stands_alone = |&(start, digits): &(usize, &str)| {
        let is_apart = |letter: Option<char>| letter.is_none_or(|it| !it.is_alphanumeric() && !"_.[]".contains(it));
        let (before, after) = (&text[..start], &text[start + digits.len()..]);
        is_apart(before.chars().next_back()) && is_apart(after.chars().next()) && !before.ends_with("e-")
    };
    let runs = text.split(|letter: char| !letter.is_ascii_digit()).filter(|run| (1..=3).contains(&run.len()));
    let places: Vec<_> =
        runs.map(|run| (run.as_ptr() as usize - text.as_ptr() as usize, run)).filter(stands_alone).collect();
    let (start, digits) = if places.is_empty() { (0, "") } else { dice.pick(&places) };
    let mut varied = text.clone();
    varied.replace_range(start..start + digits.len(), if digits.is_empty() { "" } else { "knob" });
    sample.text = format!("param knob = {}\n{varied}", digits.parse().unwrap_or(0));
    sample.strategy = sample.strategy.filter(|_| dice.percent(20));
    sample
}

#[test]
fn skipping_agrees_with_a_full_scan() {
    let tally = for_fights_from(with_parameter, 150, |sample, rules, tally| {
        let (fight, setup) = (Fight::parse("f", &sample.text).unwrap(), sample.setup());
        let usual: i64 = fight.parameters(&setup).unwrap()[0].value.to_string().parse().unwrap();
        let (first, step) = ((usual - 6).max(sample.seed as i64 % 2), 1 + i64::from(sample.seed % 5 == 0));
        let values: Vec<_> = (0..COUNT).map(|index| first + step * index).collect();
        let worths: Option<Vec<_>> =
            values.iter().map(|value| quick(&fight, &setup.clone().parameter("knob", value))).collect();
        let Some(worths) = worths else { return Ok(()) };
        let range: Range = format!("{first}..{}:{step}", values[values.len() - 1]).parse().unwrap();
        let ranks: Vec<_> = worths.iter().map(|worth| Standing::of(worth, &rules.goal).worst).collect();
        let (rises, falls) = (ranks.windows(2).any(|it| it[0] < it[1]), ranks.windows(2).any(|it| it[0] > it[1]));
        let trend = family::trend(&fight, &setup, ("knob", &range), &options(), &options().budget());
        let is_refuted = trend.is_some_and(|trend| if trend == Trend::NeverWorse { falls } else { rises });
        require!(!is_refuted, "direction: {trend:?} over {values:?}, but the ranks are {ranks:?}");
        tally.note("not monotone", rises && falls);
        tally.note("bisected and varying", trend.is_some() && (rises || falls));
        tally.note("bisected with chance", trend.is_some() && rules.has_chance);
        let scan = Scan { fight, setup, range, values, worths, is_chance: rules.goal.is_chance };
        scan.check_breakpoints().and_then(|()| scan.check_finds(sample.seed, tally))
    });
    tally.assert_percent("not monotone", 1);
    tally.assert_percent("bisected and varying", 8);
    tally.assert_percent("bisected with chance", 3);
    tally.assert_percent("found inside", 8);
}

struct Scan {
    fight: Fight,
    setup: Setup,
    range: Range,
    values: Vec<i64>,
    worths: Vec<Worth>,
    is_chance: bool,
}

impl Scan {
    fn check_breakpoints(&self) -> Check {
        let grid = Grid::default().vary("knob", self.range.clone());
        let (sweep, mut shown) = (self.fight.sweep(&self.setup, &grid, &options()).unwrap(), Vec::new());
        sweep.breakpoints(|mut row| row.worths.remove(0).map(|worth| shown.push((row.index as usize, worth)))).unwrap();
        let changes = (0..self.worths.len()).filter(|&at| at == 0 || self.worths[at] != self.worths[at - 1]);
        let expected: Vec<_> = changes.map(|at| (at, self.worths[at].clone())).collect();
        require!(shown == expected, "breakpoints: {shown:?}, but the scan has {expected:?}");
        Ok(())
    }

    fn check_finds(&self, seed: u64, tally: &mut Tally) -> Check {
        let dice = Dice::new(seed);
        let mark = dice.pick(&self.worths).value.unwrap_or(3.into());
        let (is_unbounded, middle) =
            (self.worths.iter().any(|it| it.status == Status::Unbounded), dice.pick(&self.values));
        let wins =
            |worth: &Worth| worth.status != Status::Unwinnable && !(self.is_chance && worth.value == Some(0.into()));
        let value_is = |worth: &Worth, test: &dyn Fn(&Number) -> bool| worth.value.as_ref().is_some_and(test);
        type Meaning<'a> = &'a dyn Fn(&Worth, i64) -> bool;
        let conditions: [(String, Meaning); 7] = [
            ("wins".into(), &|worth, _| wins(worth)),
            (format!("not wins or knob % 5 == 3 and knob > {middle}"), &|worth, knob| {
                !wins(worth) || knob % 5 == 3 && knob > middle
            }),
            (format!("value <= {mark}"), &|worth, _| value_is(worth, &|value| *value <= mark)),
            (format!("value > {mark}"), &|worth, _| value_is(worth, &|value| *value > mark)),
            (format!("value == {mark}"), &|worth, _| value_is(worth, &|value| *value == mark)),
            (format!("not value != {mark}"), &|worth, _| !value_is(worth, &|value| *value != mark)),
            (format!("value - knob >= {mark} - {middle}"), &|worth, knob| {
                value_is(worth, &|value| &value.0 - &mark.0 >= (knob - middle).into())
            }),
        ];
        let is_written = mark.to_string().split('/').all(|part| part.len() < 18);
        let mut is_inside = false;
        for end in [End::Least, End::Greatest, End::Least, End::Greatest] {
            let (text, holds) = &conditions[dice.below(if is_unbounded || !is_written { 2 } else { conditions.len() })];
            let mut meeting = self.values.iter().zip(&self.worths).filter(|&(&knob, worth)| holds(worth, knob));
            let expected =
                if end == End::Least { meeting.next() } else { meeting.next_back() }.map(|it| i128::from(*it.0));
            // Decimals must give way to fractions where they are too near to tell.
            let question = Question::new(end, "knob", self.range.clone(), text);
            let found = self
                .fight
                .find(&self.setup, &question, &options().exact(false))
                .map_err(|it| format!("error: {it}"))?;
            let value = found.found.as_ref().and_then(|side| side.value.to_i128());
            require!(!found.is_stopped && value == expected, "find: {end:?} `{text}` is {expected:?}, not: {found}");
            is_inside |= value.is_some() && found.beside.is_some();
        }
        tally.note("found inside", is_inside);
        Ok(())
    }
}
