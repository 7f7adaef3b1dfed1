import asyncio
import ssl
from datetime import UTC, datetime

import aiohttp
import pytest
from aiohttp import web

from wordracer.errors import WordRacerError
from wordracer_services.cli.hosting import host
from wordracer_services.runtime import addresses
from wordracer_services.runtime.certificates import Authority
from wordracer_services.runtime.https import Https
from wordracer_services.runtime.settings import Settings


def handshake(server, authority, name):
    """In memory, as strictly as OpenSSL can."""
    client = ssl.create_default_context(cadata=authority.pem.decode())
    client.verify_flags |= ssl.VERIFY_X509_STRICT
    up, down = ssl.MemoryBIO(), ssl.MemoryBIO()
    ends = client.wrap_bio(down, up, server_hostname=name), server.wrap_bio(up, down, True)
    for end in ends:
        with pytest.raises(ssl.SSLWantReadError):
            end.do_handshake()
    ends[0].do_handshake()


def test_a_new_address_gets_a_new_certificate_from_the_same_authority(tmp_path, monkeypatch):
    monkeypatch.setattr(addresses, "own_addresses", lambda: ["192.168.1.5", "laptop.local"])
    https = Https(Settings(tmp_path, "0.0.0.0"))
    handshake(https.context, https.authority, "laptop.local")
    with pytest.raises(ssl.SSLCertVerificationError):
        handshake(https.context, https.authority, "10.0.0.9")
    monkeypatch.setattr(addresses, "own_addresses", lambda: ["10.0.0.9"])
    https.refresh()
    handshake(https.context, https.authority, "10.0.0.9")
    handshake(Https(Settings(tmp_path, "0.0.0.0")).context, https.authority, "10.0.0.9")
    assert not (tmp_path / "tls/authority.pem").stat().st_mode & 0o077


@pytest.mark.parametrize("public", ["bank.example", "203.0.113.5"])
def test_the_authority_cannot_vouch_for_a_public_site(tmp_path, public):
    authority = Authority(tmp_path / "tls", datetime.now(UTC))
    authority.certify([public], datetime.now(UTC))
    server = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    server.load_cert_chain(authority.server_file)
    with pytest.raises(ssl.SSLCertVerificationError, match="permitted subtree violation"):
        handshake(server, authority, public)
    with pytest.raises(WordRacerError, match="--certificate"):
        Https(Settings(tmp_path, "0.0.0.0", address=public))


def test_a_schools_certificate_is_read_again_when_renewed_but_not_half_renewed(tmp_path):
    school = Authority(tmp_path / "school", datetime.now(UTC))
    school.certify(["old.internal"], datetime.now(UTC))
    old_key = tmp_path / "key.pem"
    old_key.write_bytes(school.server_file.read_bytes())
    https = Https(Settings(tmp_path, certificate=school.server_file, key=old_key))
    school.certify(["new.internal"], datetime.now(UTC))
    with pytest.raises(WordRacerError, match="matching pair"):
        https.refresh()
    handshake(https.context, school, "old.internal")
    old_key.write_bytes(school.server_file.read_bytes())
    https.refresh()
    handshake(https.context, school, "new.internal")
    assert (https.hosts, https.authority) == (["new.internal"], None)


@pytest.mark.parametrize("url", ["http://school.example", "https://school.example/words", "school"])
def test_a_public_url_must_be_a_secure_origin(url):
    assert addresses.public_origin("https://School.example:443/") == "https://school.example"
    with pytest.raises(WordRacerError, match="https://"):
        addresses.public_origin(url)


async def test_another_device_gets_only_the_set_up_page_until_it_trusts_https(
    tmp_path, monkeypatch
):
    monkeypatch.setattr(web.BaseRequest, "remote", property(lambda _: "192.168.1.77"))
    monkeypatch.setattr(addresses, "own_addresses", lambda: ["127.0.0.1"])
    printed = []
    async with (
        host(
            Settings(tmp_path, "0.0.0.0", 0), ["gateway", "game-controller"], printed.append
        ) as port,
        aiohttp.ClientSession() as tablet,
    ):
        plain, links = (
            f"http://127.0.0.1:{port}",
            dict(line.strip().split(": ") for line in printed[0].splitlines()[1:]),
        )
        welcome = links["Create the administrator (works once)"].removeprefix(plain)
        for path in ("/", "/sign-in", "/play", "/metrics", welcome):
            assert (await tablet.get(plain + path)).url.path == "/setup"
        assert (await tablet.post(f"{plain}/sign-in")).status == 403
        assert (await tablet.get(f"{plain}/readyz")).status == 200
        authority = await (await tablet.get(f"{plain}/setup/wordracer.crt")).text()
        assert "PRIVATE" not in authority
        trusting = await asyncio.to_thread(ssl.create_default_context, cadata=authority)
        reply = await tablet.get(links["From other devices"] + welcome[1:], ssl=trusting)
        assert reply.status == 200 and reply.cookies["wordracer_visitor"]["secure"]
