//! `stress` and `generate`, against programs with planted bugs.
#![cfg(unix)]

mod common;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

use common::Folder;
use serde_json::Value;

/// Each hit uses up one weapon, so the best are taken first.
const ARMOURY: &str = "
    param damage = [3, 1, 2]
    param foe_health = 4
    var foe = foe_health
    action use[i in 1..len(damage)] charges 1 { foe -= damage[i] }
    win foe <= 0
    minimize turns
";

fn contestant() -> &'static Path {
    static BUILT: OnceLock<PathBuf> = OnceLock::new();
    BUILT.get_or_init(|| {
        let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
        let (source, built) =
            (concat!(env!("CARGO_MANIFEST_DIR"), "/tests/programs/contestant.rs"), folder.path().join("it"));
        assert!(Command::new("rustc").args(["--edition=2024", source, "-o"]).arg(&built).status().unwrap().success());
        let kept = Path::new(env!("CARGO_TARGET_TMPDIR")).join("contestant");
        fs::rename(built, &kept).unwrap();
        kept
    })
}

fn stress_in(folder: &Folder, line: &str) -> (i32, Value) {
    let run = folder.run(&format!("stress --json {line}"));
    (run.status, serde_json::from_str(&run.out).unwrap_or_else(|_| panic!("{line}: {}", run.errors)))
}

fn against(bug: &str, flags: &str) -> String {
    format!("dragon B=0 D=0 --seed 1 {flags} -- '{}' '{bug}'", contestant().display())
}

/// The report, and the numbers of its input.
fn caught(bug: &str, kind: &str, flags: &str) -> (Value, Vec<u64>) {
    let (status, report) = stress_in(&Folder::with(""), &against(bug, flags));
    assert!(status == 1 && report["status"] == kind, "{bug}: {report}");
    let numbers = report["input"].as_str().unwrap().split_whitespace().map(|word| word.parse().unwrap()).collect();
    (report, numbers)
}

#[test]
fn each_kind_of_wrong_answer_is_found_and_shrunk() {
    for (bug, most) in [("float", 1 << 26), ("overflow", 1 << 30), ("multiple", 400_000), ("impossible", 7)] {
        let (report, numbers) = caught(bug, "wrong_answer", "--run-limit 0");
        assert!(numbers[0] == 1 && numbers[1..].iter().sum::<u64>() <= most, "{bug}: {report}");
        let folder = Folder::with("").and("input", report["input"].as_str().unwrap());
        assert_eq!(folder.run("judge dragon").out, report["expected"].as_str().unwrap());
        let again = Command::new("sh").args(["-c", report["command"].as_str().unwrap()]).output().unwrap();
        assert_eq!(String::from_utf8(again.stdout).unwrap(), report["actual"].as_str().unwrap());
        if let Some(plan) = report["plan"].as_str() {
            let parameters = report["parameters"].as_object().unwrap().iter();
            let parameters: String = parameters.map(|(name, value)| format!(" {name}={value}")).collect();
            let value = folder.json(&format!("replay dragon '{plan}'{parameters}"))["value"].clone();
            assert_eq!(report["expected"], format!("Case #1: {}\n", value.as_str().unwrap()));
        }
    }
}

#[test]
fn other_failures_are_told_apart() {
    let (report, numbers) = caught("slow", "time_out", "");
    assert_eq!((numbers[0], numbers[1], numbers[4]), (1, 1, 1), "{report}");
    let (report, numbers) = caught("crash", "crash", "--run-limit 0");
    assert!(
        numbers == [1, 2, 1, 3, 1, 0, 0] && report["errors"].as_str().unwrap().contains("divide by zero"),
        "{report}"
    );
    assert!(caught("nan", "unreadable_output", "--run-limit 0").0["reason"].as_str().unwrap().contains("nan"));
    assert!(
        caught("deaf", "unreadable_output", "--run-limit 0").0["reason"].as_str().unwrap().contains("the output ends")
    );
    assert!(caught("flood", "unreadable_output", "--run-limit 0").0["reason"].as_str().unwrap().contains("4 MiB"));
    assert_eq!(caught("stale", "wrong_answer", "--run-limit 0").1[0], 2);
}

#[test]
fn right_programs_pass() {
    let folder = Folder::with("");
    let ours =
        |fight| format!("{fight} --time-limit 1 --run-limit 0 -- '{}' judge {fight}", env!("CARGO_BIN_EXE_duelist"));
    let planted = ["none", "chatty"].map(|bug| against(bug, "--time-limit 1 --run-limit 0"));
    for line in ["dragon", "mushmom", "silksong"].map(ours).into_iter().chain(planted) {
        let (status, report) = stress_in(&folder, &line);
        assert!(status == 0 && report["status"] == "passed" && report["passed"] != "0", "{line}: {report}");
    }
    let run = folder.run(&format!("stress {}", against("none", "Hd=1..3 Ad=1 Hk=1..4 Ak=1,2 --run-limit 0")));
    assert!(run.out.starts_with("No mismatch in 24 cases, and there are no more."), "{}", run.out);
}

#[cfg(target_os = "linux")]
#[test]
fn no_child_outlives_its_run() {
    for (bug, limit, status) in [("fork", "0", "passed"), ("fork and hang", "0.5", "time_out")] {
        let folder = Folder::with("");
        let (_, report) = stress_in(&folder, &against(bug, &format!("Hd=1 Ad=1 Hk=1 Ak=1 --run-limit {limit}")));
        assert_eq!(report["status"], status);
        let children = children_in(&folder);
        assert!(children.len() == 2 && !children.iter().any(|child| child.exists()), "{children:?}");
    }
}

/// The folder under /proc of each process that left a file `child-ID`.
#[cfg(target_os = "linux")]
fn children_in(folder: &Folder) -> Vec<PathBuf> {
    let files = fs::read_dir(folder.command("list").get_current_dir().unwrap()).unwrap();
    let names = files.map(|file| file.unwrap().file_name().into_string().unwrap());
    names.filter_map(|name| name.strip_prefix("child-").map(|id| Path::new("/proc").join(id))).collect()
}

#[cfg(target_os = "linux")]
#[test]
fn no_child_outlives_a_signal() {
    use rustix::process::{Pid, Signal, kill_process_group};
    use std::os::unix::process::CommandExt;
    use std::process::Stdio;

    for signal in [Signal::INT, Signal::TERM, Signal::HUP, Signal::KILL] {
        let folder = Folder::with("");
        let mut command = folder.command(&format!("stress {}", against("fork and hang", "--run-limit 0")));
        let mut stress = command.process_group(0).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        while children_in(&folder).len() < 2 {
            assert!(stress.try_wait().unwrap().is_none());
            std::thread::sleep(std::time::Duration::from_millis(5));
        }
        kill_process_group(Pid::from_child(&stress), signal).unwrap();
        // Standard error stays open until the supervisor has ended too.
        assert!(!stress.wait_with_output().unwrap().status.success());
        assert!(!children_in(&folder).iter().any(|child| child.exists()), "{signal:?}");
    }
}

#[test]
fn a_child_that_was_inherited_is_left_alone() {
    let home = tempfile::tempdir().unwrap();
    // The first `cat` is inherited. The second is orphaned while the program runs.
    let script = r#"mkfifo first second begun
        cat first &
        (exec 3<second 4>first; cat begun; cat <&3 >&4 &) &
        exec "$0" stress dragon --run-limit 0 -- sh -c 'test -p begun && echo >begun && rm begun; echo wrong' >second"#;
    let mut shell = Command::new("sh");
    let output = shell.args(["-c", script, env!("CARGO_BIN_EXE_duelist")]).current_dir(&home).output().unwrap();
    assert!(output.status.code() == Some(1) && String::from_utf8_lossy(&output.stdout).contains("Expected:"));
}

#[test]
fn a_users_fight_has_a_layout_with_lists() {
    let program = |order: &str| {
        format!(
            "read n health; read all; hits=0\nfor it in $(printf '%s\\n' $all | {order}); do\n\
                 hits=$((hits + 1)); health=$((health - it)); [ $health -le 0 ] && echo \"$hits hits\" && exit 0\n\
                 done; echo 'NO WAY hits'"
        )
    };
    let folder = Folder::with(ARMOURY).and("right", program("sort -rn")).and("wrong", program("cat"));
    let line = "f.fight n=1..5 damage=1..9 foe_health=1..30 --input 'n foe_health; damage[n]' --output '{value|NO WAY} hits' --run-limit 0";
    assert_eq!(stress_in(&folder, &format!("{line} --time-limit 1 -- sh right")).0, 0);
    let (_, report) = stress_in(&folder, &format!("{line} --seed 2 -- sh wrong"));
    assert_eq!([&report["input"], &report["actual"], &report["plan"]], ["2 2\n1 2\n", "2 hits\n", "use[2]"]);
}

#[test]
fn a_chance_may_be_rounded_and_an_unproved_case_is_skipped() {
    let rules = "param p = 0.5\nparam foe = 1\nvar x = foe\naction a { if chance(p / 3) { x -= 1 } }\nwin x <= 0\nmaximize chance within 1 turns";
    let folder = Folder::with(rules);
    for (said, status) in [("0.333333", 0), ("1/3", 0), ("0.3333", 1)] {
        assert_eq!(
            stress_in(&folder, &format!("f.fight p=1 foe=1 --solve-limit 0 --run-limit 0 -- echo {said}")).0,
            status
        );
    }
    let (status, report) = stress_in(&folder, "f.fight p=1,4 foe=1 --solve-limit 0 --run-limit 0 -- echo 0.3333333");
    assert_eq!((status, &report["passed"], &report["skipped"]), (0, &"1".into(), &"1".into()));
    let (status, report) = stress_in(&folder, "potions H=1e9 K=1e9 P=1 --solve-limit 0.05 -- false");
    assert_eq!((status, &report["status"], &report["skipped"]), (3, &"stopped".into(), &"1".into()));
}

#[test]
fn bad_arguments_name_their_cause() {
    let folder = Folder::with(ARMOURY);
    for (line, words) in [
        ("dragon -- no-such-program", "cannot run"),
        ("dragon -- 'python3 main.py'", "no shell"),
        ("dragon Hd=1..1e18 -- true", "out of range"),
        ("dragon Hdd=1..3 -- true", "`Hd`"),
        ("f.fight --input 'n; damge[n]' -- true", "`damge` is neither"),
        ("f.fight --input 'damage[n]' -- true", "the length `n`"),
        ("f.fight --input 'foe_health[3]' -- true", "not a list"),
        ("f.fight --input '(damage' -- true", "cannot read"),
        ("f.fight n=1..1e9 --input 'n damage[n]' -- true", "is a length"),
        ("f.fight foe_health=1..9 --input damage -- true", "not told"),
        ("f.fight --output '{answer}' -- true", "{value|WORD}"),
    ] {
        let run = folder.run(&format!("stress {line}"));
        assert!(run.status == 2 && run.errors.contains(words), "{line}: {}", run.errors);
    }
}

#[test]
fn a_generated_set_is_right_varied_repeatable_and_safe() {
    let folder = Folder::with(ARMOURY);
    let home = folder.command("list").get_current_dir().unwrap().to_owned();
    let read = |name: &str| fs::read_to_string(home.join(name)).unwrap();
    assert_eq!(folder.json("generate dragon --count 8 --out a --seed 5")["cases"], "160");
    let mut all = String::new();
    for test in 1..=8 {
        assert_eq!(folder.run(&format!("judge dragon a/00{test}.in")).out, read(&format!("a/00{test}.out")));
        all += &(read(&format!("a/00{test}.in")) + &read(&format!("a/00{test}.out")));
    }
    assert!(
        ["\n1 1 1 1 0 0\n", "1000000000 1000000000", "1677721", "IMPOSSIBLE"].iter().all(|part| all.contains(part))
    );
    let first = read("a/008.in");
    fs::remove_file(home.join("a/001.in")).unwrap();
    let refused = folder.run("generate dragon --count 8 --out a --seed 6");
    assert!(refused.status == 2 && refused.errors.contains("--force") && !home.join("a/001.in").exists());
    for (seed, is_same) in [(6, false), (5, true)] {
        assert_eq!(folder.run(&format!("generate dragon --count 8 --out a --seed {seed} --force")).status, 0);
        assert_eq!(read("a/008.in") == first, is_same);
    }
    let run = folder.run("generate f.fight n=2 damage=1 foe_health=2,3 --input 'n foe_health; (damage)[n]' --out b");
    assert!(run.status == 0 && run.errors.contains("no more cases"));
    assert_eq!(["b/001.in", "b/001.out", "b/002.out"].map(read), ["2 2\n1\n1\n", "2\n", "IMPOSSIBLE\n"]);
}
