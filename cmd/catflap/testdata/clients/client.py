"""Lists the tools and calls one with the official Python SDK, then prints what it saw.

Usage: python3 client.py TOOL ARGUMENTS URL
"""

import asyncio
import json
import sys

from mcp import ClientSession
from mcp.client.streamable_http import streamable_http_client


async def main(name, arguments, url):
    async with streamable_http_client(url) as (read, write, *_), ClientSession(read, write) as session:
        agreed = await session.initialize()
        listed = await session.list_tools()
        result = await session.call_tool(name, json.loads(arguments))
    print(json.dumps({
        "revision": agreed.model_dump(by_alias=True)["protocolVersion"],
        "tools": [tool.name for tool in listed.tools],
        "text": result.content[0].text,
    }))


asyncio.run(main(*sys.argv[1:]))
