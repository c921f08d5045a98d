"""Fits the curve from a score to the result that people get from it, for src/finding.rs.

Two positions of each game between equals are searched. Fit it again when the scale of the scores changes.
"""

import argparse
import gzip
import itertools
import math
import random
import re
from collections.abc import Iterator
from pathlib import Path

import chess
import chess.engine

POINTS = {"1-0": 1.0, "1/2-1/2": 0.5, "0-1": 0.0}
MATE = 100_000
BANDS = [0, 50, 100, 200, 300, 400, 600, 1000, 1500, MATE // 2, MATE]
# The stronger player is more often ahead and wins more often anyway, which would steepen the curve.
RATING_GAP = 100


def positions(path: Path) -> Iterator[tuple[chess.Board, float]]:
    """Positions of finished games, and White's points. The moves must be bare SAN."""
    rng = random.Random(1)
    for game in gzip.decompress(path.read_bytes()).decode().split("[Result ")[1:]:
        white, black = map(int, re.findall(r'Elo "(\d+)"', game))
        *moves, result = (word for word in game.rsplit("]", 1)[1].split() if word[-1] != ".")
        if result in POINTS and len(moves) >= 20 and abs(white - black) <= RATING_GAP:
            board = chess.Board()
            for ply in sorted(rng.sample(range(8, len(moves)), 2)):
                for move in moves[board.ply() : ply]:
                    board.push_san(move)
                yield board.copy(stack=False), POINTS[result]


def expected(scale: float, x: float) -> float:
    return 1 / (1 + math.exp(-scale * x))


def fit(samples: list[tuple[int, float]], knee: int) -> tuple[float, float, int]:
    """The log-likelihood and the likeliest scale for this knee, by Newton's method."""
    bent = [(math.asinh(centipawns / knee), y) for centipawns, y in samples]
    scale = 0.0
    for _ in range(8):
        gradient = sum(x * (y - expected(scale, x)) for x, y in bent)
        scale += gradient / sum(x * x * expected(scale, x) * expected(scale, -x) for x, _ in bent)
    likelihood = sum(math.log(expected(scale, x)) - (1 - y) * scale * x for x, y in bent)
    return likelihood, scale, knee


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engine")
    parser.add_argument("games", type=Path, help="rated games, as .pgn.gz")
    parser.add_argument("--count", type=int, default=12_000)
    parser.add_argument("--nodes", type=int, default=2000)
    args = parser.parse_args()
    samples = []
    with chess.engine.SimpleEngine.popen_uci(args.engine) as engine:
        limit = chess.engine.Limit(nodes=args.nodes)
        for board, points in itertools.islice(positions(args.games), args.count):
            score = engine.analyse(board, limit, info=chess.engine.INFO_SCORE)["score"]
            centipawns = score.white().score(mate_score=MATE)
            samples.append((abs(centipawns), points if centipawns >= 0 else 1 - points))
    undecided = [(x, y) for x, y in samples if x < BANDS[-3]]
    _, scale, knee = max(fit(undecided, knee) for knee in range(50, 1001, 25))
    print(f"SCALE {scale:.2f} and KNEE {knee}, from {len(samples)} positions")
    print("centipawns   cases  scored  curve  (the last row is mates)")
    for low, high in itertools.pairwise(BANDS):
        band = [(y, expected(scale, math.asinh(x / knee))) for x, y in samples if low <= x < high]
        scored, curve = (sum(column) / len(band) for column in zip(*band, strict=True))
        print(f"{low:5}-{high:<6} {len(band):6} {scored:7.1%} {curve:6.1%}")


if __name__ == "__main__":
    main()
