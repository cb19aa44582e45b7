"""A program on a pseudo-terminal, and the screen that a person would see."""

import time

import pexpect
import pyte
from sandbox import PATIENCE, Sandbox


class Screen(pyte.Screen):
    def report_device_status(self, mode: int = 0, **_: bool) -> None:
        """pyte's own fails on a query that Copilot sends."""

    def select_graphic_rendition(self, *attributes: int, **_: bool) -> None:
        """And on a setting that Gemini sends. Colours do not matter here."""


class Terminal:
    def __init__(self, sandbox: Sandbox, command: str) -> None:
        self.screen = Screen(120, 50)
        self.stream = pyte.ByteStream(self.screen)
        self.child: pexpect.spawn[bytes] = pexpect.spawn(
            "env",
            command.split(),
            cwd=sandbox.project,
            env=sandbox.environment,
            dimensions=(50, 120),
        )

    def text(self) -> str:
        return "\n".join(row.rstrip() for row in self.screen.display)

    def read(self) -> None:
        try:
            output = self.child.read_nonblocking(65536, timeout=0.1)
            self.stream.feed(output)
            if b"\x1b[6n" in output:
                self.child.send(f"\x1b[{self.screen.cursor.y + 1};1R")
        except pexpect.TIMEOUT:
            pass

    def wait_for(self, text: str, shown: bool = True, pressing: str = "") -> "Terminal":
        """`pressing` is repeated, as agents ignore keys just after a dialog has opened."""
        deadline = time.monotonic() + PATIENCE
        while (text in self.text()) != shown:
            assert time.monotonic() < deadline, f"waited for {text!r}:\n{self.text()}"
            self.child.send(pressing)
            self.read()
        return self

    def say(self, message: str) -> "Terminal":
        """Types a message, and sends it once the agent no longer takes the keys for a paste."""
        self.send(*message).wait_for(message)
        time.sleep(0.5)
        return self.send("\r")

    def send(self, *keys: str) -> "Terminal":
        """A key at a time, so that they are not taken for a paste."""
        for key in keys:
            self.child.send(key)
            self.read()
        return self
