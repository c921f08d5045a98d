"""Presses keys in `play` on a pseudo-terminal. XDG_STATE_HOME must name a scratch folder."""

import os
import pty
import select
import subprocess
import sys
import termios
import time

PATIENCE = 60
ENTER, TAB, UP, CTRL_C, CTRL_D = "\r", "\t", "\x1b[A", "\x03", "\x04"
COLOURED_SQUARE = "\x1b[48;5;"


class Terminal:
    """The program on a terminal of 80 by 24, and all that it has drawn."""

    def __init__(self, *arguments: str, no_color: str = "") -> None:
        self.master, slave = pty.openpty()
        termios.tcsetwinsize(slave, (24, 80))
        environment = {"TERM": "xterm", "NO_COLOR": no_color}
        environment["XDG_STATE_HOME"] = os.environ["XDG_STATE_HOME"]
        command = [sys.argv[1], "play", *arguments]
        self.process = subprocess.Popen(
            command, stdin=slave, stdout=slave, stderr=slave, env=environment
        )
        self.drawn = b""

    def is_editing(self) -> bool:
        return not termios.tcgetattr(self.master)[3] & termios.ICANON

    def press(self, keys: str, expected: str) -> None:
        """Press keys, then wait for a text to be drawn and for the line editor to be back."""
        start, deadline = len(self.drawn), time.monotonic() + PATIENCE
        os.write(self.master, keys.encode())
        while expected.encode() not in self.drawn[start:] or not self.is_editing():
            if time.monotonic() > deadline:
                self.process.kill()
                sys.exit(f"no {expected!r} after {keys!r} in {self.drawn[-3000:]!r}")
            if select.select([self.master], [], [], 0.01)[0]:
                self.drawn += os.read(self.master, 1 << 16)

    def leave(self, keys: str) -> None:
        """Press keys that end the program, which must put the terminal back as it was."""
        os.write(self.master, keys.encode())
        while self.process.poll() is None:
            if select.select([self.master], [], [], 0.01)[0]:
                self.drawn += os.read(self.master, 1 << 16)
        assert self.process.returncode == 0 and not self.is_editing()


def main() -> None:
    terminal = Terminal("--level", "B1")
    terminal.press("", "Your move")
    terminal.press("h4" + ENTER, "depth ")
    terminal.press(ENTER, "Reedswitch plays 1...")
    terminal.press("a3" + ENTER, "Thinking")
    terminal.press(CTRL_C, "Reedswitch plays 2...")
    terminal.press("und" + TAB + ENTER, "Took back 2.a3")
    terminal.press(UP + ENTER, "Took back 1.h4")
    terminal.press("help" + ENTER, "Enter shows the board")
    terminal.press(ENTER, "Your move")
    terminal.press("computer both" + ENTER, "Self-play")
    terminal.press(CTRL_C, "Paused")
    terminal.press(CTRL_C, "Another Ctrl-C")
    terminal.leave(CTRL_C)
    assert COLOURED_SQUARE.encode() in terminal.drawn

    terminal = Terminal("--resume", no_color="1")
    terminal.press("", "Resumed after 1 move")
    terminal.press("computer none" + ENTER, "referees")
    terminal.press("setup 6k1/5ppp/8/8/8/8/r4PPP/1R4K1 w" + ENTER, "White to move.")
    terminal.press("Rb7" + ENTER, "Black to move")
    terminal.press("review" + ENTER, "find a better move")
    terminal.press("Rb8" + ENTER, "Enter goes on")
    terminal.press(ENTER, "You put right 1 of 1")
    terminal.leave(CTRL_D)
    assert COLOURED_SQUARE.encode() not in terminal.drawn and b" R " in terminal.drawn


if __name__ == "__main__":
    main()
