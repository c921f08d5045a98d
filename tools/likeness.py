#!/usr/bin/env python3
"""Compare limited strength with people, in the rated games that its model has not seen.

Stockfish judges both sides' moves. Example:
    tools/likeness.py lichess.pgn.gz --engine target/release/reedswitch --judgements judged.json
"""

import argparse
import gzip
import json
import math
import random
import shutil
import zlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import chess
import chess.engine
import chess.pgn

COMPARED_MOVES = range(6, 36)
PROVISIONAL = 1500
SLIP, DISASTER = 5, 20
# Lichess's curve from centipawns to people's expected score.
PER_CENTIPAWN = 0.00368208
WORTH = {chess.PAWN: 1, chess.KNIGHT: 3, chess.BISHOP: 3, chess.ROOK: 5, chess.QUEEN: 9}


@dataclass(frozen=True)
class Choice:
    """A person's move: the one at this ply of a game."""

    game: list[chess.Move]
    ply: int
    elo: int
    can_mate: bool

    def board(self) -> chess.Board:
        board = chess.Board()
        for move in self.game[: self.ply]:
            board.push(move)
        return board


def mates(board: chess.Board, move: chess.Move) -> bool:
    board.push(move)
    is_mate = board.is_checkmate()
    board.pop()
    return is_mate


def leaves_piece(board: chess.Board, move: chess.Move) -> bool:
    """Whether a reply takes a piece that is loose or dearer than its taker, for a net loss."""
    won = WORTH.get(board.piece_type_at(move.to_square) or chess.KING, 0)
    after = board.copy(stack=False)
    after.push(move)
    for reply in after.generate_legal_captures():
        victim, taker = (
            WORTH.get(after.piece_type_at(square) or chess.PAWN, 0)
            for square in (reply.to_square, reply.from_square)
        )
        is_guarded = after.is_attacked_by(board.turn, reply.to_square)
        if victim - taker * is_guarded - won >= 2:
            return True
    return False


def held_out(path: Path, ratings: list[int]) -> Iterator[Choice]:
    """The choices of people within 100 of a rating, in the games that the trainer holds out."""
    with gzip.open(path, "rt") if path.suffix == ".gz" else path.open() as file:
        while game := chess.pgn.read_game(file):
            moves = list(game.mainline_moves())
            if zlib.crc32(" ".join(move.uci() for move in moves).encode()) % 10:
                continue
            board = game.board()
            for ply, move in enumerate(moves):
                elo = int(game.headers["WhiteElo" if board.turn else "BlackElo"])
                near = [rating for rating in ratings if rating - 100 <= elo < rating + 100]
                if near and elo != PROVISIONAL and board.fullmove_number in COMPARED_MOVES:
                    legal = list(board.legal_moves)
                    if len(legal) > 1:
                        yield Choice(moves, ply, near[0], any(mates(board, it) for it in legal))
                board.push(move)


class Judge:
    """Stockfish at a fixed depth, asked once about each move."""

    def __init__(
        self, engine: chess.engine.SimpleEngine, depth: int, known: dict[str, int]
    ) -> None:
        self.engine, self.depth, self.known = engine, depth, known

    def expected_score(self, board: chess.Board, move: chess.Move | None) -> float:
        key = f"{board.epd()} {self.depth} {move}"
        if key not in self.known:
            found = self.engine.analyse(
                board.copy(stack=False),
                chess.engine.Limit(depth=self.depth),
                root_moves=[move] if move else None,
                info=chess.engine.INFO_SCORE,
            )
            self.known[key] = found["score"].relative.score(mate_score=3000)
        return 100 / (1 + math.exp(-PER_CENTIPAWN * self.known[key]))

    def faults(self, board: chess.Board, move: chess.Move) -> list[str]:
        loss = self.expected_score(board, None) - self.expected_score(board, move)
        if loss < SLIP:
            return []
        size = "disasters" if loss >= DISASTER else "slips"
        return [size, "pieces left"] if leaves_piece(board, move) else [size]


def draw(engine: chess.engine.SimpleEngine, board: chess.Board, elo: int, seed: int) -> chess.Move:
    options: dict[str, int] = {"UCI_LimitStrength": True, "UCI_Elo": elo, "Seed": seed}
    limit = chess.engine.Limit(white_clock=600, black_clock=600)
    return engine.play(board, limit, game=object(), options=options).move or chess.Move.null()


def compare(
    engine: chess.engine.SimpleEngine, judge: Judge, choices: list[Choice], args: argparse.Namespace
) -> str:
    """One rating's row. Mates in one are rare, so every one is tried."""
    sample = random.Random(1).sample(choices, min(args.positions, len(choices)))
    ours: Counter[str] = Counter()
    theirs: Counter[str] = Counter()
    for seed, choice in enumerate(sample, start=1):
        board, played = choice.board(), choice.game[choice.ply]
        move = draw(engine, board, choice.elo, seed)
        theirs.update(judge.faults(board, played))
        ours.update(judge.faults(board, move))
        ours["same"] += move == played
    chances = [choice for choice in choices if choice.can_mate]
    for seed, choice in enumerate(chances, start=1):
        board = choice.board()
        theirs["missed"] += not mates(board, choice.game[choice.ply])
        ours["missed"] += not mates(board, draw(engine, board, choice.elo, seed))
    shares = (
        f"{name} {ours[name] / len(sample):.1%} ({theirs[name] / len(sample):.1%})"
        for name in ("slips", "disasters", "pieces left")
    )
    return (
        f"{len(sample)} positions, same move {ours['same'] / len(sample):.1%}, {', '.join(shares)}"
        f", of {len(chances)} mates in one missed {ours['missed']} ({theirs['missed']})"
    )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("games", type=Path, help="PGN with ratings, plain or gzipped")
    parser.add_argument("--engine", default="reedswitch")
    parser.add_argument("--stockfish", default="stockfish")
    parser.add_argument("--judgements", type=Path, required=True, help="keeps Stockfish's answers")
    parser.add_argument("--depth", type=int, default=8, help="Stockfish's")
    parser.add_argument("--positions", type=int, default=1500, help="for each rating")
    parser.add_argument("--ratings", type=int, nargs="+", default=[1100, 1500, 1900])
    args = parser.parse_args()
    for option, program in (("--engine", args.engine), ("--stockfish", args.stockfish)):
        if not shutil.which(program):
            parser.error(f"{option}: cannot find the program {program!r}")
    if not args.games.is_file():
        parser.error(f"cannot find the file {str(args.games)!r}")

    known = json.loads(args.judgements.read_text()) if args.judgements.exists() else {}
    choices = list(held_out(args.games, args.ratings))
    start = chess.engine.SimpleEngine.popen_uci
    print("People's figures are in brackets.")
    with start(args.engine) as engine, start(args.stockfish) as stockfish:
        engine.configure({"Hash": 1})
        for rating in args.ratings:
            own = [choice for choice in choices if choice.elo == rating]
            row = compare(engine, Judge(stockfish, args.depth, known), own, args) if own else "none"
            args.judgements.write_text(json.dumps(known))
            print(f"{rating}: {row}", flush=True)


if __name__ == "__main__":
    main()
