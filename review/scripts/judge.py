"""Checks a review against Stockfish, whose answers are kept in a file and computed only once.

judge.py sample RATED.pgn.gz --games 30 --seed 1 > games.pgn
judge.py verdicts reviewed.pgn --answers answers.jsonl
judge.py puzzles puzzles.epd --answers answers.jsonl
"""

import argparse
import gzip
import json
import math
import random
from collections.abc import Iterator
from pathlib import Path

import chess
import chess.engine
import chess.pgn

LICHESS_SLOPE = 0.00368208
MARKS = {chess.pgn.NAG_MISTAKE, chess.pgn.NAG_BLUNDER}
GRAVE, HARMLESS, CLEAR_MARGIN = 20, 3, 10
# A second opinion has this many times the nodes. It is asked where the two disagree or come within
# some points of that, so that it can count against us too.
SECOND_OPINION, NEARLY = 10, 3


def points(centipawns: int) -> float:
    return 100 / (1 + math.exp(-LICHESS_SLOPE * centipawns))


class Oracle:
    def __init__(self, program: str, answers: Path) -> None:
        self.engine = chess.engine.SimpleEngine.popen_uci(program)
        self.answers = answers
        rows = answers.read_text().splitlines() if answers.exists() else []
        self.known: dict[str, list[tuple[str, int]]] = dict(map(json.loads, rows))

    def lines(self, board: chess.Board, nodes: int, count: int = 1) -> list[tuple[str, int]]:
        """The best moves, with their centipawns for the side to move."""
        key = f"{board.fen()} {nodes} {count}"
        if key not in self.known:
            infos = self.engine.analyse(board, chess.engine.Limit(nodes=nodes), multipv=count)
            self.known[key] = [
                (
                    info.get("pv", [chess.Move.null()])[0].uci(),
                    info["score"].relative.score(mate_score=10_000),
                )
                for info in infos
            ]
            with self.answers.open("a") as file:
                print(json.dumps([key, self.known[key]]), file=file)
        return self.known[key]

    def loss(self, node: chess.pgn.ChildNode, nodes: int) -> float:
        after = self.lines(node.board(), nodes)[0][1]
        best, before = self.lines(node.parent.board(), nodes)[0]
        return 0 if best == node.uci() else points(before) - points(-after)


def moves(path: Path) -> Iterator[chess.pgn.ChildNode]:
    """Each game's from its end, so that Stockfish's hash table helps it."""
    with path.open() as file:
        while game := chess.pgn.read_game(file):
            yield from reversed(list(game.mainline()))


def check_verdicts(oracle: Oracle, path: Path, nodes: int) -> None:
    first, second = [], []
    for node in moves(path):
        loss, is_marked = oracle.loss(node, nodes), bool(node.nags & MARKS)
        first.append((loss, is_marked))
        if loss < HARMLESS + NEARLY if is_marked else loss >= GRAVE - NEARLY:
            deeper = oracle.loss(node, SECOND_OPINION * nodes)
            print(node.parent.board().fen(), node.san(), node.nags, f"{loss:.0f} {deeper:.0f}")
            loss = deeper
        second.append((loss, is_marked))
    for title, rows in ("First opinion", first), ("Second opinion", second):
        grave = [is_marked for loss, is_marked in rows if loss >= GRAVE]
        harmless = [loss < HARMLESS for loss, is_marked in rows if is_marked]
        print(
            f"{title}, {len(rows)} moves: {sum(grave)} of {len(grave)} grave ones are marked; "
            f"{sum(harmless)} of {len(harmless)} marked ones are harmless"
        )


def check_puzzles(oracle: Oracle, path: Path, nodes: int) -> None:
    margins = []
    for row in path.read_text().splitlines():
        board = chess.Board()
        answer = board.set_epd(row)["bm"]
        (best, score), (_, rival) = oracle.lines(board, nodes, 2)
        is_same = answer == [chess.Move.from_uci(best)]
        margins.append(points(score) - points(rival) if is_same else 0)
        if margins[-1] < CLEAR_MARGIN:
            print(row, best, score, rival)
    clear = sum(margin >= CLEAR_MARGIN for margin in margins)
    print(f"{clear} of {len(margins)} are clear; the least margin is {min(margins):.0f} points")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("task", choices=["sample", "verdicts", "puzzles"])
    parser.add_argument("file", type=Path)
    parser.add_argument("--games", type=int, default=30)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--stockfish", default="stockfish")
    parser.add_argument("--nodes", type=int, default=50_000)
    parser.add_argument("--answers", type=Path, default=Path("answers.jsonl"))
    args = parser.parse_args()
    if args.task == "sample":
        games = gzip.decompress(args.file.read_bytes()).decode().split("[Result ")[1:]
        for game in random.Random(args.seed).sample(games, args.games):
            print(f"[Result {game}", end="")
        return
    oracle = Oracle(args.stockfish, args.answers)
    with oracle.engine:
        check = check_verdicts if args.task == "verdicts" else check_puzzles
        check(oracle, args.file, args.nodes)


if __name__ == "__main__":
    main()
