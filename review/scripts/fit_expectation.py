"""Fits the curve from a score to the result that people get from it: SLOPE in src/finding.rs.

One position of each game is searched. Fit it again when the scale of the scores changes.
"""

import argparse
import gzip
import itertools
import math
import random
from collections.abc import Iterator
from pathlib import Path

import chess
import chess.engine

POINTS = {"1-0": 1.0, "1/2-1/2": 0.5, "0-1": 0.0}
# Beyond this, games are lost by the clock and not on the board.
MOST_CENTIPAWNS = 1000


def positions(path: Path) -> Iterator[tuple[chess.Board, float]]:
    """A position of each finished game, and White's points. The moves must be bare SAN."""
    rng = random.Random(1)
    for game in gzip.decompress(path.read_bytes()).decode().split("[Result ")[1:]:
        *moves, result = (word for word in game.rsplit("]", 1)[1].split() if word[-1] != ".")
        if result in POINTS and len(moves) >= 20:
            board = chess.Board()
            for move in moves[: rng.randrange(8, len(moves))]:
                board.push_san(move)
            yield board.copy(stack=False), POINTS[result]


def expected(slope: float, centipawns: float) -> float:
    return 1 / (1 + math.exp(-slope * centipawns))


def fit(samples: list[tuple[int, float]]) -> tuple[float, float]:
    """The likeliest slope, by Newton's method, and its standard error."""
    slope = 0.0
    for _ in range(20):
        gradient = sum(x * (y - expected(slope, x)) for x, y in samples)
        curvature = sum(x * x * expected(slope, x) * expected(slope, -x) for x, _ in samples)
        slope += gradient / curvature
    return slope, curvature**-0.5


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engine")
    parser.add_argument("games", type=Path, help="rated games, as .pgn.gz")
    parser.add_argument("--count", type=int, default=8000)
    parser.add_argument("--nodes", type=int, default=5000)
    args = parser.parse_args()
    samples = []
    with chess.engine.SimpleEngine.popen_uci(args.engine) as engine:
        limit = chess.engine.Limit(nodes=args.nodes)
        for board, points in itertools.islice(positions(args.games), args.count):
            score = engine.analyse(board, limit, info=chess.engine.INFO_SCORE)["score"]
            centipawns = score.white().score()
            if centipawns is not None and abs(centipawns) <= MOST_CENTIPAWNS:
                samples.append((abs(centipawns), points if centipawns >= 0 else 1 - points))
    slope, error = fit(samples)
    print(f"slope {slope:.5f} +- {error:.5f} from {len(samples)} positions")
    print("centipawns  games  scored  curve")
    for low, high in itertools.pairwise([0, 50, 100, 200, 300, 400, 600, MOST_CENTIPAWNS + 1]):
        band = [(y, expected(slope, x)) for x, y in samples if low <= x < high]
        scored, curve = (sum(column) / len(band) for column in zip(*band, strict=True))
        print(f"{low:4}-{high:<5} {len(band):6} {scored:7.1%} {curve:6.1%}")


if __name__ == "__main__":
    main()
