"""Signs in with the official Python SDK's own OAuth client, and calls a tool.

It prints the address that a browser must open, and then the result.
Usage: python3 signin.py TOOL URL
"""

import asyncio
import sys
from urllib.parse import parse_qs, urlparse

import httpx
from mcp import ClientSession
from mcp.client.auth import OAuthClientProvider
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.auth import OAuthClientMetadata


class Storage:
    tokens = None
    client = None

    async def get_tokens(self):
        return self.tokens

    async def set_tokens(self, tokens):
        self.tokens = tokens

    async def get_client_info(self):
        return self.client

    async def set_client_info(self, client):
        self.client = client


async def main(name, url):
    answers = asyncio.Queue()

    async def serve_callback(reader, writer):
        request = await reader.readuntil(b"\r\n\r\n")
        answers.put_nowait(parse_qs(urlparse(request.split()[1].decode()).query))
        writer.write(b"HTTP/1.0 200 OK\r\n\r\nSigned in")
        writer.close()

    async def show(address):
        print(address, flush=True)

    async def wait_for_code():
        answer = await answers.get()
        return answer["code"][0], answer["state"][0]

    callback = await asyncio.start_server(serve_callback, "127.0.0.1", 0)
    redirect = f"http://127.0.0.1:{callback.sockets[0].getsockname()[1]}/callback"
    metadata = OAuthClientMetadata(client_name="Python", redirect_uris=[redirect])
    auth = OAuthClientProvider(url, metadata, Storage(), show, wait_for_code)
    async with (
        httpx.AsyncClient(auth=auth) as http,
        streamable_http_client(url, http_client=http) as (read, write, *_),
        ClientSession(read, write) as session,
    ):
        await session.initialize()
        result = await session.call_tool(name, {})
    print("result:", result.content[0].text)


asyncio.run(main(*sys.argv[1:]))
