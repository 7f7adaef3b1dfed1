"""What teachers and therapists see, and their corrections to it."""

from wordracer.lexicon.assets import picture
from wordracer.lexicon.phonemes import IPA
from wordracer.reports.practice import level
from wordracer.reports.sounds import CONSONANTS, EXAMPLES
from wordracer.scoring.patterns import PATTERNS
from wordracer_services.gateway.pages import templates
from wordracer_services.gateway.reports import children, classes, games, marking

routes = [route for module in (classes, children, games, marking) for route in module.routes]

templates.globals.update(ipa=IPA, consonants=CONSONANTS, pattern_names=PATTERNS)
templates.globals.update(picture_of=picture, level_of=level, examples=EXAMPLES)
