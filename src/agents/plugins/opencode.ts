// Written by `bash-confirm install`, which overwrites any change.
import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import type { Plugin } from "@opencode-ai/plugin";

const PROGRAM = "bash-confirm";

type Key = "decision" | "reason" | "command" | "notice" | "context" | "launcher" | "ticket";
type Verdict = Partial<Record<Key, string>>;

function hook(request: object): Promise<Verdict> {
  return new Promise((resolve) => {
    const args = ["hook", "opencode", "--deadline", "86400"];
    const child = execFile(PROGRAM, args, (error, answer) => {
      resolve(!error && answer.endsWith("}\n") ? JSON.parse(answer) : {});
    });
    child.stdin?.on("error", () => {}).end(JSON.stringify(request));
  });
}

let shell: string | undefined;
let launcher: string | undefined;
const tickets = new Map<string, string>();
const starts = new Map<string, Promise<Verdict>>();
const roots = new Map<string, string>();

export const BashConfirm: Plugin = async ({ directory: cwd, client }) => {
  // A subagent has a session of its own, but the person answers in the first one.
  async function rootOf(id: string): Promise<string> {
    if (!roots.has(id)) {
      const found = await client.session.get({ path: { id } }).catch(() => undefined);
      const parent = found?.data?.parentID;
      roots.set(id, parent ? await rootOf(parent) : id);
    }
    return roots.get(id) ?? id;
  }

  function show(message: string | undefined, duration?: number) {
    if (message)
      client.tui.showToast({ body: { message, variant: "info", duration } }).catch(() => {});
  }

  return {
    config: async (settings) => {
      const own = settings as { shell?: string };
      if (launcher && own.shell === launcher) return;
      shell = own.shell;
      ({ launcher } = await hook({ hook_event_name: "Launcher", cwd, shell }));
      if (launcher) own.shell = launcher;
    },
    "shell.env": async ({ callID = "" }, { env }) => {
      if (launcher) env.BASH_CONFIRM_TICKET = tickets.get(callID) ?? "";
      tickets.delete(callID);
    },
    "tool.execute.before": async ({ tool, sessionID, callID }, { args }) => {
      const session_id = await rootOf(sessionID);
      const start = { hook_event_name: "SessionStart", session_id, cwd };
      if (!starts.has(session_id)) starts.set(session_id, hook(start));
      await starts.get(session_id);
      const call = { tool_use_id: callID, tool_name: tool, tool_input: args };
      // Without the file, opencode would fall back to its usual shell.
      const has_launcher = launcher !== undefined && existsSync(launcher);
      const verdict = await hook({ session_id, cwd, shell, has_launcher, ...call });
      if (verdict.decision !== "allow") {
        // It has the code, so it stays until the next toast.
        show(verdict.notice, 30 * 60 * 1000);
        throw new Error(verdict.reason ?? "Not run: bash-confirm gave no verdict.");
      }
      show(verdict.notice);
      if (verdict.ticket) tickets.set(callID, verdict.ticket);
      if (verdict.command) args.command = verdict.command;
    },
    "tool.execute.after": async ({ tool, sessionID, callID, args }) => {
      const call = { tool_use_id: callID, tool_name: tool, tool_input: args };
      await hook({ hook_event_name: "PostToolUse", session_id: await rootOf(sessionID), ...call });
    },
    "chat.message": async ({ sessionID }, { parts }) => {
      const [part] = parts;
      if (parts.length !== 1 || part.type !== "text" || part.synthetic) return;
      if ((await rootOf(sessionID)) !== sessionID) return;
      const message = { hook_event_name: "UserPromptSubmit", session_id: sessionID };
      const { notice, context } = await hook({ ...message, prompt: part.text });
      show(notice);
      if (context) parts.push({ ...part, id: `${part.id}0`, text: context, synthetic: true });
    },
  };
};
