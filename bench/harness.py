"""What every suite shares: builds, whole-process timing, peak memory and tables."""

import hashlib
import json
import os
import platform
import random
import statistics
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

BENCH = Path(__file__).resolve().parent
ROOT = BENCH.parent


class BenchError(Exception):
    """A build failed, a program failed, or answers differ."""


@dataclass(frozen=True)
class Command:
    arguments: Sequence[str | Path]
    stdin: Path = Path(os.devnull)

    def __str__(self) -> str:
        return " ".join(map(str, self.arguments))


@dataclass(frozen=True)
class Timing:
    """Wall seconds from start to exit, and what the command printed."""

    best: float
    median: float
    output: Path


@dataclass(frozen=True)
class Bench:
    duelist: Path
    scratch: Path
    rounds: int
    # Code Jam's large set for Dragon, if it was given. Its answers are in the `.ans` file beside it.
    official: Path | None

    def compile(self, source: Path, flags: Sequence[str] = ("-O2",)) -> Path:
        binary = self.scratch / source.stem
        if not binary.exists():
            capture(["g++", *flags, "-o", binary, source])
        return binary

    def race(self, commands: Sequence[Command], rounds: int) -> list[Timing]:
        """Time the commands in turn, so that a busy spell hits them all. Outputs last until the next race."""
        outputs = [self.scratch / f"output-{index}" for index in range(len(commands))]
        times: list[list[float]] = [[] for _ in commands]
        entrants = list(zip(commands, outputs, times, strict=True))
        chance = random.Random(1)
        for _ in range(rounds):
            # Whatever follows a slow command starts cold, so no command may always follow the same one.
            chance.shuffle(entrants)
            for command, output, seconds in entrants:
                seconds.append(time_once(command, output))
        return [
            Timing(min(seconds), statistics.median(seconds), output)
            for seconds, output in zip(times, outputs, strict=True)
        ]

    def peak_memory(self, command: Command) -> int:
        """The command's peak resident memory, in bytes."""
        report = self.scratch / "peak-memory"
        probe = self.compile(BENCH / "peak_memory.cpp")
        time_once(Command([probe, report, *command.arguments], command.stdin), Path(os.devnull))
        return int(report.read_text()) * (1 if platform.system() == "Darwin" else 1024)


def capture(arguments: Sequence[str | Path]) -> str:
    result = subprocess.run(arguments, cwd=ROOT, stdout=subprocess.PIPE, text=True, check=False)
    if result.returncode != 0:
        raise BenchError(f"`{Command(arguments)}` exited with {result.returncode}")
    return result.stdout


def install(*packages: str) -> Path:
    """The Python of the peers' environment, with these packages in it."""
    python = ROOT / "target/peers/bin/python"
    if not python.exists():
        capture([sys.executable, "-m", "venv", python.parent.parent])
    capture([python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", *packages])
    return python


def build_duelist() -> Path:
    messages = capture(["cargo", "build", "--release", "--bin", "duelist", "--message-format=json-render-diagnostics"])
    for line in messages.splitlines():
        if executable := json.loads(line).get("executable"):
            return Path(executable)
    raise BenchError("cargo built no executable")


def time_once(command: Command, output: Path) -> float:
    arguments = [str(argument) for argument in command.arguments]
    with command.stdin.open("rb") as source, output.open("wb") as sink:
        redirections = [(os.POSIX_SPAWN_DUP2, source.fileno(), 0), (os.POSIX_SPAWN_DUP2, sink.fileno(), 1)]
        start = time.perf_counter()
        _, status = os.waitpid(os.posix_spawn(arguments[0], arguments, os.environ, file_actions=redirections), 0)
        seconds = time.perf_counter() - start
    if status != 0:
        raise BenchError(f"`{command}` exited with {os.waitstatus_to_exitcode(status)}")
    return seconds


def require_same(subject: str, files: Sequence[Path]) -> None:
    if len({hashlib.sha256(file.read_bytes()).digest() for file in files}) != 1:
        raise BenchError(f"the answers to {subject} differ")


def describe_machine() -> str:
    processor = platform.machine()
    cpuinfo = Path("/proc/cpuinfo")
    if cpuinfo.exists():
        names = (line.partition(":")[2] for line in cpuinfo.read_text().splitlines() if line.startswith("model name"))
        processor = next(names, processor).strip()
    compilers = "; ".join(capture([compiler, "--version"]).splitlines()[0] for compiler in ("rustc", "g++"))
    return f"{processor}, {os.cpu_count()} cores, {platform.system()}, load {os.getloadavg()[0]:.1f}; {compilers}"


def print_table(title: str, header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    """Print a Markdown table."""
    widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
    print(f"\n{title}\n")
    for row in (header, ["-" * width for width in widths], *rows):
        print("| " + " | ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)) + " |", flush=True)
