"""Makes a network namespace's loopback look like two other machines, with a resolver, and runs its arguments there."""

import http.server
import os
import socket
import struct
import subprocess
import sys
import threading

ADDRESSES = {
    "allowed.test": ["192.0.2.1", "2001:db8::1"],
    "other.test": ["192.0.2.2", "2001:db8::2"],
}


class Page(http.server.BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        with open(os.path.join(sys.argv[1], "visits"), "a") as visits:
            visits.write(f"{self.connection.getsockname()[0]} {self.path}\n")
        self.send_response(404 if "config.json" in self.path else 200)
        self.send_header("Content-Length", "0")
        self.end_headers()


class Server(http.server.ThreadingHTTPServer):
    address_family = socket.AF_INET6

    def server_bind(self) -> None:
        self.socket.bind(self.server_address)


def resolve(resolver: socket.socket) -> None:
    while True:
        query, client = resolver.recvfrom(512)
        at, labels = 12, []
        while query[at]:
            labels.append(query[at + 1 : at + 1 + query[at]].decode())
            at += 1 + query[at]
        name, is_six = ".".join(labels), query[at + 2] == 28
        with open(os.path.join(sys.argv[1], "look-ups"), "a") as look_ups:
            look_ups.write(name + "\n")
        answer = b""
        if name in ADDRESSES:
            family = socket.AF_INET6 if is_six else socket.AF_INET
            packed = socket.inet_pton(family, ADDRESSES[name][is_six])
            answer = b"\xc0\x0c" + query[at + 1 : at + 5] + struct.pack("!IH", 60, len(packed))
            answer += packed
        counts = struct.pack("!5H", 0x8180, 1, bool(answer), 0, 0)
        resolver.sendto(query[:2] + counts + query[12 : at + 5] + answer, client)


def run(*words: str) -> None:
    subprocess.run(words, check=True)


run("ip", "link", "set", "lo", "up")
for address in [*ADDRESSES["allowed.test"], *ADDRESSES["other.test"]]:
    run("ip", "address", "add", address, "dev", "lo")
settings = os.path.join(sys.argv[1], "resolv.conf")
with open(settings, "w") as file:
    file.write("nameserver 192.0.2.1\n")
run("mount", "--bind", settings, "/etc/resolv.conf")
udp = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
udp.bind(("192.0.2.1", 53))
threading.Thread(target=resolve, args=[udp], daemon=True).start()
threading.Thread(target=Server(("::", 8080), Page).serve_forever, daemon=True).start()
sys.exit(subprocess.run(sys.argv[2:], check=False).returncode)
