"""Trades a short code for a token and the certificate to trust."""

import aiohttp

from wordracer.errors import WordRacerError
from wordracer_services.contracts import relay
from wordracer_services.runtime import links
from wordracer_services.runtime.gateway_bus import gateway_url, trusting
from wordracer_services.runtime.robot_pairing import RobotPairing

LIMIT_S = 10.0


async def pair(gateway: str, typed_code: str) -> RobotPairing:
    url, code = gateway_url(gateway), relay.typed_code(typed_code)
    try:
        async with aiohttp.ClientSession(url, timeout=aiohttp.ClientTimeout(LIMIT_S)) as session:
            # Unverified, so nothing is sent, and the answer counts only if the code seals it.
            async with session.get(relay.CERTIFICATE_PATH, ssl=False) as reply:
                reply.raise_for_status()
                certificate = await reply.text(errors="replace")
            if not relay.vouches_for(code, certificate):
                raise WordRacerError(
                    f"The code does not belong to the gateway at {url}. "
                    "Check both against the Robots page."
                )
            trust = trusting(certificate)
            async with session.post(relay.PAIRING_PATH, json={"code": code}, ssl=trust) as reply:
                answer = await reply.json()
    except links.LINK_ERRORS as error:
        raise WordRacerError(
            f"The gateway at {url} cannot be reached ({links.cause(error)}). "
            "Check the address on the Robots page."
        ) from error
    if not reply.ok:
        raise WordRacerError(answer["error"])
    return RobotPairing(str(url), answer["robot_id"], answer["token"], certificate)
