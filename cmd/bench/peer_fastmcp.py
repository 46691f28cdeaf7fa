"""FastMCP's server for an OpenAPI document: PORT DOCUMENT BASE_URL TOKEN list|search."""

import json
import sys

import httpx2
from fastmcp import FastMCP
from fastmcp.server.transforms.search import BM25SearchTransform

port, document, base_url, token, mode = sys.argv[1:]
client = httpx2.AsyncClient(base_url=base_url, headers={"Authorization": "token " + token}, trust_env=False)
with open(document, encoding="utf-8") as file:
    # Output schemas are not counted, and checking replies against them could only make calls fail.
    server = FastMCP.from_openapi(json.load(file), client, validate_output=False)
if mode == "search":
    server.add_transform(BM25SearchTransform())
server.run("http", host="127.0.0.1", port=int(port), show_banner=False)
