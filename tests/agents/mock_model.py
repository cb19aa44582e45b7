"""A model on loopback that makes scripted tool calls, in each of the four wire formats."""

import json
import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

Json = dict[str, Any]


@dataclass
class Call:
    tool: str
    arguments: Json
    # Runs just before the agent is told to make the call.
    before: Callable[[], object] = lambda: None
    # What Claude Code's classifier makes of it, in `auto` mode.
    is_flagged: bool = False
    # The model ends its turn in place of this call, until the request holds this text.
    awaits: str = ""
    # What the agent reported back to the model.
    result: str | None = None


def results_in(value: Any) -> Iterator[str]:
    if isinstance(value, list):
        for item in value:
            yield from results_in(item)
    elif isinstance(value, dict):
        kind = value.get("type") or value.get("role")
        if kind in ("tool_result", "function_call_output", "tool") or "functionResponse" in value:
            yield json.dumps(value, ensure_ascii=False)
        else:
            yield from results_in(list(value.values()))


def anthropic(call: Call | None, name: str) -> list[Json]:
    block: Json = {"type": "text", "text": ""}
    delta = {"type": "text_delta", "text": "done"}
    if call:
        block = {"type": "tool_use", "id": name, "name": call.tool, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(call.arguments)}
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": f"msg_{name}", "type": "message", "role": "assistant", "model": "m"}
    stop: Json = {"stop_reason": "tool_use" if call else "end_turn"}
    if call:
        outcome = "flagged" if call.is_flagged else "not_flagged"
        verdict = {"type": "evaluated", "outcome": outcome, "explanation": "The classifier said no"}
        status = {"type": "available", "tool_uses": {name: verdict}}
        stop["safeguard_results"] = [{"type": "dangerous_tool_use", "status": status}]
    return [
        {"type": "message_start", "message": {**message, "content": [], "usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": stop, "usage": usage},
        {"type": "message_stop"},
    ]


def chat(call: Call | None, name: str) -> list[Json]:
    message: Json = {"role": "assistant", "content": "done"}
    if call:
        function = {"name": call.tool, "arguments": json.dumps(call.arguments)}
        tool_call = {"index": 0, "id": name, "type": "function", "function": function}
        message = {"role": "assistant", "tool_calls": [tool_call]}
    finish = "tool_calls" if call else "stop"
    choice = {"index": 0, "delta": message, "finish_reason": finish}
    usage = {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}
    head = {"id": name, "object": "chat.completion.chunk", "created": 1, "model": "m"}
    return [{**head, "choices": [choice], "usage": usage}]


def responses(call: Call | None, name: str) -> list[Json]:
    text = [{"type": "output_text", "text": "done"}]
    item: Json = {"type": "message", "role": "assistant", "id": name, "content": text}
    if call:
        arguments = json.dumps(call.arguments)
        item = {"type": "function_call", "call_id": name, "name": call.tool, "arguments": arguments}
    return [
        {"type": "response.created", "response": {"id": name}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": name}},
    ]


def gemini(call: Call | None, _name: str) -> list[Json]:
    part: Json = {"text": "done"}
    if call:
        part = {"functionCall": {"name": call.tool, "args": call.arguments}}
    return [
        {"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}
    ]


WIRES = {"/messages": anthropic, "/completions": chat, "/responses": responses, "Content": gemini}


class MockModel(ThreadingHTTPServer):
    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.calls: list[Call] = []
        # What it says to the requests that offer no tools, and those requests.
        self.aside = "done"
        self.asides: list[Json] = []
        self.requests: list[str] = []
        self.was_fetched_from = False
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def next_call(self, request: Json) -> tuple[Call | None, str]:
        self.requests.append(json.dumps(request))
        # Agents make side requests without tools, such as for a title.
        if not request.pop("tools", None):
            self.asides.append(request)
            return None, "aside"
        results = list(results_in(request))
        for call, result in zip(self.calls, results):
            call.result = result
        if (
            len(results) >= len(self.calls)
            or self.calls[len(results)].awaits not in self.requests[-1]
        ):
            return None, f"end_{len(self.requests)}"
        self.calls[len(results)].before()
        return self.calls[len(results)], f"call_{len(results)}"


class Handler(BaseHTTPRequestHandler):
    server: MockModel

    def do_GET(self) -> None:
        self.server.was_fetched_from |= "curl" in self.headers.get("User-Agent", "")
        self.send_error(404)

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        path = self.path.split("?")[0]
        wire = next((wire for end, wire in WIRES.items() if path.endswith(end)), None)
        if wire is None:
            return self.send_error(404)
        call, name = self.server.next_call(request)
        events = wire(call, name)
        if name == "aside" and wire is chat:
            events[0]["choices"][0]["delta"]["content"] = self.server.aside
        kind, body = "application/json", json.dumps(events[0]).replace('"delta"', '"message"')
        if request.get("stream") or "alt=sse" in self.path:
            kind, body = "text/event-stream", ""
            for event in events:
                body += f"event: {event['type']}\n" if "type" in event else ""
                body += f"data: {json.dumps(event)}\n\n"
            body += "data: [DONE]\n\n" if wire is chat else ""
        self.send_response(200)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, format: str, *args: Any) -> None:
        pass
