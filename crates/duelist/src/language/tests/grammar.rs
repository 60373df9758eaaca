//! Legal text has the right tree.

use super::parsed;
use crate::base::source::{FileId, SourceMap};
use crate::language::syntax::{Aim, Declaration, Expr, ExprKind, Operator, SelectorKind, StatementKind};
use crate::language::{parse_expression, parse_goal};

fn sign(operator: Operator) -> &'static str {
    "or and < <= > >= == != + - * / // %".split(' ').nth(operator as usize).unwrap()
}

/// The expression with a bracket around every operation.
fn shape(text: &str) -> String {
    fn show(expression: &Expr) -> String {
        let all = |inner: &[Expr]| inner.iter().map(show).collect::<Vec<_>>().join(", ");
        match &expression.kind {
            ExprKind::Number(number) => number.to_string(),
            ExprKind::Bool(value) => value.to_string(),
            ExprKind::List(entries) => format!("[{}]", all(entries)),
            ExprKind::Name(name) => name.text.clone(),
            ExprKind::Call(name, arguments) => format!("{}({})", name.text, all(arguments)),
            ExprKind::Range(range) => format!("{}..{}", show(&range.first), show(&range.last)),
            ExprKind::Dice(dice) => {
                let reroll = if dice.reroll > 0 { format!("r{}", dice.reroll) } else { String::new() };
                let keep = dice.keep.map(|keep| format!("{keep:?}")).unwrap_or_default();
                format!("{}d{}{reroll}{}{keep}", dice.count, dice.sides, if dice.explodes { "!" } else { "" })
            }
            ExprKind::Part(whole, path) => path.iter().fold(show(whole), |whole, step| match &step.kind {
                SelectorKind::Index(index) => format!("{whole}[{}]", show(index)),
                SelectorKind::Field(name) => format!("{whole}.{}", name.text),
            }),
            ExprKind::Record(fields) => {
                fields.iter().map(|(name, value)| format!("<{} {}>", name.text, show(value))).collect()
            }
            ExprKind::Comprehension(it) => {
                let filter = it.filter.as_ref().map(show).unwrap_or_default();
                format!("<{} | {} {} | {filter}>", show(&it.value), it.iteration.index.text, show(&it.iteration.over))
            }
            ExprKind::Power(parts) => format!("({} ** {})", show(&parts[0]), show(&parts[1])),
            ExprKind::In(parts) => format!("({} in {})", show(&parts[0]), show(&parts[1])),
            ExprKind::Negate(operand) => format!("(-{})", show(operand)),
            ExprKind::Not(operand) => format!("(not {})", show(operand)),
            ExprKind::Chain(first, links) => links
                .iter()
                .fold(show(first), |left, link| format!("({left} {} {})", sign(link.operator), show(&link.operand))),
            ExprKind::If { arms, otherwise } => arms
                .iter()
                .rfold(show(otherwise), |rest, (test, value)| format!("({} ? {} : {rest})", show(test), show(value))),
        }
    }
    let sources = SourceMap::new("value", text);
    show(&parse_expression(&sources, FileId::MAIN).unwrap_or_else(|error| panic!("{error}")))
}

#[test]
fn operators_bind_as_documented() {
    for (text, expected) in [
        ("a or b and not c < d + e * -f[1]", "(a or (b and (not (c < (d + (e * (-f[1])))))))"),
        ("-a * b + c < d and e or f", "((((((-a) * b) + c) < d) and e) or f)"),
        ("a - b - c // d % e / f", "((a - b) - (((c // d) % e) / f))"),
        ("not a and not not b", "((not a) and (not (not b)))"),
        ("-7 // 2", "((-7) // 2)"),
        ("-(a) * b", "((-a) * b)"),
        ("not (a) == b", "(not (a == b))"),
        ("-2 ** -a ** b.c * 3", "((-(2 ** (-(a ** b.c)))) * 3)"),
        ("not a + 1 in [1] and b not in 1..n + 1", "((not ((a + 1) in [1])) and (not (b in 1..(n + 1))))"),
        ("1d6!=3", "(1d6 != 3)"),
        ("d6! - 2d4!kh1 >= 4d6r1kl3", "((1d6! - 2d4!(Highest, 1)) >= 4d6r1(Lowest, 3))"),
        ("{a: 1,\n b: {c: [2]},\n}.b.c[1]", "<a 1><b <c [2]>>.b.c[1]"),
        ("sum(a // i for i in 1..n // k if i in b)", "sum(<(a // i) | i 1..(n // k) | (i in b)>)"),
        ("[[i for i in a]]", "[<i | i a | >]"),
        ("a--1", "(a - (-1))"),
        ("7%3 + 7% -x", "((7 % 3) + (7 % (-x)))"),
        ("if a then 1 else if b then 2 else 3 + 4", "(a ? 1 : (b ? 2 : (3 + 4)))"),
        ("if a then if b then 1 else 2 else 3", "(a ? (b ? 1 : 2) : 3)"),
        ("roll(1..a + 2) + 2d6", "(roll(1..(a + 2)) + 2d6)"),
        ("[1e18, 1e-3, 0.25, 1_000, true,][i]", "[1000000000000000000, 1/1000, 1/4, 1000, true][i]"),
        ("\u{feff}체력\u{a0}+\u{3000}сила", "(체력 + сила)"),
        ("a + # why\n\n b", "(a + b)"),
        ("(a\n// b\n)", "(a // b)"),
        ("if a\nthen\nb\nelse\nc", "(a ? b : c)"),
    ] {
        assert_eq!(shape(text), expected, "{text}");
    }
    for text in ["", "1 2", "1\n+ 2", "f\n(1)", "1..2", "1000000000000000001", "a < b < c", "1 # c\n2"] {
        assert!(parse_expression(&SourceMap::new("value", text), FileId::MAIN).is_err(), "{text}");
    }
}

#[test]
fn each_sign_is_its_operator() {
    use Operator::*;
    let signs = "or and < <= > >= == != + - * / // %".split(' ');
    let operators = [
        Or,
        And,
        Less,
        LessOrEqual,
        Greater,
        GreaterOrEqual,
        Equal,
        NotEqual,
        Add,
        Subtract,
        Multiply,
        Divide,
        FloorDivide,
        Remainder,
    ];
    for (sign, operator) in signs.zip(operators) {
        let kind = parse_expression(&SourceMap::new("value", &format!("a {sign} b")), FileId::MAIN).unwrap().kind;
        assert!(matches!(kind, ExprKind::Chain(_, links) if links[0].operator == operator), "{sign}");
    }
    for (sign, expected) in [("=", None), ("+=", Some(Add)), ("-=", Some(Subtract)), ("*=", Some(Multiply))] {
        let file = parsed(&format!("var x = 0; after {{ x {sign}\n 1 }}; minimize x")).unwrap().file;
        let Declaration::After(body, _) = &file.declarations[1] else { panic!() };
        assert!(matches!(body[0].kind, StatementKind::Assign { operator, .. } if operator == expected), "{sign}");
    }
}

#[test]
fn a_keyword_is_a_name_everywhere_else() {
    let words = "param var def rule before after action free win lose minimize maximize strategy let for in break do \
                 together when charges cooldown within elif min roll chance turns enum timer start import recharge turn count d20 sort";
    for word in words.split(' ') {
        let text = "var X = 1
            action X when X > 0 and\n X < 9 // X charges 2 cooldown 1 {\n X += X\n if X > 1 { X = 0 }\n X *=\n X\n }
            action a when X > 1 { for i in 1..2 { X = X // X; break } }
            win X > 5
            minimize X within X turns
            strategy X { X when X > 0\n X\n a }";
        for text in [text, "var X = [1]\n after { if true { }\n X[1] = 2 }\n maximize X[1]"] {
            parsed(&text.replace('X', word)).unwrap_or_else(|error| panic!("{error}"));
        }
    }
}

#[test]
fn scope_is_lexical() {
    let text = "def min(a) = min(a, 0)
        rule r { let hp = 1; if hp > 0 { let x = 1 } else { let x = 2 }; let x = 3 }
        var hp = min(1)
        action hp[i in 1..2, j in i..2] when i < j { do r }
        minimize hp";
    parsed(text).unwrap_or_else(|error| panic!("{error}"));
    assert!(parsed("var x = 0; after { if true { let y = 1 }; x = y }; minimize x").is_err());
}

#[test]
fn chance_is_the_goal_unless_it_is_a_users_name() {
    let aim = |text| match parsed(text).unwrap().file.declarations.pop() {
        Some(Declaration::Goal(goal)) => goal.aims[0].clone(),
        _ => panic!(),
    };
    assert!(matches!(aim("maximize chance within 3 turns"), Aim::Chance(_)));
    assert!(matches!(aim("var chance = 0; maximize chance"), Aim::Maximize(_)));
    let goal = |text| parse_goal(&SourceMap::new("--goal", text), FileId::MAIN);
    assert!(goal("minimize spent within 9 turns").unwrap().within.is_some());
    assert_eq!(goal("minimise turns").unwrap_err().diagnostics()[0].help(), Some("did you mean `minimize`?"));
}

#[test]
fn a_comment_on_its_line_describes_a_parameter() {
    let file = parsed("# title\nparam a = 1 # health \nparam b = 2\n# loose\nparam c = [ # costs\n1]\nminimize a")
        .unwrap()
        .file;
    let descriptions = file.declarations.iter().filter_map(|declaration| match declaration {
        Declaration::Param { description, .. } => Some(description.as_deref()),
        _ => None,
    });
    assert_eq!(descriptions.collect::<Vec<_>>(), [Some("health"), None, Some("costs")]);
}
