"""List what python-chess finds in a Polyglot book: list_moves.py BOOK FEN.

Prints the key, move and weight of every entry that the position can lead to.
"""

import sys

import chess.polyglot


def walk(book: chess.polyglot.MemoryMappedReader, board: chess.Board, seen: set[int]) -> None:
    """Print the moves of a position that is new, and of all that follow it."""
    key = chess.polyglot.zobrist_hash(board)
    if key in seen:
        return
    seen.add(key)
    for entry in list(book.find_all(board, minimum_weight=0)):
        print(f"{key:016x} {entry.move.uci()} {entry.weight}")
        board.push(entry.move)
        walk(book, board, seen)
        board.pop()


if __name__ == "__main__":
    with chess.polyglot.open_reader(sys.argv[1]) as reader:
        walk(reader, chess.Board(sys.argv[2]), set())
