import json

import wordracer
from tests.support.routes import EXPECTED
from wordracer.lexicon.assets import voice
from wordracer.scoring.api import as_json


async def test_the_openapi_file_describes_every_api_route_and_every_field_of_a_score(site):
    described = json.loads(await site.visitor().read("/api/v1/openapi.json"))
    routes = {f"{how.upper()} {path}" for path, item in described["paths"].items() for how in item}
    assert routes == {route for route in EXPECTED if " /api/" in route}

    score = as_json(wordracer.score("cat", voice("cat")), "cat", None)
    word = score["words"][0]
    for name, given in {"Score": score, "Word": word, "Phoneme": word["phonemes"][0]}.items():
        assert described["components"]["schemas"][name]["properties"].keys() == given.keys()
