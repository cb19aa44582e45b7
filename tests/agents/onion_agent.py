"""A ConnectOnion agent with the plugin, as a user would write one."""

import subprocess
import sys

from bash_confirm import gate
from connectonion import Agent
from connectonion.core.llm import OpenAILLM
from connectonion.useful_tools.file_tools.read import read_file
from connectonion.useful_tools.file_tools.write import write


def run_command(command: str) -> str:
    """Execute a shell command."""
    return subprocess.check_output(command, shell=True, text=True)


model = OpenAILLM(api_key="dummy", model="gpt-4o")
plugin = gate(sys.argv[1:]) if sys.argv[1:] else gate()
Agent("test", llm=model, tools=[run_command, read_file, write], plugins=[plugin]).input("go")
print("finished")
