"""Run Claude Code against a model that calls one shell tool, and print what the model is sent after that call.

    python scripts/stand_in_model.py TOOL SHELL_COMMAND CLIENT_COMMAND...

check_clients.py starts this in a new network namespace, where this server is all that the client can reach.
"""

import fcntl
import json
import os
import socket
import struct
import subprocess
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from typing import Any

SIOCSIFFLAGS, IFF_UP = 0x8914, 1


def reply(block: dict[str, Any], delta: dict[str, str], stop_reason: str) -> list[dict[str, Any]]:
    """The events of a streamed message that has one block."""
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": stop_reason, "type": "message", "role": "assistant", "model": "none", "content": []}
    return [
        {"type": "message_start", "message": message | {"usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": stop_reason}, "usage": usage},
        {"type": "message_stop"},
    ]


class Model(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        conversation = json.dumps(request["messages"])
        if request.get("tools") and '"tool_result"' not in conversation:
            tool, command = sys.argv[1:3]
            delta = {"type": "input_json_delta", "partial_json": json.dumps({"command": command})}
            events = reply({"type": "tool_use", "id": "toolu_1", "name": tool, "input": {}}, delta, "tool_use")
        else:
            print(conversation, flush=True)
            events = reply({"type": "text", "text": ""}, {"type": "text_delta", "text": "Done."}, "end_turn")
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in events:
            self.wfile.write(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n".encode())


def main() -> None:
    with socket.socket() as handle:  # a new namespace has its loopback down
        fcntl.ioctl(handle, SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", IFF_UP))
    server = ThreadingHTTPServer(("127.0.0.1", 0), Model)
    Thread(target=server.serve_forever, daemon=True).start()
    env = os.environ | {"ANTHROPIC_BASE_URL": f"http://127.0.0.1:{server.server_port}", "ANTHROPIC_API_KEY": "none"}
    sys.exit(subprocess.run(sys.argv[3:], env=env, stdin=subprocess.DEVNULL).returncode)


if __name__ == "__main__":
    main()
