"""Judge random walks through the built-in book: judge_walks.py REEDSWITCH JUDGE [SEED].

JUDGE is another UCI engine. Its scores are a check on the book and never an input to it.
"""

import json
import random
import statistics
import subprocess
import sys

import chess.engine

WALKS = 100
DEPTH = 14
LOPSIDED_CENTIPAWNS = 150
MAX_PLIES = 60


def walk(program: str, rng: random.Random) -> chess.Board:
    """Play both sides by weight until the book has no move."""
    board = chess.Board()
    while board.ply() < MAX_PLIES:
        command = [program, "book", "show", "--json", "--fen", board.fen(en_passant="fen")]
        moves = json.loads(subprocess.check_output(command))["moves"]
        weights = [move["weight"] for move in moves]
        if not any(weights):
            break
        board.push_uci(rng.choices(moves, weights)[0]["uci"])
    return board


def main(program: str, judge: str, seed: str = "1") -> None:
    """Print the walks that end far from level, and a summary."""
    rng = random.Random(seed)
    boards = [walk(program, rng) for _ in range(WALKS)]
    lopsided = 0
    with chess.engine.SimpleEngine.popen_uci(judge) as engine:
        for board in boards:
            info = engine.analyse(board, chess.engine.Limit(depth=DEPTH))
            score = info["score"].white().score(mate_score=30_000)
            if abs(score) > LOPSIDED_CENTIPAWNS:
                lopsided += 1
                print(score, chess.Board().variation_san(board.move_stack))
    plies = [board.ply() for board in boards]
    print(f"{lopsided} of {WALKS} lopsided; plies: median {statistics.median(plies)}", end=", ")
    print(f"longest {max(plies)}; {len({board.epd() for board in boards})} different ends")


if __name__ == "__main__":
    main(*sys.argv[1:])
