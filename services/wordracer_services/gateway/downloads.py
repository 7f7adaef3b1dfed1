"""Sends files: those that are made as they go out, and recordings."""

import asyncio
from collections.abc import Iterator

from aiohttp import web


async def download(
    request: web.Request, name: str, content_type: str, chunks: Iterator[str | bytes]
) -> web.StreamResponse:
    """`name` is the product's own text, never a user's. Chunks are made off the event loop."""
    headers = {
        "Content-Type": content_type,
        "Content-Disposition": f'attachment; filename="{name}"',
    }
    response = web.StreamResponse(headers=headers)
    await response.prepare(request)
    while (chunk := await asyncio.to_thread(next, chunks, None)) is not None:
        await response.write(chunk.encode() if isinstance(chunk, str) else chunk)
    await response.write_eof()
    return response


def sound(request: web.Request, wav: bytes) -> web.Response:
    """Safari plays only sound that it can ask for in ranges."""
    headers = {"Content-Type": "audio/wav", "Accept-Ranges": "bytes"}
    try:
        wanted = range(len(wav))[request.http_range]
    except ValueError:
        wanted = range(0)
    if "Range" not in request.headers or not wanted:
        return web.Response(body=wav, headers=headers)
    headers["Content-Range"] = f"bytes {wanted[0]}-{wanted[-1]}/{len(wav)}"
    return web.Response(body=wav[wanted.start : wanted.stop], status=206, headers=headers)
