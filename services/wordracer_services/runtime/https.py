"""HTTPS for tablets, by the school's certificate or by an authority of WordRacer's own."""

import asyncio
import logging
import ssl
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from aiohttp import web

from wordracer.errors import WordRacerError
from wordracer_services.runtime import addresses
from wordracer_services.runtime.settings import Settings

if TYPE_CHECKING:
    from wordracer_services.runtime.certificates import Authority

WATCH_S = 10.0

log = logging.getLogger(__name__)


def is_wanted(settings: Settings) -> bool:
    beyond_loopback = not addresses.is_loopback(settings.host)
    return bool(settings.certificate) or (beyond_loopback and not settings.public_url)


class Https:
    def __init__(self, settings: Settings) -> None:
        from wordracer_services.runtime.certificates import Authority

        self._settings = settings
        self._basis: object = None  # What the certificate in use was made or read from.
        self.context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        self.hosts: list[str] = []
        self.port = self.plain_port = 0  # Known once they are listened on.
        self.authority: Authority | None = None
        if not settings.certificate:
            self.authority = Authority(settings.data_dir / "tls", datetime.now(UTC))
        self.refresh()

    def origin(self, host: str | None = None) -> str:
        return addresses.origin("https", self._known(host), self.port)

    def plain_origin(self, host: str | None = None) -> str:
        return addresses.origin("http", self._known(host), self.plain_port)

    def refresh(self) -> None:
        """New connections get the new certificate, and open ones go on."""
        if self.authority:
            self._certify(self.authority)
        else:
            self._read_schools_certificate()

    async def watch(self) -> None:
        while True:
            await asyncio.sleep(WATCH_S)
            try:
                self.refresh()
            except (WordRacerError, OSError) as error:
                log.warning("the certificate was not renewed: %s", error)

    def _known(self, host: str | None) -> str:
        return host if host and host in self.hosts else self.hosts[0]

    def _certify(self, authority: "Authority") -> None:
        chosen = self._settings.address.lower() or self._settings.host
        hosts = addresses.own_addresses() if chosen in addresses.EVERYWHERE else [chosen]
        if not all(map(addresses.is_private, hosts)):
            raise WordRacerError(
                f"WordRacer's own certificate serves private addresses and .local names, not "
                f"{chosen}. Give --certificate and --key, or --public-url."
            )
        now = datetime.now(UTC)
        if (basis := (hosts, now.year, now.month)) != self._basis:
            authority.certify([*hosts, "localhost", "127.0.0.1"], now)
            self.context.load_cert_chain(authority.server_file)
            self._basis, self.hosts = basis, hosts or ["localhost"]

    def _read_schools_certificate(self) -> None:
        from wordracer_services.runtime.certificates import hosts_of

        certificate, key = self._settings.certificate, self._settings.key
        assert certificate
        if (basis := [file.read_bytes() for file in (certificate, key) if file]) == self._basis:
            return
        try:
            # A half-renewed pair would spoil the context in use, so it is tried on another.
            for context in (ssl.create_default_context(ssl.Purpose.CLIENT_AUTH), self.context):
                context.load_cert_chain(certificate, key, password="")
        except ssl.SSLError:
            raise WordRacerError(
                f"{certificate} and its key cannot be used. Give a matching pair of PEM files, "
                "the key without a password, as --certificate and --key."
            ) from None
        hosts = [self._settings.address] if self._settings.address else hosts_of(certificate)
        if not hosts:
            raise WordRacerError(f"{certificate} names no single host. Give --address.")
        self._basis, self.hosts = basis, hosts


HTTPS = web.AppKey("https", Https)
