// Written by `bash-confirm install`, which overwrites any change.
// It only carries messages: the program decides, and says what to put to the person.
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";

const PROGRAM = "bash-confirm";

type Prompt = { title: string; options?: string[]; text?: string };
type Review = { model: string | null; system: string; user: string };
type Message = Verdict & { id?: number; prompt?: Prompt; review?: Review };
type Verdict = Partial<Record<"decision" | "reason" | "command" | "status" | "notice", string>>;

async function show({ title, options, text }: Prompt, ctx: ExtensionContext, signal: AbortSignal) {
  if (!options) return ctx.ui.editor(title, text);
  const pressed = new AbortController();
  // A digit that was meant for the chat must not answer a list that has just opened.
  const ready = Date.now() + 500;
  let picked: string | undefined;
  const stopListening = ctx.ui.onTerminalInput?.((key) => {
    if (Date.now() < ready || picked) return undefined;
    picked = options.find((option) => /^\d$/.test(key) && option.startsWith(`${key} `));
    if (picked) pressed.abort();
    return { consume: picked !== undefined };
  });
  const either = { signal: AbortSignal.any([signal, pressed.signal]) };
  return (await ctx.ui.select(title, options, either).finally(stopListening)) ?? picked;
}

async function askModel(review: Review, ctx: ExtensionContext, signal: AbortSignal) {
  const [provider, ...id] = review.model?.split("/") ?? [];
  const model = provider ? ctx.modelRegistry.find(provider, id.join("/")) : ctx.model;
  if (!model) return null;
  const messages = [{ role: "user" as const, content: review.user, timestamp: Date.now() }];
  const context = { systemPrompt: review.system, messages };
  const { content, stopReason } = await ctx.modelRegistry.complete(model, context, { signal });
  const text = content.map((part) => (part.type === "text" ? part.text : "")).join("");
  return { model: model.id, text: stopReason === "stop" ? text : null };
}

export default function (pi: ExtensionAPI) {
  let session = `pi-${randomUUID()}`;

  function start(args: string[], ctx: ExtensionContext) {
    // Detached, it has no terminal to draw on.
    const child = spawn(PROGRAM, ["--session", session, ...args], { cwd: ctx.cwd, detached: true });
    child.on("error", () => child.stdout.push(null));
    child.stdin.on("error", () => {});
    return child;
  }

  async function hook(request: object, ctx: ExtensionContext): Promise<Verdict> {
    const child = start(["hook", "pi", "--deadline", "86400"], ctx);
    const send = (message: object) => child.stdin.write(`${JSON.stringify(message)}\n`);
    const settled = new AbortController();
    ctx.signal?.addEventListener("abort", () => child.kill(), { signal: settled.signal });
    const transcript_path = ctx.sessionManager.getSessionFile();
    send({ ...request, cwd: ctx.cwd, transcript_path, has_dialog: ctx.hasUI });
    try {
      for await (const line of createInterface({ input: child.stdout })) {
        const { id, prompt, review, ...verdict }: Message = JSON.parse(line);
        const pending: Promise<unknown> | undefined = prompt
          ? show(prompt, ctx, settled.signal)
          : review && askModel(review, ctx, settled.signal);
        if (!pending) return verdict;
        // Not awaited: a time-out or an answer from elsewhere may come first.
        pending.catch(() => null).then((answer) => send({ id, answer }));
      }
      return {};
    } finally {
      settled.abort();
      child.stdin.end();
    }
  }

  async function showStatus(ctx: ExtensionContext) {
    const { status = "failing" } = await hook({ hook_event_name: "Status" }, ctx);
    ctx.ui.setStatus("gate", status === "on" ? undefined : `bash-confirm: ${status.toUpperCase()}`);
  }

  // A resumed or forked session gets a new name too, and so starts with no approvals.
  pi.on("session_start", async (_event, ctx) => {
    session = `pi-${randomUUID()}`;
    await Promise.all([showStatus(ctx), hook({ hook_event_name: "SessionStart" }, ctx)]);
  });
  pi.on("turn_end", (_event, ctx) => showStatus(ctx));

  pi.on("tool_call", async ({ toolName, input }, ctx) => {
    const verdict = await hook({ tool_name: toolName, tool_input: input }, ctx);
    if (verdict.decision !== "allow") {
      return { block: true, reason: verdict.reason ?? "Not run: bash-confirm gave no verdict." };
    }
    if (verdict.notice) ctx.ui.notify(verdict.notice, "info");
    if (verdict.command) Object.assign(input, { command: verdict.command });
  });

  pi.registerCommand("bash-confirm", {
    description: "Run a bash-confirm subcommand, such as `debug` or `session off`",
    async handler(line, ctx) {
      const words = [...line.matchAll(/"([^"]*)"|'([^']*)'|\S+/g)].map(
        (it) => it[1] ?? it[2] ?? it[0],
      );
      const child = start(words.length ? words : ["help"], ctx);
      child.stdin.end();
      const [output, errors] = await Promise.all([text(child.stdout), text(child.stderr)]);
      ctx.ui.notify((output + errors).trim(), errors ? "error" : "info");
      await showStatus(ctx);
    },
  });
}
