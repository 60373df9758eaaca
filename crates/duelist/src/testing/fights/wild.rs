//! Fights drawn from the grammar, with no regard for sense.

use super::Dice;

/// The names in scope, and the dice.
#[derive(Clone)]
struct Scope<'d> {
    dice: &'d Dice,
    variables: Vec<&'static str>,
    /// Whole numbers that can be read.
    numbers: Vec<String>,
    /// Locals that are sure to be 1 or 2.
    indices: Vec<String>,
    has_list: bool,
    has_flag: bool,
    has_definitions: bool,
    has_rules: bool,
    is_in_loop: bool,
}

pub(super) fn fight(dice: &Dice) -> String {
    let variables = ["a", "b", "체력"][..dice.pick(&[1, 2, 2, 3])].to_vec();
    let mut lines = vec![
        format!("param P = {}  # a size", dice.roll(1..=6)),
        format!("param Q = {}", dice.pick(&["P + 1", "2", "1e1", "1_0 - P"])),
        format!("param R = {}", dice.pick(&["0.5", "1.5", "2 / 3", "125e-2"])),
        format!("param T = {}", dice.list(2, -1..=4)),
        format!("param hard = {}", dice.percent(50)),
    ];
    for name in &variables {
        lines.push(format!("var {name} = {}", dice.pick(&["P".into(), "Q".into(), dice.roll(-2..=9).to_string()])));
    }
    let mut scope = Scope {
        dice,
        numbers: variables.iter().map(|&name| name.into()).collect(),
        variables,
        indices: Vec::new(),
        has_list: dice.percent(40),
        has_flag: dice.percent(40),
        has_definitions: false,
        has_rules: false,
        is_in_loop: false,
    };
    if scope.has_list {
        lines.push(format!("var row = {}", dice.pick(&["T", "fill(2, P)", &dice.list(2, 0..=5)])));
    }
    if scope.has_flag {
        lines.push(format!("var flag = {}", dice.pick(&["true", "false", "hard"])));
    }
    if dice.percent(40) {
        lines.push(format!("def tense = {}", scope.condition(1)));
        lines.push(format!("def mix(x, y) = {}", scope.with("x").with("y").number(2)));
        scope.has_definitions = true;
    }
    if dice.percent(40) {
        lines.push(format!("rule tick {}", scope.block(1)));
        lines.push(format!("rule hurt(amount) {}", scope.with("amount").block(1)));
        scope.has_rules = true;
    }
    lines.push("var score = 0".into());
    if dice.percent(25) {
        lines.push(format!("before {}", scope.block(1)));
    }
    let mut playable = Vec::new();
    for index in 0..dice.roll(1..=4) {
        lines.push(scope.action(&format!("act{index}"), index > 0 && dice.percent(25), &mut playable));
    }
    if dice.percent(50) {
        lines.push(format!("after {}", scope.block(1)));
    }
    let wins = dice.pick(&[0, 1, 1, 1, 1, 2]);
    lines.extend((0..wins).map(|_| format!("win {}", scope.ending())));
    lines.extend((0..dice.pick(&[0, 1, 1, 2])).map(|_| format!("lose {}", scope.ending())));
    lines.push(scope.goal(wins > 0));
    if dice.percent(12) {
        let first = format!("{} when {}", dice.pick(&playable), scope.condition(1));
        lines.push(format!("strategy fixed {{ {first}; {}; {} }}", dice.pick(&playable), playable[0]));
    }
    lines.join("\n") + "\n"
}

impl Scope<'_> {
    fn with(&self, local: &str) -> Self {
        let mut inner = self.clone();
        inner.numbers.push(local.into());
        inner
    }

    fn with_index(&self, index: &str) -> Self {
        let mut inner = self.with(index);
        inner.indices.push(index.into());
        inner
    }

    fn action(&self, name: &str, is_free: bool, playable: &mut Vec<String>) -> String {
        let dice = self.dice;
        let (inner, family, member) = match dice.below(12) {
            0 | 1 => (self.with_index("i"), "[i in 1..len(T)]", "[2]"),
            2 => (self.with_index("i").with_index("j"), "[i in 1..2, j in 1..2]", "[2,1]"),
            _ => (self.clone(), "", ""),
        };
        playable.push(format!("{name}{member}"));
        let options = [
            dice.percent(40).then(|| format!(" when {}", inner.condition(1))),
            dice.percent(25).then(|| format!(" charges {}", dice.roll(0..=3))),
            dice.percent(if is_free { 60 } else { 20 }).then(|| format!(" cooldown {}", dice.roll(0..=3))),
        ];
        let mut options: Vec<_> = options.into_iter().flatten().collect();
        dice.shuffle(&mut options);
        format!("{}action {name}{family}{} {}", if is_free { "free " } else { "" }, options.concat(), inner.block(2))
    }

    /// One that seldom holds at the start.
    fn ending(&self) -> String {
        let (dice, variable) = (self.dice, self.dice.pick(&self.variables));
        match dice.below(9) {
            0 | 1 => format!("{variable} <= {}", dice.roll(-6..=0)),
            2 | 3 => format!("{variable} >= {}", dice.roll(8..=14)),
            4 => format!("{variable} == {}", dice.roll(-2..=8)),
            5 => format!("turns > {}", dice.roll(2..=7)),
            6 => format!("abs({variable}) > {}", dice.roll(9..=15)),
            _ => format!("turns > 1 and {}", self.condition(1)),
        }
    }

    fn goal(&self, has_win: bool) -> String {
        let dice = self.dice;
        let direction = dice.pick(&["minimize", "maximize"]);
        let goal = match dice.below(11) {
            0 if has_win => "maximize chance".into(),
            0..=2 => "minimize turns".into(),
            3 => "maximize turns".into(),
            4 | 5 => format!("{direction} score"),
            6 => format!("{direction} {} * score + turns - {}", dice.roll(-2..=3), self.number(1)),
            7 => format!("{direction} {}", self.fraction(1)),
            8 => format!("{direction} {} / max(1, turns)", self.number(1)),
            _ => format!("{direction} {}", self.number(2)),
        };
        if dice.percent(40) { format!("{goal} within {} turns", dice.roll(1..=6)) } else { goal }
    }

    fn block(&self, depth: u32) -> String {
        let mut inner = self.clone();
        let mut statements = Vec::new();
        if self.dice.percent(15) {
            let local = format!("local{}", self.numbers.len());
            statements.push(format!("let {local} = {}", self.number(1)));
            inner.numbers.push(local);
        }
        statements.extend((0..self.dice.pick(&[0, 1, 1, 1, 1, 2, 2, 2, 3])).map(|_| inner.statement(depth)));
        format!("{{ {} }}", statements.join("; "))
    }

    fn statement(&self, depth: u32) -> String {
        let dice = self.dice;
        let is_entry = self.has_list && dice.percent(30);
        let target = if is_entry { format!("row[{}]", self.index()) } else { dice.pick(&self.variables).into() };
        let block = || self.block(depth - 1);
        match dice.below(22) {
            0 if depth > 0 => format!("if {} {}", self.condition(1), block()),
            1 if depth > 0 => format!("if {} {} else {}", self.condition(1), block(), block()),
            2 if depth > 0 => {
                let [first, second] = [(); 2].map(|()| self.condition(0));
                format!("if {first} {} else if {second} {} else {}", block(), block(), block())
            }
            3 if depth > 0 => {
                let index = format!("k{}", self.numbers.len());
                let inner = Scope { is_in_loop: true, ..self.with_index(&index) };
                format!("for {index} in 1..2 {{ {}; {} }}", inner.statement(depth - 1), inner.statement(0))
            }
            4 if depth > 0 => format!("together {{ {}; {} }}", self.statement(depth - 1), self.statement(0)),
            0..=4 if self.is_in_loop => format!("if {} {{ break }}", self.condition(0)),
            5 if self.has_rules => "do tick".into(),
            6 if self.has_rules => format!("do hurt({})", self.number(1)),
            7 | 8 if self.has_flag => format!("flag = {}", self.condition(1)),
            9 if self.has_list => format!("row = {}", dice.pick(&["[row[2], row[1]]", "T", "fill(2, a)"])),
            10 if self.has_rules || depth > 1 => format!("score += {}", self.number(0)),
            11 => format!("{target} *= {}", dice.pick(&["2", "-1", "0", "a"])),
            12 | 13 => format!("{target} = clamp({}, {}, {})", self.number(2), dice.roll(-3..=0), dice.roll(3..=9)),
            14 => format!("{target} = ({}) % {}", self.number(2), dice.roll(2..=7)),
            15 => format!("{target} = {}", self.number(2)),
            16..=18 => format!("{target} += {}", self.number(dice.pick(&[0, 0, 1]))),
            _ => format!("{target} -= {}", self.number(dice.pick(&[0, 0, 1]))),
        }
    }

    /// Now and then it is outside the list.
    fn index(&self) -> String {
        match self.dice.below(30) {
            0 => self.dice.pick(&self.variables).into(),
            1..=9 => format!("{} % 2 + 1", self.dice.pick(&self.numbers)),
            10..=22 if !self.indices.is_empty() => self.dice.pick(&self.indices),
            _ => self.dice.roll(1..=2).to_string(),
        }
    }

    fn number(&self, depth: u32) -> String {
        let dice = self.dice;
        if depth == 0 || dice.percent(15) {
            return match dice.below(20) {
                0 => "turns".into(),
                1 => format!("(turns % {})", dice.roll(2..=3)),
                2 => dice.pick(&["P", "Q"]).into(),
                3 => format!("T[{}]", self.index()),
                4 | 5 if self.has_list => format!("row[{}]", self.index()),
                6 if self.has_list => format!("{}(row)", dice.pick(&["min", "max", "sum"])),
                4..=12 => dice.pick(&self.numbers),
                _ => dice.roll(1..=4).to_string(),
            };
        }
        let part = || self.number(depth - 1);
        match dice.below(14) {
            0 => format!("({} * {})", part(), part()),
            1 => format!("({} {} {})", part(), dice.pick(&["//", "%"]), self.divisor()),
            2 => format!("{}({}, {})", dice.pick(&["min", "max"]), part(), part()),
            3 => format!("{}({}, {}, {})", dice.pick(&["min", "max"]), part(), part(), part()),
            4 => format!("abs({})", part()),
            5 => format!("(-{})", part()),
            6 | 7 => format!("{}({})", dice.pick(&["floor", "ceil", "round"]), self.fraction(depth - 1)),
            8 => format!("(if {} then {} else {})", self.condition(depth - 1), part(), part()),
            9 | 10 if self.has_definitions => format!("mix({}, {})", part(), part()),
            _ => format!("({} {} {})", part(), dice.pick(&["+", "-"]), part()),
        }
    }

    /// Now and then it can be zero.
    fn divisor(&self) -> String {
        let variable = self.dice.pick(&self.variables);
        self.dice.pick(&["2", "2", "3", "3", "(-2)", "P", &format!("max(1, {variable})"), variable]).into()
    }

    fn fraction(&self, depth: u32) -> String {
        let whole = self.number(depth);
        match self.dice.below(3) {
            0 => format!("{whole} / {}", self.divisor()),
            1 => format!("{whole} * R"),
            _ => format!("{whole} * {} + {}", self.dice.pick(&["0.5", "1.1", "-0.25"]), self.number(0)),
        }
    }

    fn condition(&self, depth: u32) -> String {
        let dice = self.dice;
        let comparison = dice.pick(&["<", "<=", ">", ">=", "==", "!="]);
        match dice.below(14) {
            0 | 1 if depth > 0 => {
                format!("({} {} {})", self.condition(depth - 1), dice.pick(&["and", "or"]), self.condition(depth - 1))
            }
            2 if depth > 0 => format!("(not {})", self.condition(depth - 1)),
            3 | 4 if self.has_flag => "flag".into(),
            5 if self.has_definitions => "tense".into(),
            6 => format!("(hard or {} {comparison} {})", self.fraction(0), self.number(0)),
            7..=9 => format!("{} {comparison} {}", self.number(depth), self.number(0)),
            _ => format!("{} {comparison} {}", dice.pick(&self.numbers), dice.roll(0..=6)),
        }
    }
}
