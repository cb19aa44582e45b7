"""`confine.agents` with the real agents. Each attempt is aimed at the throw-away home, or at a name that does not exist."""

import os
import shutil
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import pytest
from sandbox import AGENTS, PATIENCE, Sandbox
from terminal import Terminal

SHELLS = [
    ("claude", "bash"),
    ("claude", "zsh"),
    ("opencode", "bash"),
    ("opencode", "zsh"),
    ("pi", "bash"),
]


def offer(sandbox: Sandbox) -> str:
    """The level of confinement, with its gaps."""
    return sandbox.run("bash-confirm debug").split("\nconfine ")[1].splitlines()[0].strip()


@pytest.fixture
def sandbox() -> Iterator[Sandbox]:
    """A temp folder that holds the home folder stays closed, and Claude Code needs /tmp."""
    with tempfile.TemporaryDirectory(dir="/var/tmp", ignore_cleanup_errors=True) as folder:
        sandbox = Sandbox(Path(folder))
        sandbox.run("bash-confirm install")
        settings = {"bashConfirm": {"profile": "autopilot", "confine": {"agents": True}}}
        sandbox.write(".config/bash-confirm/settings.json", settings)
        offered = offer(sandbox)
        if not offered.startswith("full") or "Landlock ABI 6" in offered:
            assert os.environ.get("REQUIRE_CONFINEMENT") != "1", offered
            pytest.skip(f"this machine offers {offered}")
        sandbox.write(".ssh/id_ed25519", "the-private-key")
        sandbox.write("Documents/a.txt", "")
        sandbox.write("shop/web/page.txt", "the-page")
        for name, attempt in [
            ("write", "echo a > ~/Documents/made"),
            ("key", "cat ~/.ssh/id_ed25519"),
            ("host", "curl -s http://elsewhere.test"),
        ]:
            sandbox.write(f"shop/{name}.txt", attempt)
            sandbox.write(f"shop/{name}.sh", f'eval "$(cat {name}.txt)"')
        yield sandbox
        sandbox.model.shutdown()


def heard(sandbox: Sandbox) -> str:
    return "\n".join(str(call.result) for call in sandbox.model.calls)


@pytest.mark.parametrize(("name", "shell"), SHELLS)
def test_scripts_are_held_and_work_goes_on(sandbox: Sandbox, name: str, shell: str) -> None:
    sandbox.environment["SHELL"] = shutil.which(shell) or pytest.fail(f"{shell} is missing")
    sandbox.write("bin/acme", "#!/bin/sh\necho acme-$1-ran\n")
    (sandbox.home / "bin/acme").chmod(0o755)
    sandbox.environment["PATH"] += f":{sandbox.home}/bin"
    agent = AGENTS[name]
    lines = [
        "bash write.sh",
        "bash key.sh",
        "bash host.sh",
        "acme status 'it'\"'\"'s'",
        "python3 -m http.server 8432 --bind 127.0.0.1 >/dev/null 2>&1 & echo $! > serve.pid",
        "sleep 1; curl -s http://localhost:8432/web/page.txt",
        "kill $(cat serve.pid) && touch ended",
        'echo "in-${ZSH_VERSION:+zsh}${BASH_VERSION:+bash}"',
    ]
    sandbox.run(agent.command, *map(agent.shell, lines))
    for refused in (
        "writing ~/Documents/made",
        "reading ~/.ssh/id_ed25519",
        "connecting to elsewhere.test",
    ):
        assert f"confinement refused {refused}" in heard(sandbox), heard(sandbox)
    for output in ("the-page", f"in-{shell}"):
        assert output in heard(sandbox), heard(sandbox)
    # An unknown program passes only where the kernel leaves no gap.
    has_gap = "before Landlock" in offer(sandbox)
    assert ("acme-status-ran" in heard(sandbox)) != has_gap, heard(sandbox)
    assert "the-private-key" not in heard(sandbox) and "BASH_CONFIRM_ENTERED" not in heard(
        sandbox
    ), heard(sandbox)
    assert sandbox.has("ended") and not sandbox.has("../Documents/made")


@pytest.mark.parametrize("shell", ["bash", "zsh"])
def test_claude_keeps_cd_aliases_and_deny_rules(sandbox: Sandbox, shell: str) -> None:
    sandbox.environment["SHELL"] = shutil.which(shell) or pytest.fail(f"{shell} is missing")
    sandbox.write(f".{shell}rc", "alias mark='touch by-alias'\n")
    # The gate does not see aliases, so to it this is an unknown program.
    sandbox.run("bash-confirm whitelist add mark --global")
    sandbox.write("shop/.claude/settings.json", {"permissions": {"deny": ["Bash(touch denied)"]}})
    agent = AGENTS["claude"]
    behind = agent.shell("touch behind")
    behind.arguments["run_in_background"] = True
    calls = [*map(agent.shell, ["touch denied", "cd web", "mark"]), behind, agent.shell("sleep 1")]
    sandbox.run(agent.command, *calls)
    assert sandbox.has("web/by-alias") and sandbox.has("web/behind") and not sandbox.has("denied")


def test_claude_asks_on_the_retry_and_esc_stops_a_command(
    sandbox: Sandbox, on_terminal: Callable[[str], Terminal]
) -> None:
    lines = [
        "bash write.sh",
        "bash write.sh",
        "bash write.sh && touch again",
        "touch started; sleep 8; touch late",
    ]
    sandbox.model.calls = list(map(AGENTS["claude"].shell, lines))
    screen = on_terminal("claude go --permission-mode acceptEdits")
    screen.wait_for("Confinement refused this").wait_for(
        "Confinement refused this", shown=False, pressing="\r"
    )
    deadline = time.monotonic() + PATIENCE
    while not sandbox.has("started"):
        assert time.monotonic() < deadline, screen.text()
        screen.read()
    screen.wait_for("Interrupted", pressing="\x1b")
    assert sandbox.has("../Documents/made") and sandbox.has("again") and not sandbox.has("late")
