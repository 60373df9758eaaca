//! A program written against a release keeps compiling and working. Add to this file; change nothing in it.

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::time::Duration;

use duelist::classic::{self, Classic, Dragon, Field, Mushmom, OutOfRange, Silksong};
use duelist::*;

const BOSS: &str = "
    param health = 20
    var boss_hp = health
    action jab { boss_hp -= 3 }
    action smash cooldown 2 { boss_hp -= 8 }
    win boss_hp <= 0
    minimize turns
    strategy jabs { jab }
";

/// The potions fight with seed 7, played by its strategy `cautious`.
const SAMPLE: &str = "strike*16 potion strike*2";

/// Each type has the traits.
macro_rules! implements {
    ($bounds:tt: $($name:ty),+) => { $(implements!(@one $bounds $name);)+ };
    (@one [$($bounds:tt)+] $name:ty) => {
        const _: () = {
            const fn check<T: $($bounds)+>() {}
            check::<$name>();
        };
    };
}

/// The struct has these public fields, of these types.
macro_rules! fields {
    ($name:ty { $($field:ident: $kind:ty),+ }) => {
        const _: fn($name) = |value| { $(let _: $kind = value.$field;)+ };
    };
}

implements!([Clone + Debug + Send + Sync]: Fight, Check, Options, Cancel, Progress, Error, Setup, Answer, Comparison);
implements!([Clone + Debug + Send + Sync]: RulesOfThumb, Outlook, Length, Policy, Replay, Advice, Move, Question);
implements!([Clone + Debug + Send + Sync]: Found, Side, Grid, SweepRow, Event<'static>);
implements!([Clone + Send + Sync]: Sweep);
implements!([Clone + Debug + Eq + Send + Sync]: Diagnostic, Number, Parameter, Value, Plan, Reading, Table, Row, Range, Worth);
implements!([Copy + Debug + Eq]: Engine, Luck, Status, Finish, End, Classic, Dragon, Mushmom, Silksong, Field, OutOfRange);
implements!([Display]: Error, Diagnostic, Number, Value, Plan, Reading, Answer, Comparison, RulesOfThumb, Replay);
implements!([Display]: Advice, Found, Worth, Field, OutOfRange);
implements!([Default]: Options, Cancel, Progress, Setup, Plan, Table, Grid);
implements!([Hash]: Number, Value, Dragon);
implements!([std::error::Error]: Error, OutOfRange);
implements!([Ord + From<i128> + std::str::FromStr]: Number);
implements!([From<Diagnostic>]: Error);

fields!(Check { warnings: Vec<Diagnostic>, findings: Vec<String>, has_chance: bool });
fields!(Progress { states: u64, best: Option<Number>, bound: Option<Number>, fights: Option<u64> });
fields!(Parameter { name: String, description: String, value: Value });
fields!(Table { columns: Vec<String>, rows: Vec<Row>, left_out: u128 });
fields!(Row { turn: Number, values: Vec<Reading>, action: Option<String> });
fields!(Outlook { win: f64, loss: f64, endless: f64, mean_turns: Option<f64>, lengths: Vec<Length>, samples: Option<u64> });
fields!(Length { turns: u64, win: f64, loss: f64 });
fields!(Answer { status: Status, value: Option<Number>, lower: Option<Number>, upper: Option<Number>, is_decimal: bool });
fields!(Answer { policy: Option<Policy>, rules_of_thumb: Option<RulesOfThumb>, outlook: Option<Outlook> });
fields!(Answer { plan: Option<Plan>, table: Option<Table>, engine: Engine, reason: Option<String> });
fields!(Answer { comparison: Option<Box<Comparison>>, explanation: Vec<String>, warnings: Vec<Diagnostic>, log: Vec<String> });
fields!(Comparison { best: Answer });
fields!(RulesOfThumb { lines: Vec<String>, is_exact: bool, given_up: f64 });
fields!(Replay { ending: Finish, value: Option<Number>, turns: Number, state: Vec<(String, Reading)> });
fields!(Replay { reason: Option<String>, table: Table });
fields!(Advice { position: Replay, moves: Vec<Move>, warnings: Vec<Diagnostic>, log: Vec<String> });
fields!(Move { action: String, worth: Worth, is_best: bool, gives_up: Option<Number>, plan: Option<Plan> });
fields!(Found { found: Option<Side>, beside: Option<Side>, is_stopped: bool, is_bisected: bool });
fields!(Found { method: String, warnings: Vec<Diagnostic> });
fields!(Side { value: Number, answer: Answer });
fields!(SweepRow { index: u64, case: usize, values: Vec<String>, worths: Vec<Result<Worth, Error>> });
fields!(Worth { status: Status, value: Option<Number>, lower: Option<Number>, upper: Option<Number>, is_decimal: bool });
fields!(Field { name: &'static str, meaning: &'static str, least: u64, greatest: u64 });
fields!(OutOfRange { field: Field, value: u64 });

const _: fn(&Diagnostic) = |it| {
    let _: (&str, bool, Option<&str>, Option<&str>) = (it.message(), it.is_warning(), it.help(), it.file());
    let _: (Option<usize>, Option<usize>) = (it.line(), it.column());
    let _: (Option<std::ops::Range<usize>>, String) = (it.range(), it.colored());
};
const _: fn(&Number) -> (Option<i128>, f64) = |it| (it.to_i128(), it.to_f64());
const _: fn(&Number) -> (String, Option<String>) = |it| (it.grouped(), it.decimal());
const _: fn(&Error) -> (&[Diagnostic], String) = |it| (it.diagnostics(), it.colored());
const _: [fn(Number) -> Reading; 3] = [Reading::Number, Reading::AtLeast, Reading::AtMost];
const _: fn(bool) -> (Reading, Value) =
    |it| (Reading::List(vec![Reading::Truth(it)]), Value::List(vec![Value::Truth(it)]));

#[test]
fn names_are_kept() {
    let statuses = [Status::Solved, Status::Unwinnable, Status::Unbounded, Status::Stopped];
    assert_eq!(statuses.map(Status::name), ["solved", "unwinnable", "unbounded", "stopped"]);
    let endings = [Finish::Won, Finish::Lost, Finish::Unfinished, Finish::Illegal, Finish::Stopped];
    assert_eq!(endings.map(Finish::name), ["won", "lost", "unfinished", "illegal", "stopped"]);
    let engines = [Engine::Classic, Engine::Search, Engine::Leap, Engine::Chance];
    assert_eq!(engines.map(Engine::name), ["classic", "search", "leap", "chance"]);
    assert!(Engine::ALL.starts_with(&engines));
    assert!(Classic::ALL.starts_with(&[Classic::Dragon, Classic::Mushmom, Classic::Silksong]));
    assert!(Fight::bundled_names().any(|name| name == Classic::Dragon.name()));
}

#[test]
fn a_fight_is_solved_and_replayed() -> Result<(), Error> {
    let fight = Fight::from_bytes("boss.fight", BOSS.as_bytes())?;
    assert_eq!((fight.name(), fight.source(), fight.summary()), ("boss.fight", BOSS, ""));
    let setup = Setup::default().parameter("health", 30).state("boss_hp", 22).goal("minimize turns");
    let cancel = Cancel::default();
    let options = Options::default().engine(Engine::Search).exact(false).brief(false).threads(1).table_rows(10);
    let options = options.time_limit(Some(Duration::from_secs(60))).memory_limit(1 << 30);
    let options = options.cancel(cancel.clone()).progress(|_: &Progress| {});
    assert_eq!(fight.parameters(&setup)?[0].value, Value::Number(30.into()));
    assert_eq!(fight.measure(&setup)?, "turns");
    assert!(!fight.check(&setup, &options)?.has_chance);
    let answer = fight.solve(&setup, &options)?;
    assert_eq!(answer.format(&Worth::from(&answer).value.unwrap()), "4");

    let plan = fight.read_plan("plan", "smash jab*2 smash".as_bytes(), &setup)?;
    assert!(plan.actions().any(|action| action == "smash"));
    assert_eq!(fight.replay(&plan, &setup, &options)?.ending, Finish::Won);
    assert!(!fight.overview(&plan, &setup, &options)?.rows.is_empty());
    let mut counts = [0; 3];
    fight.trace(&plan, &setup, &options, |event| match event {
        Event::Turn(_) => counts[0] += 1,
        Event::Action(_) => counts[1] += 1,
        Event::Assignment { line: 1.., text: _, changes, .. } => counts[2] += changes.len(),
        _ => {}
    })?;
    assert_eq!(counts, [4, 4, 4]);
    assert!(fight.solve(&setup.strategy("jabs"), &options)?.comparison.is_some());
    cancel.cancel();
    assert!(cancel.is_cancelled());
    Ok(())
}

#[test]
fn a_fight_is_studied() -> Result<(), Error> {
    let (fight, setup, options) = (Fight::parse("boss.fight", BOSS)?, Setup::default(), Options::default());
    assert_eq!(fight.advise(&setup, &Plan::default(), &options)?.moves[0].action, "smash");
    let range: Range = "1..12".parse()?;
    assert_eq!((range.count(), range.value(2), Range::listed([1, 5])?.count()), (12, "3".into(), 2));
    for (end, condition, health) in [(End::Greatest, "value <= 1", 8), (End::Least, "value >= 2", 9)] {
        let found = fight.find(&setup, &Question::new(end, "health", range.clone(), condition), &options)?;
        assert_eq!(found.found.unwrap().value, health.into());
    }
    let sweep = fight.sweep(&setup, &Grid::default().vary("health", range), &options)?;
    assert_eq!((sweep.rows(), sweep.warnings().len()), (12, 0));
    let worth = sweep.row(11).unwrap().worths.remove(0)?;
    assert_eq!(worth.format(worth.value.as_ref().unwrap()), "3");
    let (mut rows, mut batched, mut breakpoints) = (0, 0, 0);
    let count = |total: &mut u32, more: u32| -> Result<(), Error> {
        *total += more;
        Ok(())
    };
    sweep.try_for_each(|_| count(&mut rows, 1))?;
    sweep.in_batches(|batch: &mut u32, _| *batch += 1, |batch| count(&mut batched, batch))?;
    sweep.breakpoints(|_| count(&mut breakpoints, 1))?;
    assert_eq!((rows, batched, breakpoints), (12, 12, 3));
    let roster = Grid::default().case([("health", 3)]).strategy("jabs");
    assert_eq!(fight.sweep(&setup, &roster, &options)?.rows(), 1);
    Ok(())
}

#[test]
fn a_fight_with_chance_has_a_policy_and_its_dice() -> Result<(), Error> {
    let (fight, setup) = (Fight::open("potions")?, Setup::default());
    let policy = fight.solve(&setup, &Options::default())?.policy.unwrap();
    let mut states = 0;
    policy.try_for_each(|values: &[i128], _: &str| {
        states += u64::from(values.len() == policy.columns().len());
        Ok::<(), Error>(())
    })?;
    assert_eq!(states, policy.states());
    assert_eq!(fight.sample(&setup.clone().strategy("cautious"), &Options::default().seed(7))?.to_string(), SAMPLE);
    let value = |luck| Ok::<_, Error>(Fight::bundled("potions")?.solve(&setup, &Options::default().luck(luck))?.value);
    assert_eq!([value(Luck::Best)?, value(Luck::Worst)?], [1, 0].map(|chance| Some(chance.into())));
    Ok(())
}

#[test]
fn the_classic_fights_have_plain_functions() -> Result<(), OutOfRange> {
    let dragon = Dragon { health: 11, power: 5, knight_health: 16, knight_power: 5, buff: 0, debuff: 0 };
    assert_eq!((dragon, classic::dragon(&dragon)?), (Dragon::from([11, 5, 16, 5, 0, 0]), Some(5)));
    assert_eq!(Classic::Dragon.value(|field| [11, 5, 16, 5, 0, 0][field])?, Some(5));
    assert_eq!(Classic::Dragon.fields().len(), 6);
    let mushmom = Mushmom { hero_health: 1, hero_power: 1, mushmom_health: 1, mushmom_power: 1 };
    assert_eq!((mushmom, classic::mushmom(&mushmom)?), (Mushmom::from([1; 4]), 1u64));
    let silksong = Silksong { full_health: 1, damage: 1, healing: 1, silk: 1 };
    assert_eq!((silksong, classic::silksong(&silksong)?), (Silksong::from([1; 4]), 1u128));
    Ok(())
}
