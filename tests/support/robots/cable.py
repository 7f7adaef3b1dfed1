"""A network link on loopback that can be cut, or stalled as bad Wi-Fi stalls it."""

import asyncio
from contextlib import asynccontextmanager, suppress

from yarl import URL


class Cable:
    def __init__(self, far_address):
        self._far = URL(far_address)
        self.address = ""
        self._flowing = asyncio.Event()
        self._flowing.set()
        self._refusing = False
        self._ends = set()

    def stall(self):
        """Bytes wait, and arrive late once it is mended, unless their sender has reset."""
        self._flowing.clear()

    def cut(self):
        self._refusing = True
        for end in self._ends:
            end.transport.abort()

    def mend(self):
        self._refusing = False
        self._flowing.set()

    async def carry(self, near_reader, near):
        ends = {near}
        with suppress(OSError):
            if not self._refusing:
                far_reader, far = await asyncio.open_connection(self._far.host, self._far.port)
                self._ends |= (ends := {near, far})
                await asyncio.gather(self._pump(near_reader, far), self._pump(far_reader, near))
        self._ends -= ends
        for end in ends:
            end.transport.abort()

    async def _pump(self, reader, writer):
        while data := await reader.read(1 << 16):
            await self._flowing.wait()
            if error := reader.exception():
                raise error
            writer.write(data)
        await self._flowing.wait()
        writer.close()


@asynccontextmanager
async def cable_to(far_address):
    cable = Cable(far_address)
    server = await asyncio.start_server(cable.carry, "127.0.0.1", 0)
    cable.address = str(URL(far_address).with_port(server.sockets[0].getsockname()[1]))
    try:
        yield cable
    finally:
        server.close()
        cable.mend()
        cable.cut()
        await asyncio.sleep(0.01)
