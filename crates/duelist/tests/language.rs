//! Fights in the language of data and dice, end to end.

use duelist::{Fight, Options, Setup, Status};

fn solved(fight: &Fight, setup: &Setup) -> f64 {
    let answer = fight.solve(setup, &Options::default().brief(true)).unwrap();
    assert_eq!(answer.status, Status::Solved);
    answer.value.unwrap().to_f64()
}

fn exactly(text: &str) -> Result<String, duelist::Error> {
    let answer = Fight::parse("test.fight", text)?.solve(&Setup::default(), &Options::default().exact(true))?;
    Ok(answer.value.unwrap().to_string())
}

/// The values are those of the same games written with plain numbers and lists.
#[test]
fn the_bundled_games_have_the_values_of_their_flat_twins() {
    let plain = Setup::default;
    for (name, setup, value) in [
        ("party", plain(), 0.8094506672977),
        ("pokemon", plain(), 0.973677407824),
        ("deck", plain(), 2.388095238096),
        ("dragonlord", plain(), 0.696970694112),
        ("warrior", plain().parameter("gcds", 150).strategy("guide"), 91_175.0),
    ] {
        assert!((solved(&Fight::bundled(name).unwrap(), &setup) - value).abs() < 1e-8, "{name}");
    }
}

#[test]
fn exploding_dice_are_exact_where_large_totals_are_alike() {
    let goblins = |blow| {
        format!(
            "var g = [5, 4]; var hp = 4
            action hit[t in 1..2] when g[t] > 0 {{ g[t] -= {blow} }}
            after {{ hp -= count(x > 0 and chance(1/2) for x in g) }}
            win all(x <= 0 for x in g); lose hp <= 0; maximize chance"
        )
    };
    assert_eq!(exactly(&goblins("1d4!")).unwrap(), exactly(&goblins("if chance(1/4) then 5 else 1d3")).unwrap());
    let endless = exactly("var total = 0; action a { total += 1d2! }; maximize total within 1 turn").unwrap_err();
    assert!(endless.to_string().contains("cap the total"), "{endless}");
}

/// Throw by throw, this would take 6^30 outcomes.
#[test]
fn a_named_list_of_dice_is_followed_as_a_pool() {
    let fight = |body| format!("var x = 0; action a {{ {body} }}; maximize x within 1 turn");
    let listed = "let pool = [1d6 for i in 1..30]; if turns > 0 { x = sort(pool)[30] + count(d > 4 for d in pool) }";
    assert_eq!(exactly(&fight(listed)).unwrap(), exactly(&fight("x = 30d6kh1 + 10")).unwrap());
}
