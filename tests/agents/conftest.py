from collections.abc import Callable, Iterator
from pathlib import Path

import pytest
from sandbox import Sandbox
from terminal import Terminal


@pytest.fixture
def sandbox(tmp_path: Path) -> Iterator[Sandbox]:
    sandbox = Sandbox(tmp_path)
    sandbox.run("bash-confirm install")
    yield sandbox
    sandbox.model.shutdown()


@pytest.fixture
def on_terminal(sandbox: Sandbox) -> Iterator[Callable[[str], Terminal]]:
    opened: list[Terminal] = []

    def start(command: str) -> Terminal:
        opened.append(Terminal(sandbox, command))
        return opened[-1]

    yield start
    for terminal in opened:
        terminal.child.close(force=True)
