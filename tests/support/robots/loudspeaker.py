"""An MP3 player on PATH that makes no sound: it tells the body, and waits until it is done."""

import asyncio
import os
import sys
import tempfile
from contextlib import asynccontextmanager
from pathlib import Path
from unittest import mock

PLAYER = """#!{python} -IS
import socket, sys
body = socket.create_connection(("127.0.0.1", {port}))
body.sendall(sys.argv[-1].encode() + b"\\n")
sys.exit(body.recv(100).decode() or None)
"""


@asynccontextmanager
async def loudspeaker(body):
    async def play(reader, writer):
        file = (await reader.readline()).decode().strip()
        if body.mute:
            writer.write(b"Can't open any audio device")
        else:
            killed = asyncio.create_task(reader.read())
            killed.add_done_callback(lambda _: killed.cancelled() or body.hush())
            await body.speak(Path(file).name)
            killed.cancel()
        writer.close()

    async with await asyncio.start_server(play, "127.0.0.1", 0) as server:
        with tempfile.TemporaryDirectory() as folder:
            player, port = Path(folder, "mpg123"), server.sockets[0].getsockname()[1]
            player.write_text(PLAYER.format(python=sys.executable, port=port))
            player.chmod(0o755)
            with mock.patch.dict(os.environ, PATH=folder + os.pathsep + os.environ["PATH"]):
                yield body
