//! Random expressions, compiled and played, against their values in plain rational arithmetic.

use dashu_int::IBig;
use dashu_ratio::RBig;

use super::rules_of;
use crate::model::game::{Game, Plain};
use crate::model::setup::Setup;

/// A text and its value, or `None` if evaluating it is a mistake.
type Sample<T> = (String, Option<T>);

struct Generator {
    seed: u64,
    state: [i64; 3],
}

impl Generator {
    fn below(&mut self, bound: u64) -> u64 {
        self.seed = self.seed.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.seed >> 33) % bound
    }

    fn leaf(&mut self) -> Sample<RBig> {
        let (choice, small) = (self.below(7) as usize, self.below(9));
        match choice {
            0..3 => (["a", "b", "c"][choice].into(), Some(self.state[choice].into())),
            3 => (format!("{}.{:02}", small / 4, small % 4 * 25), Some(RBig::from(small) / RBig::from(4))),
            _ => (small.to_string(), Some(small.into())),
        }
    }

    fn number(&mut self, depth: u32) -> Sample<RBig> {
        if depth == 0 || self.below(8) == 0 {
            return self.leaf();
        }
        let [(a, x), (b, y), (c, z)] = [(); 3].map(|()| self.number(depth - 1));
        let floor = |value: RBig| RBig::from(value.floor());
        let pair = x.clone().zip(y.clone());
        let divisible = pair.clone().filter(|(_, y)| !y.is_zero());
        let all = pair.clone().zip(z.clone()).map(|((x, y), z)| [x, y, z]);
        match self.below(20) {
            0 => (format!("({a} + {b})"), pair.map(|(x, y)| x + y)),
            1 => (format!("({a} - {b} + {c})"), all.map(|[x, y, z]| x - y + z)),
            2 | 3 => (format!("({a} * {b})"), pair.map(|(x, y)| x * y)),
            4 => (format!("({a} / {b})"), divisible.map(|(x, y)| x / y)),
            5 => (format!("({a} // {b})"), divisible.map(|(x, y)| floor(x / y))),
            6 => (format!("({a} % {b})"), divisible.map(|(x, y)| &x - floor(&x / &y) * &y)),
            7 => (format!("(-{a})"), x.map(|x| -x)),
            8 => (format!("floor({a})"), x.map(floor)),
            9 => (format!("ceil({a})"), x.map(|x| -floor(-x))),
            10 => (format!("round({a})"), x.map(|x| floor(x + RBig::ONE / RBig::from(2)))),
            11 => (format!("abs({a})"), x.map(|x| x.clone().max(-x))),
            12 => (format!("clamp({a}, {b}, {c})"), all.map(|[x, y, z]| x.max(y).min(z))),
            13 => (format!("min({a}, {b}, max([{c}]))"), all.map(|[x, y, z]| x.min(y).min(z))),
            14 => (format!("sum([{a}, {b}, {c}])"), all.map(|[x, y, z]| x + y + z)),
            15 => (format!("first({a}, {b})"), pair.map(|(x, _)| &x * &x - x)),
            16 => {
                let (index, at) = self.number(depth - 1);
                let at = at.and_then(|at| usize::try_from(at.floor() + IBig::ONE).ok()?.checked_sub(1));
                let entry = all.zip(at).and_then(|(all, at)| all.get(at).cloned());
                (format!("[{a}, {b}, {c}][floor({index}) + 1]"), entry)
            }
            17 => {
                let (test, holds) = self.condition(depth - 1);
                let value = holds.and_then(|holds| if holds { pair.map(|(_, y)| y) } else { z });
                (format!("(if {test} then [{a}, {b}] else [1, {c}])[2]"), value)
            }
            _ => {
                let (mut text, mut value) = (a, x);
                for _ in 0..if depth == 1 { 1 + self.below(20) } else { 1 + self.below(2) } {
                    let ((test, holds), (then, chosen)) = (self.condition(depth - 1), self.number(depth - 1));
                    text = format!("if {test} then {then} else {text}");
                    value = holds.and_then(|holds| if holds { chosen } else { value });
                }
                (format!("({text})"), value)
            }
        }
    }

    fn condition(&mut self, depth: u32) -> Sample<bool> {
        let choice = self.below(if depth == 0 { 6 } else { 11 }) as usize;
        if choice < 6 {
            let [(a, x), (b, y)] = [(); 2].map(|()| self.number(depth));
            let holds = x.zip(y).map(|(x, y)| [x < y, x <= y, x > y, x >= y, x == y, x != y][choice]);
            return (format!("{a} {} {b}", ["<", "<=", ">", ">=", "==", "!="][choice]), holds);
        }
        let [(a, x), (b, y), (c, z)] = [(); 3].map(|()| self.condition(depth - 1));
        let and = |x: Option<bool>, y| x.and_then(|x| if x { y } else { Some(false) });
        let or = |x: Option<bool>, y| x.and_then(|x| if x { Some(true) } else { y });
        match choice {
            6 => (format!("(not {a})"), x.map(|x| !x)),
            7 => (format!("({a} and {b} and {c})"), and(and(x, y), z)),
            8 => (format!("({a} or {b} and {c})"), or(x, and(y, z))),
            9 => (format!("({a} or {b} or {c})"), or(or(x, y), z)),
            _ => (format!("({a}) != ({b})"), x.zip(y).map(|(x, y)| x != y)),
        }
    }
}

#[test]
fn compiled_expressions_agree_with_rational_arithmetic() {
    let mut generator = Generator { seed: 1, state: [0; 3] };
    let (mut fractions, mut mistakes) = (0, 0);
    for case in 0..6000 {
        generator.state = [(); 3].map(|()| generator.below(11) as i64 - 4);
        let (expression, expected) = generator.number(1 + case % 4);
        let [a, b, c] = generator.state;
        for word in ["var", "param"] {
            let text = format!(
                "{word} a = {a}; {word} b = {b}; {word} c = {c}; def first(x, y) = x * x - x
                action wait {{ }}; minimize {expression}"
            );
            let value = match rules_of(&text, &Setup::default()) {
                Ok(rules) => Game::new(&rules, Plain).goal().ok(),
                Err(error) => {
                    let message = error.diagnostics()[0].message();
                    assert!(message.contains("by zero") || message.contains("is outside"), "{text}\n{error}");
                    None
                }
            };
            assert_eq!(value, expected, "{text}");
        }
        fractions += usize::from(expected.as_ref().is_some_and(|value| !value.denominator().is_one()));
        mistakes += usize::from(expected.is_none());
    }
    assert!(fractions > 500 && (500..3000).contains(&mistakes), "{fractions} fractions, {mistakes} mistakes");
}
