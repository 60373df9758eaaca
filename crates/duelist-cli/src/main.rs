//! The `duelist` command.

mod advise;
mod bundled;
mod chance;
mod check;
mod exit;
mod find;
mod flags;
mod generate;
mod judge;
mod outlook;
mod output;
mod plot;
mod replay;
mod roster;
mod simulate;
mod solve;
mod stress;
mod sweep;
mod terminal;
mod testset;

use std::io::Write;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use exit::{Exit, Failure};

/// An exact solver for turn-based fights
#[derive(Parser)]
#[command(name = "duelist", version, after_help = "Example:\n  duelist solve dragon Hk=1e9")]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Solve(solve::Arguments),
    Replay(replay::Arguments),
    Check(check::Arguments),
    Advise(advise::Arguments),
    Simulate(simulate::Arguments),
    Sweep(sweep::Arguments),
    Find(find::Arguments),
    Judge(judge::Arguments),
    Stress(stress::Arguments),
    Generate(generate::Arguments),
    /// List the bundled fights
    #[command(after_help = "Example:\n  duelist list")]
    List,
    /// Print the rules of a fight
    #[command(after_help = "Example:\n  duelist show dragon > mine.fight")]
    Show(flags::FightName),
    /// Print a script that completes commands in your shell
    #[command(after_help = "Example:\n  source <(duelist completions bash)")]
    Completions {
        /// The shell that will read the script
        shell: clap_complete::Shell,
    },
}

fn main() -> ExitCode {
    // Clap would offer even a hidden command in completions.
    let outcome = match &std::env::args_os().collect::<Vec<_>>()[..] {
        [_, first, program @ ..] if first == stress::supervisor::FLAG && !program.is_empty() => {
            stress::supervisor::run(program)
        }
        _ => run(Arguments::parse().command),
    };
    let exit = match outcome {
        Ok(exit) => exit,
        Err(Failure(message)) => {
            terminal::tell(&message);
            Exit::BadInput
        }
    };
    ExitCode::from(exit as u8)
}

fn run(command: Command) -> Result<Exit, Failure> {
    match command {
        Command::Solve(arguments) => solve::run(&arguments),
        Command::Replay(arguments) => replay::run(&arguments),
        Command::Check(arguments) => check::run(&arguments),
        Command::Advise(arguments) => advise::run(&arguments),
        Command::Simulate(arguments) => simulate::run(&arguments),
        Command::Sweep(arguments) => sweep::run(&arguments),
        Command::Find(arguments) => find::run(&arguments),
        Command::Judge(arguments) => judge::run(&arguments),
        Command::Stress(arguments) => stress::run(&arguments),
        Command::Generate(arguments) => generate::run(&arguments),
        Command::List => bundled::list(),
        Command::Show(name) => bundled::show(&name),
        Command::Completions { shell } => {
            // clap_complete panics on a failed write, so it writes to memory.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "duelist", &mut script);
            output::plain().write_all(&script)?;
            Ok(Exit::Answer)
        }
    }
}
