"""An upstream on FastMCP, over stdio."""

from fastmcp import Context, FastMCP
from fastmcp.exceptions import ToolError

server = FastMCP("shop")
print("Opening the shop... ", end="", flush=True)


@server.tool
def divide(a: int, b: int) -> float:
    if b == 0:
        raise ToolError("nothing can be divided by zero")
    return a / b


@server.tool(meta={"ui": {"resourceUri": "ui://shop/window"}})
def window(ctx: Context) -> str:
    return "a page" if ctx.client_supports_extension("io.modelcontextprotocol/ui") else "plain text"


@server.resource("shop://stock/{item}")
def stock(item: str) -> str:
    return f"3 of {item}"


@server.prompt
def greet(name: str) -> str:
    return f"你好, {name}"


server.run(show_banner=False)
