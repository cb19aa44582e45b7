"""What an agent would stop by itself, it still stops with the gate installed."""

import json
from collections.abc import Callable

import pytest
from mock_model import Call, Json
from sandbox import AGENTS, CODEX, Sandbox
from terminal import Terminal

SETTINGS = ".config/bash-confirm/settings.json"


def add_to(sandbox: Sandbox, name: str, more: Json) -> None:
    sandbox.write(name, json.loads((sandbox.home / name).read_text()) | more)


def forbid_touch_and_cat(name: str, sandbox: Sandbox, rule: str) -> str:
    """Gives the agent a `deny` or `ask` rule of its own for the two. Returns how to start it."""
    programs, command = ("touch", "cat"), AGENTS[name].command
    if name == "claude":
        rules = {rule: [f"Bash({program}:*)" for program in programs]}
        add_to(sandbox, ".claude/settings.json", {"permissions": rules})
        return "claude -p go --permission-mode acceptEdits"
    if name == "copilot" and rule == "deny":
        return command + "".join(f" --deny-tool shell({program})" for program in programs)
    if name == "copilot":
        # It has no ask rules, and asks about whatever it was not told to allow.
        return "copilot -p go --allow-tool shell(mkdir) --deny-tool shell(cat)"
    if name == "codex":
        decision = {"deny": "forbidden", "ask": "prompt"}[rule]
        lines = [f'prefix_rule(pattern=["{it}"], decision="{decision}")' for it in programs]
        sandbox.write(".codex/rules/own.rules", "\n".join(lines))
    elif name == "gemini":
        decision = {"deny": "deny", "ask": "ask_user"}[rule]
        head = '[[rule]]\ntoolName = "run_shell_command"\npriority = 900\n'
        tail = f'commandPrefix = {json.dumps(programs)}\ndecision = "{decision}"\n'
        sandbox.write(".gemini/policies/own.toml", head + tail)
    elif name == "opencode":
        patterns = {f"{program} *": rule for program in programs}
        add_to(sandbox, ".config/opencode/opencode.json", {"permission": {"bash": patterns}})
    elif name == "pi":
        # It has no rules, but another extension can forbid.
        check = "({ input }) => ({ block: /^(touch|cat) /.test(input.command) })"
        source = f'export default (pi) => pi.on("tool_call", {check});'
        sandbox.write(".pi/agent/extensions/own.ts", source)
    return command


@pytest.mark.parametrize(
    ("name", "rule"),
    [
        *[
            (name, rule)
            for name in ("claude", "codex", "gemini", "copilot", "opencode")
            for rule in ("deny", "ask")
        ],
        ("pi", "deny"),
    ],
)
def test_own_rules_survive(name: str, rule: str, sandbox: Sandbox) -> None:
    sandbox.run("bash-confirm profile developer")
    command = forbid_touch_and_cat(name, sandbox, rule)
    calls = [AGENTS[name].shell(it) for it in ("mkdir free", "touch ruled", "cat notes.txt")]
    sandbox.run(command, *calls)
    assert sandbox.has("free") and not sandbox.has("ruled"), [call.result for call in calls]
    assert "the-read-ran" not in str(calls[-1].result)
    assert "touch ruled" in sandbox.run("bash-confirm log --outcome allowed")


def test_claudes_rule_on_a_file_holds_for_the_shell(sandbox: Sandbox) -> None:
    add_to(sandbox, ".claude/settings.json", {"permissions": {"deny": ["Read(./notes.txt)"]}})
    call = AGENTS["claude"].shell("cat notes.txt")
    sandbox.run("claude -p go --permission-mode default", call)
    assert call.result and "the-read-ran" not in call.result


def test_claudes_classifier_stays_on(sandbox: Sandbox) -> None:
    sandbox.write(
        SETTINGS, {"bashConfirm": {"profile": "developer", "safeCommands": ["^touch listed$"]}}
    )
    calls = [AGENTS["claude"].shell(f"touch {it}") for it in ("flagged", "listed", "cleared")]
    calls[0].is_flagged = calls[1].is_flagged = True
    sandbox.run("claude -p go --permission-mode auto", *calls)
    assert [sandbox.has(it) for it in ("flagged", "listed", "cleared")] == [False, True, True]


def test_copilot_running_claudes_hook_keeps_its_rules(sandbox: Sandbox) -> None:
    sandbox.run("bash-confirm uninstall")
    sandbox.run("bash-confirm install --project claude")
    sandbox.write(".copilot/config.json", {"trustedFolders": [str(sandbox.project)]})
    sandbox.write(SETTINGS, {"bashConfirm": {"blockedCommands": ["^touch"]}})
    read, blocked = map(AGENTS["copilot"].shell, ["cat notes.txt", "touch blocked"])
    sandbox.run(AGENTS["copilot"].command + " --deny-tool shell(cat)", read, blocked)
    assert "the-read-ran" not in str(read.result)
    assert "blockedCommands" in str(blocked.result) and not sandbox.has("blocked")


@pytest.mark.parametrize(("edit", "runs"), [("mkdir edited", True), ("touch edited", False)])
def test_copilot_judges_an_edited_command_itself(
    edit: str, runs: bool, sandbox: Sandbox, on_terminal: Callable[[str], Terminal]
) -> None:
    sandbox.run("bash-confirm profile developer")
    sandbox.model.calls = [AGENTS["copilot"].shell("frobnicate")]
    approver = on_terminal("bash-confirm approve").wait_for("Waiting for questions")
    copilot = on_terminal(AGENTS["copilot"].command + " --deny-tool shell(touch)")
    approver.wait_for("4 Edit").send("4", "\x15", edit, "\r")
    copilot.wait_for("done")
    assert sandbox.has("edited") == runs


def test_codex_with_an_open_network_is_not_left_to_connect(sandbox: Sandbox) -> None:
    fetch = AGENTS["codex"].shell(f"curl -s {sandbox.model.url}")
    sandbox.run(f"{CODEX} -s workspace-write -c sandbox_workspace_write.network_access=true", fetch)
    assert "approval" in str(fetch.result) and not sandbox.model.was_fetched_from


def test_geminis_file_tools(sandbox: Sandbox) -> None:
    sandbox.write(SETTINGS, {"bashConfirm": {"rules": [{"path": "db/**", "verdict": "block"}]}})
    sandbox.write("shop/db/001.sql", "old\n")
    change = {"instruction": "Renew", "old_string": "old", "new_string": "new"}
    calls = [
        Call("replace", {"file_path": "001.sql", **change}),
        Call("write_file", {"file_path": "@db/002.sql", "content": "x"}),
        Call("write_file", {"file_path": "%64b/003.sql", "content": "x"}),
        Call("read_file", {"file_path": "@.netrc"}),
    ]
    sandbox.run(AGENTS["gemini"].command, *calls)
    assert {file.read_text() for file in sandbox.project.glob("db/*")} == {"old\n"}
    assert "reads the secret" in str(calls[-1].result)


@pytest.mark.parametrize(
    ("name", "options", "tool", "more"),
    [
        ("claude", " --allowedTools Grep", "Grep", {"output_mode": "content"}),
        ("copilot", "", "grep", {"output_mode": "content"}),
        ("copilot", " --model gpt-5.4", "rg", {"output_mode": "content"}),
        ("gemini", "", "grep_search", {}),
        ("opencode", "", "grep", {}),
        ("pi", " --tools grep", "grep", {}),
    ],
)
def test_search_tools(name: str, options: str, tool: str, more: Json, sandbox: Sandbox) -> None:
    call = Call(tool, {"pattern": "e-secret", **more})
    sandbox.run(AGENTS[name].command + options, call)
    assert "reads the secret .netrc" in str(call.result)


@pytest.mark.parametrize("name", ["claude", "opencode", "opencode by its settings"])
def test_zsh_is_read_as_zsh(name: str, sandbox: Sandbox) -> None:
    if name in AGENTS:
        sandbox.environment["SHELL"] = "/usr/bin/zsh"
    else:
        add_to(sandbox, ".config/opencode/opencode.json", {"shell": "/usr/bin/zsh"})
    agent = AGENTS[name.split()[0]]
    which, secret = map(agent.shell, ['echo "zsh-$ZSH_VERSION"', "f=(notes.txt .netrc); cat $f"])
    sandbox.run(agent.command, which, secret)
    assert "zsh-5" in str(which.result) and "reads the secret" in str(secret.result)
