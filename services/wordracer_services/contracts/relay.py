"""What a bridge and the gateway agree on, beside the events that pass between them.

A pairing code is a secret followed by a seal of the gateway's certificate under that secret. The
bridge fetches the certificate while sending nothing, and trusts it only if the seal matches. An
impostor, who lacks the secret, has one guess in 32 ** SEAL_LENGTH.
"""

import hmac
import re
import secrets

from wordracer.errors import WordRacerError

SOCKET_PATH = "/ws/robot"
SCHEME = "Robot"  # Of its Authorization header. A robot's token opens nothing else.
CERTIFICATE_PATH = "/api/v1/robots/certificate"
PAIRING_PATH = "/api/v1/robots/pairings"
REVOKED, TAKEN_OVER = 4000, 4001  # After these close codes, a bridge does not reconnect.

ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"  # Crockford's, which has no look-alikes.
SECRET_LENGTH, SEAL_LENGTH = 8, 4


def new_code(certificate: str) -> str:
    """`certificate` is empty where the system's own authorities vouch for the gateway."""
    return _sealed("".join(secrets.choice(ALPHABET) for _ in range(SECRET_LENGTH)), certificate)


def vouches_for(code: str, certificate: str) -> bool:
    return hmac.compare_digest(code, _sealed(code[:SECRET_LENGTH], certificate))


def shown_code(code: str) -> str:
    return "-".join(re.findall("....", code))


def typed_code(typed: str) -> str:
    code = typed.upper().translate(str.maketrans("OIL", "011", "- "))
    if len(code) != SECRET_LENGTH + SEAL_LENGTH or set(code) - set(ALPHABET):
        raise WordRacerError(
            "That is not a pairing code. Copy its 12 letters and digits from the Robots page."
        )
    return code


def _sealed(secret: str, certificate: str) -> str:
    digest = hmac.digest(secret.encode(), certificate.encode(), "sha256")
    return secret + "".join(ALPHABET[byte % len(ALPHABET)] for byte in digest[:SEAL_LENGTH])
