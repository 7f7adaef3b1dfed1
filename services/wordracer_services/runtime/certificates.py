"""A school's own certificate authority, which can vouch for private addresses only."""

import os
import secrets
from collections.abc import Sequence
from datetime import datetime, timedelta
from ipaddress import ip_address
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from wordracer.errors import WordRacerError
from wordracer_services.runtime.addresses import PRIVATE_DOMAINS, PRIVATE_NETWORKS

AUTHORITY_DAYS = 20 * 365
SERVER_DAYS = 397  # Apple's devices refuse a long-lived one.

_PEM = serialization.Encoding.PEM
_USES = (
    "digital_signature", "content_commitment", "key_encipherment", "data_encipherment",
    "key_agreement", "key_cert_sign", "crl_sign", "encipher_only", "decipher_only",
)  # fmt: skip


class Authority:
    """Made once and kept, since every tablet has to be told to trust it."""

    def __init__(self, folder: Path, now: datetime) -> None:
        self.server_file = folder / "server.pem"
        file = folder / "authority.pem"
        if not file.exists():
            folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            folder.mkdir(mode=0o700, exist_ok=True)
            _save(file, *_new_authority(now))
        try:
            self.certificate = x509.load_pem_x509_certificate(file.read_bytes())
            key = serialization.load_pem_private_key(file.read_bytes(), None)
        except ValueError:
            raise WordRacerError(
                f"{file} is damaged. Restore it, or delete it and set up each tablet again."
            ) from None
        assert isinstance(key, ec.EllipticCurvePrivateKey)
        self._key = key

    @property
    def name(self) -> str:
        return self.certificate.subject.rfc4514_string().removeprefix("CN=")

    @property
    def fingerprint(self) -> str:
        return self.certificate.fingerprint(hashes.SHA256()).hex(" ").upper()

    @property
    def pem(self) -> bytes:
        return self.certificate.public_bytes(_PEM)

    def certify(self, hosts: Sequence[str], now: datetime) -> None:
        """Writes `server_file`: a new key, and a certificate for these hosts."""
        key = ec.generate_private_key(ec.SECP256R1())
        issuer_id = x509.AuthorityKeyIdentifier.from_issuer_public_key(self._key.public_key())
        certificate = (
            _begin(_named("WordRacer server"), key, now, SERVER_DAYS)
            .issuer_name(self.certificate.subject)
            .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
            .add_extension(_usage("digital_signature"), critical=True)
            .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
            .add_extension(x509.SubjectAlternativeName(map(_host, hosts)), critical=False)
            .add_extension(issuer_id, critical=False)
            .sign(self._key, hashes.SHA256())
        )
        _save(self.server_file, key, certificate)


def hosts_of(file: Path) -> list[str]:
    """Those that a certificate names in full."""
    certificate = x509.load_pem_x509_certificate(file.read_bytes())
    return [
        str(name.value)
        for extension in certificate.extensions
        if isinstance(extension.value, x509.SubjectAlternativeName)
        for name in extension.value
        if isinstance(name, x509.DNSName | x509.IPAddress) and "*" not in str(name.value)
    ]


def _new_authority(now: datetime) -> tuple[ec.EllipticCurvePrivateKey, x509.Certificate]:
    key = ec.generate_private_key(ec.SECP256R1())
    name = _named(f"WordRacer {secrets.token_hex(2).upper()}")
    permitted = [*map(x509.DNSName, PRIVATE_DOMAINS), *map(x509.IPAddress, PRIVATE_NETWORKS)]
    return key, (
        _begin(name, key, now, AUTHORITY_DAYS)
        .issuer_name(name)
        .add_extension(x509.BasicConstraints(ca=True, path_length=0), critical=True)
        .add_extension(_usage("key_cert_sign", "crl_sign"), critical=True)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .add_extension(x509.NameConstraints(permitted, None), critical=True)
        .sign(key, hashes.SHA256())
    )


def _begin(
    subject: x509.Name, key: ec.EllipticCurvePrivateKey, now: datetime, days: int
) -> x509.CertificateBuilder:
    start = now - timedelta(days=2)  # A tablet's clock may be behind.
    return (
        x509.CertificateBuilder()
        .subject_name(subject)
        .public_key(key.public_key())
        .serial_number(x509.random_serial_number())
        .not_valid_before(start)
        .not_valid_after(start + timedelta(days=days))
        .add_extension(x509.SubjectKeyIdentifier.from_public_key(key.public_key()), critical=False)
    )


def _named(name: str) -> x509.Name:
    return x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, name)])


def _usage(*uses: str) -> x509.KeyUsage:
    return x509.KeyUsage(**{use: use in uses for use in _USES})


def _host(host: str) -> x509.GeneralName:
    try:
        return x509.IPAddress(ip_address(host))
    except ValueError:
        return x509.DNSName(host)


def _save(file: Path, key: ec.EllipticCurvePrivateKey, certificate: x509.Certificate) -> None:
    """Whole or not at all, and for the owner's eyes only."""
    secret = key.private_bytes(
        _PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    draft = file.with_suffix(f".{os.getpid()}")
    draft.touch(mode=0o600)
    draft.write_bytes(certificate.public_bytes(_PEM) + secret)
    draft.replace(file)
