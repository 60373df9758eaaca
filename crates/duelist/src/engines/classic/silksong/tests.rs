use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::plan::{Item, Plan, Step};

/// Tries both actions in every state of silk and health.
fn search_all_states(fight: &Silksong) -> u128 {
    let [full, damage, healing] = [fight.full_health, fight.damage, fight.healing].map(|value| value as usize);
    let mut with_less_silk = vec![0; full + 1];
    for _ in 0..=fight.silk {
        let mut hits = vec![0; full + 1];
        for health in 1..=full {
            hits[health] = (1 + hits[health.saturating_sub(damage)]).max(with_less_silk[full.min(health + healing)]);
        }
        with_less_silk = hits;
    }
    with_less_silk[full]
}

/// Heals as late as possible, one silk at a time.
fn spend_each_silk(fight: &Silksong) -> u128 {
    let (mut health, mut hits) = (fight.full_health, 1);
    for _ in 0..=fight.silk {
        hits += u128::from((health - 1) / fight.damage);
        health = fight.full_health.min((health - 1) % fight.damage + 1 + fight.healing);
    }
    hits
}

/// The sum of `(rise x + offset) // run` for x below `width`.
fn floor_sum(width: u128, run: u128, rise: u128, offset: u128) -> u128 {
    if width == 0 {
        return 0;
    }
    let top = rise % run * width + offset % run;
    width * (width - 1) / 2 * (rise / run) + width * (offset / run) + floor_sum(top / run, rise % run, run, top % run)
}

/// How many n from 1 to `heals` have `n B mod A <= A + B - H`.
fn count_filling_heals(fight: &Silksong, heals: u64) -> u128 {
    let (width, run, rise) = (u128::from(heals), u128::from(fight.damage), u128::from(fight.healing % fight.damage));
    let most_waste = u128::from(fight.damage + fight.healing - fight.full_health).min(run - 1);
    floor_sum(width, run, rise, rise + run) - floor_sum(width, run, rise, rise + run - most_waste - 1)
}

fn plan_of(fight: &Silksong) -> Plan {
    let Ok(Verdict::Best { value, plan }) = verdict(fight) else { panic!("no plan for {fight:?}") };
    assert_eq!(Ok(value), silksong(fight));
    plan
}

/// The hits taken when the plan is played action by action. Its last action must be the fatal hit.
fn play(fight: &Silksong, plan: &Plan) -> u128 {
    let (mut health, mut silk, mut hits) = (fight.full_health, fight.silk, 0);
    for action in plan.actions() {
        assert!(health > 0, "{plan} goes past the end of {fight:?}");
        match action {
            "endure" => (health, hits) = (health.saturating_sub(fight.damage), hits + 1),
            "heal" => (health, silk) = (fight.full_health.min(health + fight.healing), silk.checked_sub(1).unwrap()),
            _ => panic!("{action} is not an action"),
        }
    }
    assert_eq!(health, 0, "{plan} does not finish {fight:?}");
    hits
}

/// The map from health `h` to `min(h + shift, cap)`.
#[derive(Clone, Copy)]
struct Capped {
    shift: i128,
    cap: i128,
}

impl Capped {
    const SAME: Capped = Capped { shift: 0, cap: LIMIT as i128 };

    fn of(self, health: i128) -> i128 {
        (health + self.shift).min(self.cap)
    }

    fn then(self, next: Capped) -> Capped {
        Capped { shift: self.shift + next.shift, cap: next.of(self.cap) }
    }
}

/// What some actions do, so that plans too long to play can be checked.
#[derive(Clone, Copy)]
struct Effect {
    end: Capped,
    /// The least health with which any of the actions is begun.
    lowest: Capped,
    hits: u128,
    heals: u128,
}

impl Effect {
    fn then(self, next: Effect) -> Effect {
        let later = self.end.then(next.lowest);
        let lowest = Capped { shift: self.lowest.shift.min(later.shift), cap: self.lowest.cap.min(later.cap) };
        Effect { end: self.end.then(next.end), lowest, hits: self.hits + next.hits, heals: self.heals + next.heals }
    }

    fn repeated(self, count: u128) -> Effect {
        match count {
            0 => panic!("a step is empty"),
            1 => self,
            _ if count % 2 == 1 => self.repeated(count - 1).then(self),
            _ => self.then(self).repeated(count / 2),
        }
    }

    fn of(fight: &Silksong, steps: &[Step], parts: &[Effect]) -> Effect {
        let action = |shift, hits, heals| Effect {
            end: Capped { shift, cap: fight.full_health.into() },
            lowest: Capped::SAME,
            hits,
            heals,
        };
        let effects = steps.iter().map(|step| {
            match &step.item {
                Item::Action(0) => action(-i128::from(fight.damage), 1, 0),
                Item::Action(_) => action(fight.healing.into(), 0, 1),
                Item::Part(part) => parts[*part],
                Item::Group(inner) => Effect::of(fight, inner, parts),
            }
            .repeated(step.count)
        });
        effects.reduce(Effect::then).unwrap()
    }
}

fn assert_plan_is_legal_and_short(fight: &Silksong) {
    let plan = plan_of(fight);
    let mut parts = Vec::new();
    for part in &plan.parts {
        parts.push(Effect::of(fight, &part.steps, &parts));
    }
    let (effect, full) = (Effect::of(fight, &plan.steps, &parts), fight.full_health.into());
    assert!(effect.lowest.of(full) > 0 && effect.end.of(full) <= 0, "{plan} does not end with {fight:?}");
    assert!(effect.heals <= fight.silk.into(), "{plan} overspends in {fight:?}");
    assert_eq!(Ok(effect.hits), silksong(fight));

    assert!(plan.parts.len() <= fight.healing.ilog2() as usize + 1, "{plan} has too many parts for {fight:?}");
    let text = plan.to_string();
    assert!(text.len() < 8000, "{plan}");
    for part in &plan.parts {
        let mentions = text.split([' ', '\n', '(', ')', '*']).filter(|word| *word == part.name).count();
        assert!(mentions > 1, "{} is unused in {plan}", part.name);
        assert!(matches!(part.steps[..], [_, _, ..] | [Step { item: Item::Group(_), .. }]), "an alias in {plan}");
    }
}

fn assert_matches_search(fight: Silksong) {
    assert_eq!(play(&fight, &plan_of(&fight)), search_all_states(&fight), "{fight:?}");
    assert_plan_is_legal_and_short(&fight);
}

#[test]
fn small_fights_match_a_search_of_all_states() {
    for health in 1..=24 {
        for damage in 1..=14 {
            for healing in 1..=14 {
                (0..=15).for_each(|silk| assert_matches_search([health, damage, healing, silk].into()));
            }
        }
    }
}

fn any_size() -> impl Strategy<Value = u64> {
    prop_oneof![1..=LIMIT, (1..=LIMIT, 0..60u32).prop_map(|(value, shift)| (value >> shift).max(1))]
}

/// Health is near `A + B` in most of them, as that is where cycles are long.
fn large_fights(silk: impl Strategy<Value = u64>) -> impl Strategy<Value = Silksong> {
    (any_size(), any_size(), any_size(), 0..4, silk).prop_map(|(size, damage, healing, kind, silk)| {
        let health = if kind == 0 { size } else { damage + healing - size % healing };
        [health.min(LIMIT), damage, healing, silk].into()
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000, rng_seed: RngSeed::Fixed(2), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn middling_fights_match_a_search_of_all_states(
        damage in 1..200u64, healing in 20..200u64, margin in 0..30u64, silk in 0..200u64,
    ) {
        assert_matches_search([damage + healing + 10 - margin, damage, healing, silk].into());
    }

    #[test]
    fn large_fights_match_spending_each_silk(fight in large_fights(0..3000u64)) {
        prop_assert_eq!(silksong(&fight), Ok(spend_each_silk(&fight)));
    }

    #[test]
    fn a_cycle_ends_at_the_first_heal_that_fills(fight in large_fights(Just(0))) {
        if (fight.damage + 1..fight.damage + fight.healing).contains(&fight.full_health) {
            let heals = heals_until_full(&fight);
            prop_assert_eq!([heals - 1, heals].map(|heals| count_filling_heals(&fight, heals)), [0, 1]);
        }
    }

    #[test]
    fn large_plans_are_legal_and_short(fight in large_fights(any_size())) {
        assert_plan_is_legal_and_short(&fight);
    }
}

#[test]
fn fibonacci_numbers_give_the_deepest_plans() {
    let (mut small, mut large) = (1, 2);
    while small + large <= LIMIT {
        for health in [small + large - 1, small + large, LIMIT] {
            assert_plan_is_legal_and_short(&[health, small, large, LIMIT].into());
            assert_plan_is_legal_and_short(&[health, large, small, LIMIT].into());
        }
        (small, large) = (large, small + large);
    }
}

#[test]
fn cases_that_the_published_recursion_gets_wrong() {
    assert_eq!(silksong(&[10, 3, 8, 2].into()), Ok(9));
    assert_eq!(silksong(&[18, 11, 8, 0].into()), Ok(2));
}

#[test]
fn small_plans_read_plainly() {
    for (case, text) in [
        ([5, 5, 9, 9], "endure"),
        ([18, 11, 8, 0], "endure*2"),
        ([10, 9, 1, 3], "endure*2"),
        ([10, 6, 7, 3], "(endure heal)*3 endure*2"),
        ([10, 3, 8, 2], "endure*3 heal endure*2 heal endure*4"),
    ] {
        assert_eq!(plan_of(&case.into()).to_string(), text);
    }
}

#[test]
fn the_corners_of_the_limits_have_legal_plans() {
    assert_eq!(silksong(&[LIMIT, 1, LIMIT - 1, LIMIT].into()), Ok(10u128.pow(36)));
    assert_eq!(silksong(&[LIMIT, 1, LIMIT, LIMIT].into()), Ok(10u128.pow(36)));
    let edges = [1, 2, LIMIT / 2, LIMIT - 1, LIMIT];
    for corner in 0..edges.len().pow(4) {
        let case = [0, 1, 2, 3].map(|field| edges[corner / edges.len().pow(field) % edges.len()]);
        assert_plan_is_legal_and_short(&case.into());
    }
}

#[test]
fn values_past_the_limits_are_refused() {
    for (position, field) in FIELDS.into_iter().enumerate() {
        for value in [0, LIMIT + 1, u64::MAX] {
            let mut case = [1; 4];
            case[position] = value;
            let refusal = ((field.name, value) != ("S", 0)).then_some(OutOfRange { field, value });
            assert_eq!(silksong(&case.into()).err(), refusal);
            assert_eq!(verdict(&case.into()).err(), refusal);
        }
    }
}
