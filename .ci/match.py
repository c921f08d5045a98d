"""Play a short match through python-chess, and fail on any illegal move, error or fallen flag."""

import logging
import sys
import time

import chess
import chess.engine

SECONDS, INCREMENT = 3.0, 0.03
# A shared machine can stall any process for a moment; a flag counts as fallen beyond this.
GRACE = 1.0

Options = dict[str, str | int | bool]
GAMES: list[tuple[chess.Board, Options, bool]] = [
    (chess.Board(), {"UCI_ShowWDL": True}, False),
    (chess.Board(), {"Threads": 2, "OwnBook": True}, True),
    (chess.Board.from_chess960_pos(77), {"Style": "Classic"}, False),
    (chess.Board(), {"Level": "B4", "B4_Depth": 3}, False),
]


class FailOnComplaint(logging.Handler):
    """python-chess only logs output that it cannot parse."""

    complaints = 0

    def emit(self, record: logging.LogRecord) -> None:
        self.complaints += 1
        print(f"python-chess: {record.getMessage()}")


def play(program: str, board: chess.Board, options: Options, ponder: bool) -> str:
    """Play one game with the options on White's side, and return how it ended."""
    start = chess.engine.SimpleEngine.popen_uci
    with start(program) as black, start(program) as white:
        white.configure(options)
        clocks = [SECONDS, SECONDS]
        while not (outcome := board.outcome(claim_draw=True)):
            limit = chess.engine.Limit(
                white_clock=clocks[chess.WHITE],
                black_clock=clocks[chess.BLACK],
                white_inc=INCREMENT,
                black_inc=INCREMENT,
            )
            started = time.monotonic()
            engine = white if board.turn else black
            move = engine.play(board, limit, info=chess.engine.INFO_ALL, ponder=ponder).move
            clocks[board.turn] -= time.monotonic() - started
            if clocks[board.turn] < -GRACE or not move or not board.is_legal(move):
                sys.exit(f"{options}: played {move} with {clocks} left in {board.fen()}")
            clocks[board.turn] = max(clocks[board.turn], 0) + INCREMENT
            board.push(move)
    return f"{outcome.result()} by {outcome.termination.name.lower()} after {board.ply()} plies"


def main() -> int:
    handler = FailOnComplaint(logging.WARNING)
    logging.getLogger("chess.engine").addHandler(handler)
    for board, options, ponder in GAMES:
        print(f"{options}: {play(sys.argv[1], board, options, ponder)}", flush=True)
    return 1 if handler.complaints else 0


if __name__ == "__main__":
    sys.exit(main())
