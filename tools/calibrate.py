#!/usr/bin/env python3
"""Measure the UCI_Elo scale with fastchess: each step against the next, and against Stockfish.

Example:
    tools/calibrate.py --engine target/release/reedswitch --openings balanced.epd
"""

import argparse
import math
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

LADDER = (600, 1000, 1400, 1800, 2200, 2600)
# Above 1800, Stockfish 15.1's own steps are far larger than their labels.
ANCHORS = (1400, 1600, 1800)
# Far more than our limited play ever uses, so that the clock never cuts it short.
OUR_LIMIT = "tc=600+1"


@dataclass(frozen=True)
class Match:
    """The first player's wins, losses and draws."""

    wins: int
    losses: int
    draws: int

    @property
    def games(self) -> int:
        return self.wins + self.losses + self.draws

    @property
    def score(self) -> float:
        return (self.wins + self.draws / 2) / self.games

    def describe(self) -> str:
        """The score, and the Elo difference with its 95% interval."""
        variance = (self.wins + self.draws / 4) / self.games - self.score**2
        margin = 1.96 * math.sqrt(variance / self.games)
        low, elo, high = (self.elo(self.score + side * margin) for side in (-1, 0, 1))
        return (
            f"+{self.wins} -{self.losses} ={self.draws}, {self.score:.1%}, "
            f"{elo:+.0f} Elo ({low:+.0f} to {high:+.0f})"
        )

    def elo(self, score: float) -> float:
        """A clean sweep counts as if half a game had been dropped."""
        score = min(max(score, 0.5 / self.games), 1 - 0.5 / self.games)
        return 400 * math.log10(score / (1 - score))


def limited(program: str, name: str, elo: int, limits: list[str]) -> list[str]:
    """Return fastchess's arguments for one engine at one rating."""
    path = str(Path(program).resolve()) if Path(program).exists() else program
    options = ["option.UCI_LimitStrength=true", f"option.UCI_Elo={elo}"]
    return ["-engine", f"cmd={path}", f"name={name}-{elo}", *limits, *options]


def stockfish_limits(elo: int) -> list[str]:
    """Stockfish 15.1 picks its move at a depth that its rating fixes; deeper search is wasted."""
    level = max((elo - 1346.6) / 143.4, 0) ** (1 / 0.806)
    return [OUR_LIMIT, f"depth={math.ceil(level) + 1}"]


def play(args: argparse.Namespace, players: list[str]) -> Match:
    """Play one match to the end of every game, with no adjudication."""
    openings = [f"file={args.openings.resolve()}", "format=epd", "order=random"]
    rounds = ["-rounds", str(max(args.games // 2, 1)), "-repeat"]
    command = [args.fastchess, *players, "-openings", *openings, *rounds]
    command += ["-concurrency", str(args.concurrency)]
    with tempfile.TemporaryDirectory() as folder:  # fastchess saves its state where it runs.
        run = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    results = re.findall(r"Wins: (\d+), Losses: (\d+), Draws: (\d+)", run.stdout)
    if not results:
        sys.exit(f"fastchess gave no result:\n{run.stdout}{run.stderr}")
    return Match(*map(int, results[-1]))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--engine", default="reedswitch")
    parser.add_argument("--stockfish", default="stockfish", help="version 15.1")
    parser.add_argument("--fastchess", default="fastchess", help="on PATH, or an absolute path")
    parser.add_argument("--openings", type=Path, required=True, help="an EPD file")
    parser.add_argument("--games", type=int, default=100, help="for each match")
    parser.add_argument("--concurrency", type=int, default=1)
    parser.add_argument("--ladder", type=int, nargs="*", default=LADDER)
    parser.add_argument("--anchors", type=int, nargs="*", default=ANCHORS)
    args = parser.parse_args()

    def ours(elo: int) -> list[str]:
        return limited(args.engine, "Reedswitch", elo, [OUR_LIMIT])

    try:
        for elo in args.anchors:
            theirs = limited(args.stockfish, "Stockfish", elo, stockfish_limits(elo))
            result = play(args, ours(elo) + theirs)
            print(f"{elo} against Stockfish's {elo}: {result.describe()}", flush=True)
        for low, high in pairwise(args.ladder):
            result = play(args, ours(high) + ours(low))
            print(f"{high} against {low}: {result.describe()}", flush=True)
    except OSError as error:
        sys.exit(f"cannot run {args.fastchess}: {error.strerror}")


if __name__ == "__main__":
    main()
