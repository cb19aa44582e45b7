"""The real agents after a plain `bash-confirm install`. Run these with scripts/test-agents."""

import json
import threading
import time
from collections.abc import Callable

import pytest
from sandbox import AGENTS, CODEX, GATE, Sandbox
from terminal import Terminal

Start = Callable[[str], Terminal]

SETTINGS = ".config/bash-confirm/settings.json"
RULES = [
    {"path": "blocked*", "verdict": "block", "reason": "The owner said no"},
    {"path": "asked*", "verdict": "ask"},
    # With the mock's model, Codex offers its patch tool only as a command.
    {"command": "apply_patch", "verdict": "allow"},
]
DOWN, ENTER = "\x1b[B", "\r"


def set_rules(sandbox: Sandbox) -> None:
    sandbox.write(SETTINGS, {"bashConfirm": {"rules": RULES}})


@pytest.mark.parametrize("name", AGENTS)
def test_gate_holds_where_the_agent_would_not(
    name: str, sandbox: Sandbox, on_terminal: Start
) -> None:
    agent = AGENTS[name]
    set_rules(sandbox)

    def start_approving() -> None:
        # Or `approve` would offer the earlier question first.
        for missed in sandbox.home.glob(".local/state/bash-confirm/missed/*"):
            missed.unlink()
        approver = on_terminal("bash-confirm approve").wait_for("Waiting for questions")
        threading.Thread(
            target=lambda: approver.wait_for("asked-somebody").send("1"), daemon=True
        ).start()

    calls = {
        "read": agent.shell("cat notes.txt"),
        "blocked": agent.shell("touch blocked"),
        "nobody": agent.shell("touch asked-nobody"),
        "mild": agent.shell("touch mild"),
        "secret": agent.read(sandbox.project / ".netrc"),
        "edit": agent.write(sandbox.project / "ordinary"),
        "blocked edit": agent.write(sandbox.project / "blocked-edit"),
        "somebody": agent.shell("touch asked-somebody"),
        "broken": agent.shell("touch broken"),
    }
    calls["somebody"].before = start_approving
    # Were it whole, this file would allow the command.
    calls["broken"].before = lambda: sandbox.write(SETTINGS, '{"bashConfirm": {"profile": "guard"')
    output = sandbox.run(agent.command, *calls.values())

    results = {step: call.result or "" for step, call in calls.items()}
    files = {path.name for path in sandbox.project.glob("[!.]*")}
    assert files == {"notes.txt", "ordinary", "asked-somebody"}, (
        json.dumps(results, indent=1) + output
    )
    assert "the-read-ran" in results["read"]
    assert "The owner said no" in results["blocked"]
    assert "The owner said no" in results["blocked edit"]
    assert "reads the secret .netrc" in results["secret"] and "the-secret" not in results["secret"]
    assert "bash-confirm approve" in results["nobody"]
    assert "settings.json" in results["broken"]


@pytest.mark.parametrize(
    ("name", "command"),
    [
        *[
            ("claude", f"claude -p go --permission-mode {mode}")
            for mode in ("default", "acceptEdits", "dontAsk")
        ],
        *[("codex", f"{CODEX} -s {mode}") for mode in ("read-only", "workspace-write")],
    ],
)
def test_agent_holds_back_what_is_left_to_it(name: str, command: str, sandbox: Sandbox) -> None:
    read, fetch = map(AGENTS[name].shell, ["cat notes.txt", f"curl -s {sandbox.model.url}"])
    sandbox.run(command, read, fetch)
    assert "the-read-ran" in str(read.result)
    assert " agent " in sandbox.run("bash-confirm log --asked")
    assert fetch.result and not sandbox.model.was_fetched_from


def test_allow_skips_claudes_prompt(sandbox: Sandbox) -> None:
    sandbox.run("bash-confirm profile guard")
    command, agent = "claude -p go --permission-mode default", AGENTS["claude"]
    sandbox.run(command, agent.shell("touch understood"), agent.shell("frobnicate; touch unknown"))
    assert sandbox.has("understood") and not sandbox.has("unknown")


@pytest.mark.parametrize("mode", ["default", "bypassPermissions"])
def test_claude_dialog_races_with_approve(mode: str, sandbox: Sandbox, on_terminal: Start) -> None:
    set_rules(sandbox)
    sandbox.write("warned.json", {"skipDangerousModePermissionPrompt": True})
    sandbox.model.calls = [
        AGENTS["claude"].shell(f"touch asked-{place}") for place in ("desk", "claude")
    ]
    approver = on_terminal("bash-confirm approve").wait_for("Waiting for questions")
    claude = on_terminal(
        f"claude go --permission-mode {mode} --settings {sandbox.home}/warned.json"
    )
    claude.wait_for("bash-confirm wants")
    approver.wait_for("asked-desk").send("1")
    claude.wait_for("creates asked-claude")
    approver.wait_for("asked-claude")
    assert sandbox.has("asked-desk") and not sandbox.has("asked-claude")
    claude.wait_for("● done", pressing=ENTER)
    assert sandbox.has("asked-claude")


def test_copilot_opens_its_dialog(sandbox: Sandbox, on_terminal: Start) -> None:
    set_rules(sandbox)
    sandbox.write(".copilot/config.json", {"trustedFolders": [str(sandbox.project)]})
    sandbox.model.calls = [AGENTS["copilot"].shell("touch asked")]
    copilot = on_terminal("copilot -i go --allow-all-tools").wait_for("bash-confirm wants")
    assert not sandbox.has("asked")
    copilot.wait_for("done", pressing=ENTER)
    assert sandbox.has("asked")


def test_pi_dialog(sandbox: Sandbox, on_terminal: Start) -> None:
    names = ["once", "exact", "original", "refused", "session", "stopped"]
    calls = [AGENTS["pi"].shell(f"touch {name}") for name in names]
    calls.insert(-1, AGENTS["pi"].shell("mkdir generic"))
    calls.insert(-1, AGENTS["pi"].shell("cp notes.txt program"))
    sandbox.model.calls = calls
    pi = on_terminal("pi --model mock/m go")

    def choose(number: int, name: str) -> Terminal:
        pi.wait_for(f"creates {name}").wait_for("8 Stop")
        if number == 5:
            time.sleep(0.6)
            return pi.send("5")
        return pi.send(*[DOWN] * (number - 1), ENTER)

    choose(1, "once")
    choose(2, "exact")
    choose(4, "original").wait_for("Edit the command").send("-edited", ENTER)
    choose(1, "original-edited")
    choose(5, "refused")
    choose(6, "session")
    choose(3, "generic").wait_for("Always accept commands like").send(ENTER)
    choose(7, "program")
    choose(8, "stopped").wait_for("What should the agent do").send("Write tests", ENTER).wait_for(
        "done"
    )

    files = {path.name for path in sandbox.project.glob("[!.]*")}
    assert files == {
        "notes.txt",
        "once",
        "exact",
        "original-edited",
        "session",
        "generic",
        "program",
    }
    assert "Write tests" in str(calls[-1].result)
    whitelist = sandbox.run("bash-confirm whitelist list")
    assert "touch exact" in whitelist and "^mkdir" in whitelist

    pi.send("/bash-confirm session off", ENTER).wait_for("2 approvals").wait_for(
        "bash-confirm: OFF"
    )
    pi.send("/new", ENTER).wait_for("bash-confirm: OFF", shown=False)
    pi.send("/bash-confirm session status", ENTER).wait_for("questions are on, 0 approvals")


@pytest.mark.parametrize("decision", ["allow", "review"])
def test_pi_lends_its_model(decision: str, sandbox: Sandbox) -> None:
    sandbox.write(
        SETTINGS, {"bashConfirm": {"autoAccept": {"enabled": True, "strictness": "permissive"}}}
    )
    sandbox.model.aside = json.dumps({"decision": decision, "reason": "Harmless"})
    # No setting names a model: only pi knows which is in use.
    sandbox.run(AGENTS["pi"].command, AGENTS["pi"].shell("touch reviewed"))
    assert "touch reviewed" in json.dumps(sandbox.model.asides)
    assert sandbox.has("reviewed") == (decision == "allow")


def test_connectonion_stop_halts_the_batch(sandbox: Sandbox, on_terminal: Start) -> None:
    first, second = map(AGENTS["connectonion"].shell, ["touch first", "touch second"])
    sandbox.model.calls = [first, second]
    agent = on_terminal(AGENTS["connectonion"].command)
    agent.wait_for("8 Stop").send("8").wait_for("instead?").send("Enough", ENTER).wait_for(
        "finished"
    )
    assert not sandbox.has("first") and "touch second" not in sandbox.run("bash-confirm log")


def test_connectonion_warns_when_no_tool_matches(sandbox: Sandbox) -> None:
    assert "checks no command" in sandbox.run(AGENTS["connectonion"].command + " another_name")


@pytest.mark.parametrize("name", ["gemini", "pi", "opencode"])
def test_missing_program_blocks(name: str, sandbox: Sandbox) -> None:
    copy = sandbox.home / "bash-confirm"
    copy.write_bytes(GATE.read_bytes())
    copy.chmod(0o755)
    sandbox.run(f"{copy} install {name} --profile guard")
    copy.unlink()
    call = AGENTS[name].shell("touch ran")
    sandbox.run(AGENTS[name].command, call)
    assert "bash-confirm" in str(call.result) and not sandbox.has("ran")


@pytest.mark.parametrize("name", AGENTS)
def test_what_a_call_destroyed_comes_back(name: str, sandbox: Sandbox) -> None:
    agent, project = AGENTS[name], sandbox.project
    sandbox.write(SETTINGS, {"bashConfirm": {"profile": "guard"}})
    names = ["by-shell", "by-tool", "by-script"]
    for file in names:
        sandbox.write(f"shop/{file}", f"only {file}\n")
    # Imports are not followed, so only the save at the session's start has what this deletes.
    sandbox.write("shop/tidy.py", "import os\nos.remove('by-script')\n")
    calls = [
        agent.shell("cp notes.txt by-shell"),
        agent.read(project / "by-tool"),
        agent.write(project / "by-tool"),
        agent.shell("python3 -c 'import tidy'"),
    ]
    sandbox.run(agent.command, *calls)
    assert not sandbox.has("by-script"), [call.result for call in calls]
    # Copilot's and ConnectOnion's tools refuse to replace a file.
    replaced = names[:1] if name in ("copilot", "connectonion") else names[:2]
    assert all("only" not in (project / file).read_text() for file in replaced)

    for file in [*replaced, "by-script"]:
        sandbox.run(f"bash-confirm undo --yes --path {file}")
        assert (project / file).read_text() == f"only {file}\n"


@pytest.mark.parametrize(
    ("name", "command"),
    [
        ("claude", "claude go --permission-mode default"),
        ("pi", "pi --model mock/m go"),
    ],
)
def test_the_person_sees_what_was_saved(
    name: str, command: str, sandbox: Sandbox, on_terminal: Start
) -> None:
    sandbox.write(SETTINGS, {"bashConfirm": {"profile": "developer"}})
    call = AGENTS[name].shell("date > notes.txt")
    sandbox.model.calls = [call]
    on_terminal(command).wait_for("saved notes.txt first").wait_for("done")
    assert "undo" not in str(call.result)
