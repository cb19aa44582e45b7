"""Written by `bash-confirm install`, which overwrites any change.

Use it as `Agent(..., plugins=[gate()])`, or `gate(shell_tools=["my_shell"])`.
"""

import json
import os
import subprocess
import uuid
import warnings
from collections.abc import Collection
from typing import Any

from connectonion import Agent, before_each_tool, on_agent_ready

PROGRAM = "bash-confirm"
SHELL_TOOLS = ("bash", "shell", "run", "run_in_dir", "run_command")


def _hook(request: dict[str, Any]) -> dict[str, Any]:
    command = [PROGRAM, "hook", "connectonion", "--deadline", "86400"]
    payload = json.dumps(request, default=str).encode()
    ran = subprocess.run(command, input=payload, stdout=subprocess.PIPE, check=True)
    return dict(json.loads(ran.stdout or "{}"))


def gate(shell_tools: Collection[str] = SHELL_TOOLS) -> list[Any]:
    """A plugin that judges the `command` argument of each of `shell_tools`, and the file tools."""
    session = {"session_id": f"connectonion-{uuid.uuid4()}", "has_dialog": True}

    def start(agent: Agent) -> None:
        _hook({**session, "cwd": os.getcwd(), "hook_event_name": "SessionStart"})
        if not any(name in shell_tools for name in agent.tools.names()):
            warnings.warn(f"bash-confirm checks no command: no tool is named any of {shell_tools}")

    def check(agent: Agent) -> None:
        tool = agent.current_session["pending_tool"]
        name, arguments = "bash" if tool["name"] in shell_tools else tool["name"], tool["arguments"]
        verdict = _hook({**session, "cwd": os.getcwd(), "tool_name": name, "tool_input": arguments})
        reason = verdict.get("reason", "Not run: bash-confirm gave no verdict.")
        if verdict.get("stop"):
            agent.current_session["stop_signal"] = reason
        if verdict.get("decision") != "allow":
            raise PermissionError(reason)
        if "command" in verdict:
            arguments["command"] = verdict["command"]

    return [on_agent_ready(start), before_each_tool(check)]
