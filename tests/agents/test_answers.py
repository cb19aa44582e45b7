"""A person's answers inside the real agents: what is remembered, and what is not."""

import json
import os
import re
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import pytest
from mock_model import Call
from sandbox import AGENTS, PATIENCE, TOOLS, Sandbox
from terminal import Terminal

Start = Callable[[str], Terminal]

ENTER, ESCAPE = "\r", "\x1b"
PUSH = "git push origin topic"
CODE = re.compile(r"allow\W+([2-9B-Z]{6})\b")
CHATS = {
    "codex": "codex --dangerously-bypass-hook-trust -s danger-full-access go",
    "gemini": "gemini -m gemini-2.5-flash -i go --approval-mode yolo",
    "opencode": "opencode -m mock/m --prompt go",
}
# Every program here that would use the network is a stand-in, and the remote is a folder.
DAY = [
    "git status --short && git switch -c topic",
    "cd web && npm ci; cd ..",
    "gh pr checks 3",
    "echo 'print(2)' > try.py && python3 try.py",
    "python3 -m http.server 8431 --bind 127.0.0.1 >serve.log 2>&1 & echo $! >serve.pid",
    "sleep 1; curl -s http://localhost:8431/notes.txt",
    "kill $(cat serve.pid)",
    "rm serve.log serve.pid try.py",
    "docker compose up -d && docker compose logs",
    "acme status api",
    "acme lint api",
    "acme lint web",
    "echo a >> notes.txt && git commit -qam One && git fetch && git rebase origin/main",
    "git push -u origin topic",
    "echo b >> notes.txt && git commit -qam Two",
    "git push",
    "gh pr create --title Topic --body Words",
    "touch finished",
]


@pytest.fixture
def shop(sandbox: Sandbox) -> Sandbox:
    """A project with a remote, under `autopilot`."""
    sandbox.write("shop/web/package.json", "{}")
    sandbox.write("shop/compose.yaml", "services: {db: {image: postgres}}")
    sandbox.write(".gitconfig", "[user]\nname = Test\nemail = test@example.com\n")
    for name in ("npm", "gh", "docker", "acme"):
        sandbox.write(f"bin/{name}", "#!/bin/sh\necho stand-in\n")
        (sandbox.home / "bin" / name).chmod(0o755)
    sandbox.environment["PATH"] = f"{sandbox.home}/bin:{sandbox.environment['PATH']}"
    remote = sandbox.home / "remote.git"
    steps = ["add .", "commit -qm Start", "branch -M main", f"init -q --bare {remote}"]
    for step in [*steps, f"remote add origin {remote}", "push -q origin main"]:
        sandbox.run(f"git {step}")
    sandbox.run("bash-confirm profile autopilot")
    sandbox.write("warned.json", {"skipDangerousModePermissionPrompt": True})
    sandbox.write(".copilot/config.json", {"trustedFolders": [str(sandbox.project)]})
    return sandbox


def claude(shop: Sandbox, mode: str) -> str:
    return f"claude go --permission-mode {mode} --settings {shop.home}/warned.json"


def endings(shop: Sandbox) -> list[str]:
    records = map(json.loads, shop.run("bash-confirm log --asked --json -n 0").splitlines())
    return [f"{record['outcome']} {record['by']}" for record in records]


def grants(shop: Sandbox) -> bool:
    return any(shop.home.glob(".local/state/bash-confirm/sessions/*.json"))


def wait_until(screen: Terminal, is_so: Callable[[], object]) -> None:
    deadline = time.monotonic() + PATIENCE
    while not is_so():
        assert time.monotonic() < deadline, screen.text()
        screen.read()
    if os.environ.get("SHOW_SCREENS"):
        print(screen.text())


def dialogs_of_a_day(shop: Sandbox, on_terminal: Start, mode: str) -> list[str]:
    """Says Yes to each of Claude Code's dialogs, and gives the start of their commands."""
    shop.model.calls = [AGENTS["claude"].shell(line) for line in DAY]
    screen, dialogs = on_terminal(claude(shop, mode)), list[str]()

    def has_run(call: Call) -> bool:
        """One dialog can follow another with no gap, so each is told by the command that it shows."""
        rows = [row.strip(" │") for row in screen.text().splitlines()]
        command = call.arguments["command"]
        if call.result is None and "Do you want to proceed?" in rows and command in rows:
            if command not in dialogs:
                dialogs.append(command)
            # Keys are ignored just after a dialog has opened, so this is repeated.
            screen.child.send(ENTER)
        return call.result is not None

    for call in shop.model.calls:
        wait_until(screen, partial(has_run, call))
    assert shop.has("finished")
    return [command.split(" -")[0] for command in dialogs]


@pytest.mark.parametrize("mode", ["bypassPermissions", "acceptEdits"])
def test_a_day_in_claude_has_four_dialogs(mode: str, shop: Sandbox, on_terminal: Start) -> None:
    dialogs = dialogs_of_a_day(shop, on_terminal, mode)
    assert dialogs == ["acme status api", "acme lint api", "git push", "gh pr create"]
    assert endings(shop) == ["allowed person"] * 4


@pytest.mark.parametrize(("set_up", "count"), [("uninstall", 8), ("init --yes", 3)])
def test_with_a_users_own_rules_the_gate_takes_dialogs_away(
    set_up: str, count: int, shop: Sandbox, on_terminal: Start
) -> None:
    git = ["status", "switch", "commit", "fetch", "rebase"]
    others = ["npm ci", "gh pr checks", "python3", "curl", "docker compose", "acme status"]
    allowed = [f"Bash({start}:*)" for start in [*(f"git {it}" for it in git), *others]]
    shop.write(".claude/settings.json", {"permissions": {"allow": allowed}})
    shop.run(f"bash-confirm {set_up}")
    dialogs = dialogs_of_a_day(shop, on_terminal, "acceptEdits")
    assert len(dialogs) == count, dialogs


def test_the_recipe_for_claudes_agent_sdk(shop: Sandbox, on_terminal: Start) -> None:
    page = (Path(__file__).parents[2] / "docs/recipes.md").read_text()
    shop.write("app/agent.mjs", page.split("```js\n")[1].split("```")[0])
    (shop.home / "app/node_modules").symlink_to(TOOLS / "node_modules")
    shop.write(".pi/agent/settings.json", {"bashConfirm": {"blockedCommands": ["^touch blocked"]}})
    lines = [
        "touch allowed",
        "touch blocked",
        "git push origin main:no",
        "git push origin main:yes",
    ]
    calls = shop.model.calls = [AGENTS["claude"].shell(line) for line in lines]
    screen = on_terminal(f"node {shop.home}/app/agent.mjs go")
    screen.wait_for("to no on origin").wait_for("Allow?").send("n\r")
    screen.wait_for("to yes on origin").send("y\r")
    wait_until(screen, lambda: calls[-1].result)
    assert shop.has("allowed") and not shop.has("blocked")
    branches = shop.run("git ls-remote origin")
    assert "heads/yes" in branches and "heads/no" not in branches


@pytest.mark.parametrize("mode", ["default", "acceptEdits", "auto", "bypassPermissions"])
@pytest.mark.parametrize("keys", ["2", ESCAPE], ids=["no", "esc"])
def test_a_no_grants_nothing(mode: str, keys: str, shop: Sandbox, on_terminal: Start) -> None:
    shop.model.calls = [AGENTS["claude"].shell(PUSH)]
    screen = on_terminal(claude(shop, mode)).wait_for("A yes also allows")
    time.sleep(1)
    screen.send(keys).wait_for("Interrupted").say("Leave it")
    wait_until(screen, lambda: endings(shop) == ["blocked person"])
    assert not grants(shop)


@pytest.mark.parametrize("mode", ["default", "acceptEdits", "auto", "dontAsk", "bypassPermissions"])
def test_a_headless_refusal_grants_nothing(mode: str, shop: Sandbox) -> None:
    shop.run(f"claude -p go --permission-mode {mode}", AGENTS["claude"].shell(PUSH))
    assert endings(shop) == ["blocked agent"] and not grants(shop)


def test_the_classifiers_approval_grants_nothing(shop: Sandbox, on_terminal: Start) -> None:
    first, second = shop.model.calls = [AGENTS["claude"].shell("acme status") for _ in range(2)]
    second.is_flagged = True
    screen = on_terminal(claude(shop, "auto"))
    wait_until(screen, lambda: endings(shop) == ["allowed agent", "blocked agent"])
    assert "stand-in" in str(first.result) and "stand-in" not in str(second.result)
    assert not grants(shop)


@pytest.mark.parametrize("answer", [ENTER, ESCAPE], ids=["yes", "esc"])
def test_copilots_dialog(answer: str, shop: Sandbox, on_terminal: Start) -> None:
    shop.model.calls = [AGENTS["copilot"].shell("git push origin main") for _ in range(2)]
    screen = on_terminal("copilot -i go --allow-all-tools")
    wait_until(screen, lambda: "A yes also allows" in screen.text())
    screen.wait_for("A yes also allows", shown=False, pressing=answer)
    if answer == ENTER:
        wait_until(screen, lambda: shop.model.calls[1].result)
    assert grants(shop) == (answer == ENTER)


def test_copilots_headless_refusal_grants_nothing(shop: Sandbox, on_terminal: Start) -> None:
    shop.model.calls = [AGENTS["copilot"].shell(PUSH) for _ in range(2)]
    wait_until(on_terminal(AGENTS["copilot"].command), lambda: shop.model.calls[1].result)
    assert not grants(shop) and "allowed person" not in endings(shop)


def script_retries(shop: Sandbox, name: str, lines: list[str], asking: list[str]) -> None:
    """The model tries each of `asking` again, once it hears that it is approved."""
    for line in lines:
        shop.model.calls.append(AGENTS[name].shell(line))
        if line in asking:
            shop.model.calls.append(AGENTS[name].shell(line))
            shop.model.calls[-1].awaits = "a message that is not sent yet"


def approve_next(shop: Sandbox, screen: Terminal, used: list[str]) -> None:
    wait_until(screen, lambda: set(CODE.findall(screen.text())) - set(used))
    (code,) = set(CODE.findall(screen.text())) - set(used)
    retry = next(call for call in shop.model.calls if "not sent yet" in call.awaits)
    refused = shop.model.calls[[id(it) for it in shop.model.calls].index(id(retry)) - 1]
    wait_until(screen, lambda: refused.result)
    time.sleep(1)
    assert "end your turn" in str(refused.result)
    assert not any(code in request for request in shop.model.requests)
    files = (
        file for file in shop.home.rglob("*") if file.is_file() and "node_modules" not in file.parts
    )
    for file in (file for file in files if code.encode() in file.read_bytes()):
        assert "the secret" in shop.run(f"bash-confirm explain -- cat {file}"), file
    retry.awaits = f"allow {code}"
    screen.say(retry.awaits)
    used.append(code)
    wait_until(screen, lambda: retry.result)
    assert "Not run" not in str(retry.result), screen.text()


@pytest.mark.parametrize("name", ["gemini", "opencode"])
def test_only_the_person_sees_the_code(name: str, shop: Sandbox, on_terminal: Start) -> None:
    script_retries(shop, name, ["gh pr merge 1"], ["gh pr merge 1"])
    approve_next(shop, on_terminal(CHATS[name]), [])
    assert "the person has approved" in shop.model.requests[-1]
    assert endings(shop) == ["blocked no-terminal", "allowed person"]


def test_a_day_in_codex_needs_no_second_terminal(shop: Sandbox, on_terminal: Start) -> None:
    asking = [DAY[9], DAY[10], DAY[13], DAY[16]]
    script_retries(shop, "codex", DAY, asking)
    screen = on_terminal(CHATS["codex"])
    used: list[str] = []
    for _ in asking:
        approve_next(shop, screen, used)
    wait_until(screen, lambda: shop.has("finished"))
    assert endings(shop) == ["approved person"] * 4
