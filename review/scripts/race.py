"""Times `reedswitch review` against a python-chess loop over Stockfish, on the same games.

Both get the same nodes for each position and the same number of cores.
"""

import argparse
import json
import os
import subprocess
import time
from collections.abc import Callable
from functools import partial
from multiprocessing import Pool
from pathlib import Path

import chess.engine
import chess.pgn


def analyse_share(args: argparse.Namespace, share: int) -> int:
    """The nodes that one Stockfish spends on its share of the games."""
    nodes = 0
    with args.games.open() as file, chess.engine.SimpleEngine.popen_uci(args.stockfish) as engine:
        games = list(iter(lambda: chess.pgn.read_game(file), None))
        # Dealt out by length, so that no core waits long for another.
        games.sort(key=lambda game: game.end().ply())
        for game in games[share :: args.threads]:
            for node in [game, *game.mainline()]:
                info = engine.analyse(node.board(), chess.engine.Limit(nodes=args.nodes), game=game)
                nodes += info.get("nodes", 0)
        # A process's time is counted only if its parent has waited for it.
        engine.quit()
    return nodes


def loop(args: argparse.Namespace) -> int:
    with Pool(args.threads) as pool:
        return sum(pool.map(partial(analyse_share, args), range(args.threads)))


def review(args: argparse.Namespace) -> int:
    limits = [f"--nodes={args.nodes}", f"--threads={args.threads}"]
    lines = subprocess.check_output([args.reedswitch, "review", args.games, "--json", *limits])
    return sum(json.loads(line)["nodes"] for line in lines.splitlines())


def measure(run: Callable[[argparse.Namespace], int], args: argparse.Namespace) -> list[float]:
    """Seconds by the clock, seconds of processor time, and nodes."""
    start, used = time.monotonic(), sum(os.times()[:4])
    nodes = run(args)
    wall, processor = time.monotonic() - start, sum(os.times()[:4]) - used
    print(f"{run.__name__:6} {wall:6.1f} s, {processor:6.1f} s of processor time, {nodes:,} nodes")
    return [wall, processor, nodes]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reedswitch")
    parser.add_argument("games", type=Path)
    parser.add_argument("--stockfish", default="stockfish")
    parser.add_argument("--nodes", type=int, default=50_000)
    parser.add_argument("--threads", type=int, default=os.cpu_count())
    args = parser.parse_args()
    ratios = (a / b for a, b in zip(measure(loop, args), measure(review, args), strict=True))
    print(
        "The loop takes {:.2f} times the time, {:.2f} the processor time, {:.2f} the nodes".format(
            *ratios
        )
    )


if __name__ == "__main__":
    main()
