#!/usr/bin/env python3
"""Measures an engine in endings of four men, with Syzygy tables as the judge and the defender.

The engine itself gets no tables. Example:
    tools/endings.py target/release/reedswitch /path/to/syzygy --games 10 --draws 300
"""

import argparse
import random
from pathlib import Path

import chess
import chess.engine
import chess.syzygy

TEXTBOOK = ("KBNvK", "KQvKR", "KBBvK")
# Shorter wins prove little.
LEAST_PLIES = 20


def placed(ending: str, rng: random.Random) -> chess.Board:
    """A random position of an ending such as KQvKR in which the game is not over."""
    white, black = ending.split("v")
    men = [chess.Piece.from_symbol(letter) for letter in white + black.lower()]
    while True:
        board = chess.Board(None)
        board.set_piece_map(dict(zip(rng.sample(range(64), len(men)), men, strict=True)))
        board.turn = rng.random() < 0.5
        if board.is_valid() and not board.is_game_over():
            return board


def longest_defence(board: chess.Board, tables: chess.syzygy.Tablebase) -> chess.Move:
    """The move with the best result, and then with the most plies to a capture or mate."""

    def merit(move: chess.Move) -> tuple[int, int]:
        after = board.copy(stack=False)
        after.push(move)
        return -tables.probe_wdl(after), tables.probe_dtz(after)

    return max(board.legal_moves, key=merit)


def is_won(program: str, board: chess.Board, tables: chess.syzygy.Tablebase, time: float) -> bool:
    """Plays White in a new process, which has no table yet."""
    with chess.engine.SimpleEngine.popen_uci(program) as engine:
        while not (board.is_game_over() or board.is_fifty_moves() or board.is_repetition()):
            if board.turn == chess.WHITE:
                move = engine.play(board, chess.engine.Limit(time=time)).move
            else:
                move = longest_defence(board, tables)
            board.push(move or chess.Move.null())
    return board.is_checkmate() and board.turn == chess.BLACK


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engine")
    parser.add_argument("syzygy", type=Path, help="a folder with all tables of 3 and 4 men")
    parser.add_argument("--time", type=float, default=0.2, help="seconds a move")
    parser.add_argument("--games", type=int, default=10, help="for each textbook ending")
    parser.add_argument("--draws", type=int, default=300, help="drawn positions to score")
    parser.add_argument("--cold", action="store_true", help="a new process for each of those")
    args = parser.parse_args()
    rng = random.Random(1983)
    tables = chess.syzygy.open_tablebase(str(args.syzygy))

    for ending in TEXTBOOK:
        boards: list[chess.Board] = []
        while len(boards) < args.games:
            board = placed(ending, rng)
            if board.turn == chess.WHITE and tables.probe_dtz(board) >= LEAST_PLIES:
                boards.append(board)
        wins = sum(is_won(args.engine, board, tables, args.time) for board in boards)
        print(f"{ending}: {wins} of {args.games} won", flush=True)

    endings = sorted(path.stem for path in args.syzygy.glob("?????.rtbw"))
    draws: list[chess.Board] = []
    while len(draws) < args.draws:
        board = placed(rng.choice(endings), rng)
        if tables.probe_wdl(board) == 0:
            draws.append(board)
    misjudged = 0
    for batch in [[board] for board in draws] if args.cold else [draws]:
        with chess.engine.SimpleEngine.popen_uci(args.engine) as engine:
            for board in batch:
                score = engine.analyse(board, chess.engine.Limit(time=args.time))["score"]
                if abs(score.relative.score(mate_score=30000)) > 100:
                    print(f"{score.relative} for {board.fen()}")
                    misjudged += 1
    print(f"{misjudged} of {args.draws} draws scored over a pawn")


if __name__ == "__main__":
    main()
