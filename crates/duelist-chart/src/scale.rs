//! Where a number stands on an axis, and the round numbers that label it.

use duelist::Number;

/// A label, at a share of the way along its axis.
pub(super) type Tick = (f64, String);

#[derive(Clone, Copy)]
pub(super) struct Scale {
    /// The ends, or their logarithms.
    low: f64,
    high: f64,
    is_log: bool,
    /// Whether only whole numbers may be ticks.
    is_whole: bool,
}

impl Scale {
    /// An even scale from the least of the values to the greatest.
    pub(super) fn linear(values: &[f64]) -> Scale {
        let [low, high] = [f64::min, f64::max].map(|pick| values.iter().copied().reduce(pick).unwrap_or(0.0));
        // Ticks could not tell such close values apart.
        let (low, high) = match high - low > (1e-11 * high.abs()).max(1e-290) {
            true => (low, high),
            false if high.abs() <= 1e-280 => (0.0, 1.0),
            false => (low.min(0.0), high.max(0.0)),
        };
        Scale { low, high, is_log: false, is_whole: values.iter().all(|value| value.fract() == 0.0) }
    }

    /// A logarithmic scale if an even one would crowd half of the values at its low end. Chances stay even.
    pub(super) fn fitting(values: &[f64]) -> Scale {
        let even = Scale::linear(values);
        let crowded = values.iter().filter(|&&value| even.share(value) < 0.04).count();
        if even.low > 0.0 && even.high > (100.0 * even.low).max(1.0) && 2 * crowded >= values.len() {
            return Scale { low: even.low.log10(), high: even.high.log10(), is_log: true, ..even };
        }
        even
    }

    /// Adds a share of its length at both ends.
    pub(super) fn padded(self, share: f64) -> Scale {
        let room = (self.high - self.low) * share;
        Scale { low: self.low - room, high: self.high + room, ..self }
    }

    pub(super) fn share(self, value: f64) -> f64 {
        ((if self.is_log { value.log10() } else { value }) - self.low) / (self.high - self.low)
    }

    /// The name of an axis with this scale.
    pub(super) fn title(self, name: &str) -> String {
        if self.is_log { format!("{name} (log scale)") } else { name.into() }
    }

    /// Round numbers that cut the scale into at most this many parts.
    pub(super) fn ticks(self, parts: u8) -> Vec<Tick> {
        let rough = (self.high - self.low) / f64::from(parts);
        let rough = if self.is_whole || self.is_log { rough.max(1.0) } else { rough };
        let power = rough.log10().floor() as i32;
        let fits = |&(digit, power): &(f64, i32)| digit * 10f64.powi(power) >= rough * 0.999;
        let (digit, power) =
            [(1.0, power), (2.0, power), (5.0, power)].into_iter().find(fits).unwrap_or((1.0, power + 1));
        let step = digit * 10f64.powi(power);
        let multiples = (self.low / step - 1e-6).ceil() as i64..=(self.high / step + 1e-6).floor() as i64;
        let largest = self.low.abs().max(self.high.abs());
        let tick = |multiple: i64| {
            let place = multiple as f64 * step;
            let label = match self.is_log {
                true => written(1, place as i32, self.high > 6.5 || self.low < -4.5),
                false => {
                    let has_few_digits = largest / step < 1e4 || largest >= 1e15;
                    written(multiple * digit as i64, power, !(1e-4..1e7).contains(&largest) && has_few_digits)
                }
            };
            ((place - self.low) / (self.high - self.low), label)
        };
        multiples.map(tick).collect()
    }
}

/// Ticks for cells side by side that stand for `first`, `first + step` and so on. The axis has room for `room` cells.
pub(super) fn cell_ticks(first: f64, step: f64, count: f64, room: f64) -> Vec<Tick> {
    let ends = [first, first + step * (count - 1.0)];
    let scale = Scale { is_whole: first.fract() == 0.0 && step.fract() == 0.0, ..Scale::linear(&ends) };
    let place = |share: f64| ((scale.low + share * (scale.high - scale.low) - first) / step + 0.5) / room;
    let ticks = scale.ticks(8).into_iter().map(|(share, label)| (place(share), label));
    ticks.filter(|(share, _)| (0.0..=1.0).contains(share)).collect()
}

/// A whole number with commas between its thousands.
pub(super) fn grouped(number: impl TryInto<i128>) -> String {
    Number::from(number.try_into().unwrap_or(i128::MAX)).grouped()
}

/// `digits` times ten to the `power`, from whole numbers, so that no rounding error shows.
fn written(digits: i64, power: i32, is_scientific: bool) -> String {
    let (sign, text) = (if digits < 0 { "−" } else { "" }, digits.unsigned_abs().to_string());
    let pointed =
        |whole: &str, rest: &str| format!("{whole}.{rest}").trim_end_matches('0').trim_end_matches('.').to_owned();
    if digits == 0 {
        "0".into()
    } else if is_scientific || power > 18 {
        let raised =
            |letter: char| letter.to_digit(10).and_then(|it| "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth(it as usize)).unwrap_or('⁻');
        let exponent: String = (power + text.len() as i32 - 1).to_string().chars().map(raised).collect();
        match pointed(&text[..1], &text[1..]).as_str() {
            "1" => format!("{sign}10{exponent}"),
            lead => format!("{sign}{lead}×10{exponent}"),
        }
    } else if power >= 0 {
        format!("{sign}{}", grouped(i128::from(digits).abs() * 10i128.pow(power.unsigned_abs())))
    } else {
        let places = power.unsigned_abs() as usize;
        let text = format!("{text:0>width$}", width = places + 1);
        let (whole, rest) = text.split_at(text.len() - places);
        format!("{sign}{}", pointed(whole, rest))
    }
}
