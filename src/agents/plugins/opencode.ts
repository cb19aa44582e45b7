// Written by `bash-confirm install`, which overwrites any change.
import { execFile } from "node:child_process";
import type { Plugin } from "@opencode-ai/plugin";

const PROGRAM = "bash-confirm";

type Verdict = { decision?: string; reason?: string; command?: string; notice?: string };

function hook(request: object): Promise<string> {
  return new Promise((resolve) => {
    const args = ["hook", "opencode", "--deadline", "86400"];
    const child = execFile(PROGRAM, args, (error, answer) => resolve(error ? "{}" : answer));
    child.stdin?.on("error", () => {}).end(JSON.stringify(request));
  });
}

let shell: string | undefined;
const starts = new Map<string, Promise<string>>();

export const BashConfirm: Plugin = async ({ directory: cwd, client }) => ({
  config: async (settings) => {
    shell = (settings as { shell?: string }).shell;
  },
  "tool.execute.before": async ({ tool, sessionID }, { args }) => {
    const start = { hook_event_name: "SessionStart", session_id: sessionID, cwd };
    if (!starts.has(sessionID)) starts.set(sessionID, hook(start));
    await starts.get(sessionID);
    const request = { session_id: sessionID, cwd, shell, tool_name: tool, tool_input: args };
    const verdict: Verdict = JSON.parse(await hook(request));
    if (verdict.decision !== "allow") {
      throw new Error(verdict.reason ?? "Not run: bash-confirm gave no verdict.");
    }
    const message = verdict.notice;
    if (message) client.tui.showToast({ body: { message, variant: "info" } }).catch(() => {});
    if (verdict.command) args.command = verdict.command;
  },
});
