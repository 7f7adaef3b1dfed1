"""The policies, by name. A package adds its own in the entry points `wordracer.policies`."""

from wordracer.plugins import load_plugin
from wordracer.selection.plan import Policy

DEFAULT_POLICY = "adaptive"
POLICIES = {
    "adaptive": "wordracer.selection.adaptive:AdaptivePolicy",
    "word-led": "wordracer.selection.published:WordLed",
    "phoneme-led": "wordracer.selection.published:PhonemeLed",
    "picture-check": "wordracer.selection.picture_check:PictureCheckPolicy",
}


def load_policy(name: str = DEFAULT_POLICY) -> Policy:
    policy: Policy = load_plugin("wordracer.policies", name, POLICIES)()
    return policy
