"""The smallest stdio MCP server: one tool, `ping`, that answers with its arguments and STUB_* variables."""

import json
import os
import sys

PING = {
    "name": "ping",
    "description": "Answer pong",
    "annotations": {"readOnlyHint": True},
    "inputSchema": {"type": "object", "properties": {}},
}


def answer(request):
    if request["method"] == "initialize":
        version = request["params"]["protocolVersion"]
        server = {"name": "stub", "version": "1"}
        return {"protocolVersion": version, "capabilities": {"tools": {}}, "serverInfo": server}
    if request["method"] == "tools/list":
        return {"tools": [PING]}
    if request["method"] == "tools/call":
        variables = [f"{name}={value}" for name, value in os.environ.items() if name.startswith("STUB_")]
        return {"content": [{"type": "text", "text": " ".join(["PONG", *sys.argv[1:], *variables])}]}
    return {}


if __name__ == "__main__":
    for line in sys.stdin:
        request = json.loads(line)
        if "id" in request:
            print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": answer(request)}), flush=True)
