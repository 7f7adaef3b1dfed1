"""The scorers, by name. A package adds its own in the entry points `wordracer.scorers`."""

SCORERS = {
    "local": "wordracer.scoring.local:load_scorer",
    "speechace": "wordracer_services.pronunciation_scoring.speechace:load_speechace",
}
