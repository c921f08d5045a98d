"""Plays and analyses with an engine through python-chess's XBoard client."""

import sys

import chess
import chess.engine
from chess.engine import Limit, SimpleEngine

MATE_IN_2 = "r5k1/5ppp/8/8/8/8/4RPPP/4R1K1 w - - 0 1"
LIMITS = (
    Limit(nodes=2000),
    Limit(depth=3),
    Limit(time=0.01),
    Limit(white_clock=1, black_clock=1, white_inc=0.01, black_inc=0.01, remaining_moves=60),
)


def play_out(engine: SimpleEngine, board: chess.Board) -> None:
    """Play a game to its end, under each kind of limit in turn."""
    while not board.is_game_over(claim_draw=True):
        limit = LIMITS[board.ply() % len(LIMITS)]
        move = engine.play(board, limit, game=id(board), ponder=True).move
        assert move is not None and board.is_legal(move), board.fen()
        board.push(move)


def check_requests(engine: SimpleEngine) -> None:
    """Root moves, a draw offer, a position that stands for the third time, and a spaced name."""
    engine.configure({"MoveOverhead": 30})
    a3 = chess.Move.from_uci("a2a3")
    assert engine.analyse(chess.Board(), Limit(depth=4), root_moves=[a3])["pv"][0] == a3

    board = chess.Board("4k3/8/8/8/8/8/3Q4/4K3 b - - 0 1")
    for is_offered in (False, True):
        result = engine.play(board, Limit(depth=5), draw_offered=is_offered)
        assert result.move is not None and result.draw_offered == is_offered, result
        board.push(result.move)
        board.push_san("Kf1" if is_offered else "Ke2")

    board = chess.Board()
    for move in ["Nf3", "Nf6", "Ng1", "Ng8"] * 2:
        board.push_san(move)
    result = engine.play(board, Limit(depth=3))
    assert result.move is not None and result.draw_offered, result


def main() -> None:
    boards = (chess.Board(), chess.Board.from_chess960_pos(700))
    with SimpleEngine.popen_xboard(sys.argv[1], timeout=60) as engine:
        for board in boards:
            play_out(engine, board)
        info = engine.analyse(chess.Board(MATE_IN_2), Limit(depth=6))
        assert info["score"].white() == chess.engine.Mate(2), info
        check_requests(engine)
    print(f"{len(boards)} games")


if __name__ == "__main__":
    main()
