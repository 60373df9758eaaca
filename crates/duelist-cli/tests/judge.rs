//! `duelist judge`, through the real binary.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Output, Stdio};
use std::thread;

use duelist::classic::Classic;

const DRAGON: &str = "3\n11 5 16 5 0 0\n3 1 2 3 0 1\n4 1 3 3 0 1\n";
const DRAGON_ANSWERS: &str = "Case #1: 5\nCase #2: IMPOSSIBLE\nCase #3: 6\n";

fn start(arguments: &[&str]) -> Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_duelist"));
    command.arg("judge").args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command.spawn().unwrap()
}

fn judge(arguments: &[&str], input: impl AsRef<[u8]>) -> Output {
    let mut child = start(arguments);
    let (mut stdin, input) = (child.stdin.take().unwrap(), input.as_ref().to_vec());
    // The write fails when the input is refused before its end.
    thread::spawn(move || stdin.write_all(&input));
    child.wait_with_output().unwrap()
}

/// Feeds `piece` for as long as the child reads.
fn feed_forever(child: &mut Child, piece: &str) {
    let (mut stdin, block) = (child.stdin.take().unwrap(), piece.repeat(1000));
    thread::spawn(move || while stdin.write_all(block.as_bytes()).is_ok() {});
}

#[track_caller]
fn answers(output: Output) -> String {
    assert_eq!((output.status.code(), &*String::from_utf8_lossy(&output.stderr)), (Some(0), ""));
    String::from_utf8(output.stdout).unwrap()
}

#[track_caller]
fn assert_refused(output: &Output, parts: &[&str]) {
    let message = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(2), "wanted {parts:?}, got {message}");
    for part in parts {
        assert!(message.contains(part), "no {part:?} in {message}");
    }
}

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

#[test]
fn reads_a_file_a_dash_or_standard_input() {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(DRAGON.as_bytes()).unwrap();
    assert_eq!(answers(judge(&["dragon", file.path().to_str().unwrap()], "")), DRAGON_ANSWERS);
    assert_eq!(answers(judge(&["dragon", "-"], DRAGON)), DRAGON_ANSWERS);
    assert_eq!(answers(judge(&["dragon"], DRAGON)), DRAGON_ANSWERS);
    assert_eq!(answers(judge(&["dragon"], "0\n")), "");
}

#[test]
fn untidy_files_read_like_clean_ones() {
    let windows = format!("\u{feff}{}", DRAGON.replace('\n', "\r\n"));
    let inputs: [Vec<u8>; 14] = [
        utf16(&windows, u16::to_le_bytes),
        utf16(&windows, u16::to_be_bytes),
        utf16(DRAGON, u16::to_le_bytes),
        utf16(DRAGON, u16::to_be_bytes),
        windows.into(),
        DRAGON.replace('\n', "\r").into(),
        DRAGON.replace('\n', " \n\n\t").into(),
        DRAGON.replace('\n', "\n\u{feff}").into(),
        DRAGON.replace('\n', " ").into(),
        DRAGON.replace(' ', "\n").into(),
        DRAGON.replace(' ', "\t").into(),
        DRAGON.replace(' ', "\u{a0}").into(),
        DRAGON.replace(' ', "\u{3000}+00").into(),
        DRAGON.trim_end().into(),
    ];
    for input in inputs {
        assert_eq!(answers(judge(&["dragon"], &input)), DRAGON_ANSWERS, "{input:?}");
    }
}

#[test]
fn the_count_is_optional_in_every_layout() {
    let cases = "1 1 16777217 16777216\n39000000 1000000 110000000 3000000\n";
    for text in [cases.to_string(), format!("2\n{cases}"), format!("2 {cases}")] {
        for input in [text.replace('\n', " "), text.replace(' ', "\n"), text.replace(" 1677", "\n1677"), text] {
            assert_eq!(answers(judge(&["mushmom"], &input)), "2\n33\n", "{input:?}");
        }
    }
    assert_eq!(answers(judge(&["silksong"], "10 3 8 2")), "9\n");
    assert_eq!(answers(judge(&["silksong"], "1\n10 3\n8 2")), "9\n");
}

#[test]
fn bad_input_names_the_line_the_field_and_its_range() {
    let table: &[(&str, &str, &[&str])] = &[
        ("dragon", "", &["line 1:", "empty", "T ("]),
        ("silksong", " \n", &["line 1:", "empty", "H ("]),
        ("dragon", "two\n", &["line 1:", "`two`", "T ("]),
        ("dragon", "1\r\n\r\n1 1 x 1 0 0", &["line 3:", "`x`", "Hk (", "1 to 10^12"]),
        ("dragon", "1\n1 1 1.5 1 0 0", &["line 2:", "`1.5`", "Hk ("]),
        ("dragon", "1\n0 1 1 1 0 0", &["line 2:", "out of range", "Hd (", "1 to 10^12"]),
        ("dragon", "1\n1 1 1 1 -1 0", &["line 2:", "`-1` is out of range", "B (", "0 to 10^12"]),
        ("dragon", "1\n1 1 1 1 0 1000000000001", &["line 2:", "out of range", "D ("]),
        ("dragon", "1\n1 1 1 1 0", &["line 2:", "missing D (", "0 to 10^12"]),
        ("dragon", "2\n1 1 1 1 0\n1 1 1 1 0 0 0", &["line 2:", "missing D ("]),
        ("dragon", "2\n1 1 1 1 0 0 7\n1 1 1 1 0", &["line 2:", "extra `7`", "D ("]),
        ("dragon", "2\n1 1 1 1 0 0\n", &["line 2:", "before case 2", "line 1 is 2"]),
        ("dragon", "1\n1 1 1 1 0 0\n9 1 1 1 0 0", &["line 3:", "extra `9`", "line 1 is 1"]),
        ("dragon", "11 5 16 5 1 1\n", &["line 1:", "11 on line 1 was read as the count"]),
        ("dragon", "1000000000000000000\n", &["before case 1"]),
        ("mushmom", "1 1 1 18446744073709551617", &["line 1:", "out of range", "Y (", "10^18"]),
        ("mushmom", "1\n1\nx\n1\n", &["line 3:", "`x`", "X ("]),
        ("mushmom", "1\n1\nx\n1\n1\n", &["line 3:", "`x`", "B ("]),
        ("mushmom", "1 1 1\n1 1 1 1\n", &["line 1:", "missing Y ("]),
        ("mushmom", "7 1 1 1 1\n", &["line 1:", "extra number"]),
        ("mushmom", "1 1 \u{1b}[2J 1\n", &["`\\u{1b}[2J`"]),
        // By their totals alone, these three would pass as other cases.
        ("silksong", "2\n5 1 1 1\n5 1 1\n", &["line 3:", "missing S (", "0 to 10^18"]),
        ("silksong", "2\n5 1 1\n5 1 1 1\n", &["line 2:", "missing S ("]),
        ("silksong", "2 1 1 1\n5 1 1 1 9\n", &["line 2:", "extra `9`"]),
    ];
    for (fight, input, parts) in table {
        assert_refused(&judge(&[fight], input), parts);
    }
    assert_refused(&judge(&["dragon"], b"1\n1 \xff\xe2"), &["line 2:", "Ad ("]);
}

#[test]
fn only_sound_cases_before_an_error_are_answered() {
    for (input, printed) in [("10 3 8 2\n10 x", "9\n"), ("10 3 8 2\n10 3 8 2 7\n", "9\n"), ("10 3 8 2 1 1", "")] {
        let output = judge(&["silksong"], input);
        assert_refused(&output, &["line"]);
        assert_eq!(String::from_utf8_lossy(&output.stdout), printed, "{input:?}");
    }
}

#[test]
fn bad_arguments_are_refused() {
    assert_refused(&judge(&["mushroom"], ""), &["nearest name is `mushmom`"]);
    assert_refused(&judge(&["dragon", "no-such-file.in"], ""), &["cannot read no-such-file.in"]);
    assert_refused(&judge(&["dragon", "."], ""), &["cannot read ."]);
    assert_refused(&judge(&["dragon", "--threads", "0"], ""), &["--threads"]);
    assert!(answers(judge(&["--help"], "")).contains("duelist judge dragon cases.in"));
}

#[test]
fn endless_rubbish_is_refused() {
    for (fight, piece) in [("dragon", "9"), ("mushmom", "0"), ("mushmom", "\0"), ("silksong", "y\n")] {
        let mut child = start(&[fight]);
        feed_forever(&mut child, piece);
        assert_refused(&child.wait_with_output().unwrap(), &["line 1:"]);
    }
}

#[test]
fn endless_cases_stream_until_the_pipe_closes() {
    let mut child = start(&["silksong"]);
    feed_forever(&mut child, "10 3 8 2\n");
    let lines = BufReader::new(child.stdout.take().unwrap()).lines();
    assert_eq!(lines.take(50_000).filter(|line| line.as_ref().unwrap() == "9").count(), 50_000);
    assert_eq!(answers(child.wait_with_output().unwrap()), "");
}

#[test]
fn a_case_is_answered_before_the_next_arrives() {
    let mut child = start(&["mushmom"]);
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    for (case, answer) in [("9 5 100000000 1\r\n", "99999964"), ("10 357913942 1000000000 1\n", "3")] {
        child.stdin.as_mut().unwrap().write_all(case.as_bytes()).unwrap();
        assert_eq!(lines.next().unwrap().unwrap(), answer);
    }
    assert!(child.wait().unwrap().success());
}

/// Enough cases to cross buffers, batches and the spool's move to disk.
#[test]
fn random_cases_match_the_library_in_order() {
    let mut state = 1u64;
    let mut below = |bound: u64| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        ((u128::from(state) * u128::from(bound)) >> 64) as u64
    };
    for &fight in Classic::ALL {
        let (count, most_digits) = if fight == Classic::Dragon { (2000, 8) } else { (20_000, 18) };
        let (mut input, mut expected) = (format!("{count}\n"), String::new());
        for case in 1..=count {
            let mut numbers = Vec::new();
            for field in fight.fields() {
                let size = 10u64.pow(1 + below(most_digits) as u32);
                let number = field.least + below(size);
                // A wide space or a sign takes the tokeniser off its fast path.
                input += &format!("{}{number}", [" ", "\t ", "\u{2003}", " +"][below(4) as usize]);
                numbers.push(number);
            }
            input.push('\n');
            let value = fight.value(|position| numbers[position]).unwrap();
            let label = if fight == Classic::Dragon { format!("Case #{case}: ") } else { String::new() };
            expected += &format!("{label}{}\n", value.map_or("IMPOSSIBLE".into(), |value| value.to_string()));
        }
        let runs =
            [("1", input.replace('\n', " ").into()), ("3", utf16(&input, u16::to_le_bytes)), ("8", input.into())];
        for (threads, bytes) in runs {
            let printed = answers(judge(&[fight.name(), "--threads", threads], bytes));
            assert!(printed == expected, "{} differs on {threads} threads", fight.name());
        }
    }
}
