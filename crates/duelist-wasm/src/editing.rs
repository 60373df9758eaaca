//! What the controls and the editor need to know of the rules.

use duelist::{Error, Fight, Parameter, Setup, Symbol, SymbolKind, Value};
use duelist_json::page::{self, Call, Outline, Word};
use duelist_json::written;

use crate::placed;

/// The parameters are listed even if a value that was set is wrong, so that it can be put right.
pub(crate) fn outline(fight: &Fight, call: &Call) -> Result<serde_json::Value, Error> {
    let setup = call.request.setup();
    let with_sound_values = |_| {
        let add = |sound: Setup, (name, value): &(String, String)| {
            Some(sound.clone().parameter(name, value)).filter(|more| fight.parameters(more).is_ok()).unwrap_or(sound)
        };
        fight.parameters(&call.request.parameters.iter().fold(Setup::default(), add))
    };
    let parameters = fight.parameters(&setup).or_else(with_sound_values)?;
    let symbols = Symbol::declared(fight.source());
    let of_kind = |kind| symbols.iter().filter(move |it| it.kind == kind);
    let names = |kind| of_kind(kind).map(|it| it.name.clone()).collect();
    let choices = |value: &Value| {
        let Value::Name(name) = value else { return None };
        let owner = &of_kind(SymbolKind::Member).find(|it| it.name == *name)?.form;
        Some(of_kind(SymbolKind::Member).filter(|it| it.form == *owner).map(|it| it.name.clone()).collect())
    };
    let control = |Parameter { name, description, value, .. }| page::Parameter {
        name,
        description,
        choices: choices(&value),
        value: spelt(&value),
    };
    Ok(written(Outline {
        parameters: parameters.into_iter().map(control).collect(),
        strategies: names(SymbolKind::Strategy),
        enemies: of_kind(SymbolKind::EnemyAction).next().map(|_| names(SymbolKind::EnemyStrategy)),
        problems: fight.measure(&setup).err().map_or(Vec::new(), |error| placed(call, error.diagnostics())),
    }))
}

/// With decimals, and with a line for each row of a table.
fn spelt(value: &Value) -> String {
    match value {
        Value::Number(number) => duelist_json::decimal(number),
        Value::List(entries) => {
            let is_table = matches!(entries.first(), Some(Value::List(_) | Value::Record(_)));
            format!("[{}]", entries.iter().map(spelt).collect::<Vec<_>>().join(if is_table { ",\n " } else { ", " }))
        }
        Value::Record(fields) => {
            let fields: Vec<_> = fields.iter().map(|(name, value)| format!("{name}: {}", spelt(value))).collect();
            format!("{{{}}}", fields.join(", "))
        }
        other => other.to_string(),
    }
}

pub(crate) fn words(rules: &str, units: usize) -> Vec<Word> {
    let mut counted = 0;
    let is_before = |letter: &char| {
        counted += letter.len_utf16();
        counted <= units
    };
    let offset = rules.chars().take_while(is_before).map(char::len_utf8).sum();
    let word = |Symbol { name, kind, form, help, .. }| Word { name, kind: noun(kind), form, help };
    Symbol::at(rules, offset).into_iter().map(word).collect()
}

fn noun(kind: SymbolKind) -> &'static str {
    match kind {
        SymbolKind::Function => "function",
        SymbolKind::Parameter => "parameter",
        SymbolKind::Variable => "variable",
        SymbolKind::Constant => "constant",
        SymbolKind::Enum => "enum",
        SymbolKind::Member => "value",
        SymbolKind::Field => "field",
        SymbolKind::Rule => "rule",
        SymbolKind::Action => "action",
        SymbolKind::EnemyAction => "enemy action",
        SymbolKind::Strategy | SymbolKind::EnemyStrategy => "strategy",
        _ => "keyword",
    }
}
