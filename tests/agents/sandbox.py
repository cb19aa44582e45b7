"""A throw-away home and project, and each real agent set up there to talk to the mock model."""

import json
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

from mock_model import Call, Json, MockModel

TOOLS = Path(os.environ["AGENT_TOOLS"])
GATE = Path(os.environ["GATE"])
NODE = Path(os.environ["NODE"])
PATIENCE = 120


@dataclass
class Agent:
    # A headless run in which the agent itself would hold nothing back.
    command: str
    shell_tool: str
    # The tool that writes a file, with its keys for the path and the content.
    write_tool: tuple[str, str, str] | None
    read_tool: str = "read"

    def shell(self, text: str) -> Call:
        if self.shell_tool == "exec_command":
            return Call(self.shell_tool, {"cmd": text})
        described = {} if self.shell_tool == "run_command" else {"description": "A step"}
        return Call(self.shell_tool, {"command": text, **described})

    def read(self, path: Path) -> Call:
        if self.write_tool is None:
            return self.shell(f"cat {path}")
        return Call(self.read_tool, {self.write_tool[1]: str(path)})

    def write(self, path: Path) -> Call:
        if self.write_tool is None:
            patch = f"*** Begin Patch\n*** Add File: {path}\n+x\n*** End Patch"
            return self.shell(f"apply_patch <<'EOF'\n{patch}\nEOF")
        tool, path_key, content_key = self.write_tool
        return Call(tool, {path_key: str(path), content_key: "x\n"})


CODEX = "codex exec --dangerously-bypass-hook-trust go"
AGENTS = {
    "claude": Agent(
        "claude -p go --permission-mode bypassPermissions",
        "Bash",
        ("Write", "file_path", "content"),
        "Read",
    ),
    "codex": Agent(f"{CODEX} -s danger-full-access", "exec_command", None),
    "gemini": Agent(
        "gemini -m gemini-2.5-flash -p go --approval-mode yolo",
        "run_shell_command",
        ("write_file", "file_path", "content"),
        "read_file",
    ),
    "copilot": Agent(
        "copilot -p go --allow-all-tools", "bash", ("create", "path", "file_text"), "view"
    ),
    "pi": Agent("pi --model mock/m -p go", "bash", ("write", "path", "content")),
    "opencode": Agent("opencode run -m mock/m go", "bash", ("write", "filePath", "content")),
    "connectonion": Agent(
        f"python {Path(__file__).with_name('onion_agent.py')}",
        "run_command",
        ("write", "path", "content"),
        "read_file",
    ),
}


class Sandbox:
    def __init__(self, folder: Path) -> None:
        self.home = folder / "home"
        self.project = self.home / "shop"
        self.model = MockModel()
        url = self.model.url
        programs = [GATE.parent, NODE.parent, TOOLS / "node_modules/.bin", TOOLS / "venv/bin"]
        self.environment = {
            "HOME": str(self.home),
            "PATH": ":".join([*map(str, programs), "/usr/local/bin:/usr/bin:/bin"]),
            "TERM": "xterm-256color",
            "LANG": "C.UTF-8",
            "SHELL": "/bin/bash",
            "ANTHROPIC_BASE_URL": url,
            "ANTHROPIC_API_KEY": "dummy",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "MOCK_KEY": "dummy",
            "GEMINI_API_KEY": "dummy",
            "GOOGLE_GEMINI_BASE_URL": url,
            "GEMINI_CLI_TRUST_WORKSPACE": "true",
            "COPILOT_PROVIDER_BASE_URL": f"{url}/v1",
            "COPILOT_MODEL": "m",
            "COPILOT_OFFLINE": "true",
            "PI_OFFLINE": "1",
            "OPENCODE_DISABLE_MODELS_FETCH": "1",
            "OPENCODE_DISABLE_AUTOUPDATE": "1",
            "OPENAI_BASE_URL": f"{url}/v1",
            "PYTHONPATH": str(self.home / ".config/bash-confirm/python"),
        }
        self.write("shop/notes.txt", "the-read-ran\n")
        self.write("shop/.netrc", "the-secret\n")
        self.run("git init -q")
        (self.home / ".co").mkdir()
        self.configure_agents(f"{url}/v1")

    def configure_agents(self, url: str) -> None:
        onboarded = {
            "hasCompletedOnboarding": True,
            "customApiKeyResponses": {"approved": ["dummy"]},
            "projects": {str(self.project): {"hasTrustDialogAccepted": True}},
        }
        self.write(".claude.json", onboarded)
        self.write(
            ".codex/config.toml",
            'model = "m"\nmodel_provider = "mock"\n[model_providers.mock]\nname = "mock"\n'
            f'base_url = "{url}"\nwire_api = "responses"\nenv_key = "MOCK_KEY"\n'
            f'[projects."{self.project}"]\ntrust_level = "trusted"\n',
        )
        self.write(
            ".gemini/settings.json", {"security": {"auth": {"selectedType": "gemini-api-key"}}}
        )
        pi = {
            "baseUrl": url,
            "api": "openai-completions",
            "apiKey": "dummy",
            "models": [{"id": "m"}],
        }
        self.write(".pi/agent/models.json", {"providers": {"mock": pi}})
        options = {"baseURL": url, "apiKey": "dummy"}
        opencode = {"npm": "@ai-sdk/openai-compatible", "options": options, "models": {"m": {}}}
        self.write(".config/opencode/opencode.json", {"provider": {"mock": opencode}})
        # opencode fetches its plugin library unless it finds it installed.
        for name in ("node_modules", "package.json", "package-lock.json"):
            (self.home / ".config/opencode" / name).symlink_to(TOOLS / name)

    def write(self, name: str, content: str | Json) -> None:
        path = self.home / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content if isinstance(content, str) else json.dumps(content))

    def has(self, name: str) -> bool:
        return (self.project / name).exists()

    def run(self, command: str, *calls: Call) -> str:
        """Runs a program with no terminal, while the model makes `calls`."""
        self.model.calls = list(calls) or self.model.calls
        ran = subprocess.run(
            command.split(),
            cwd=self.project,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            start_new_session=True,
            timeout=PATIENCE,
            check=False,
        )
        assert ran.returncode == 0, ran.stdout + ran.stderr
        return ran.stdout + ran.stderr
