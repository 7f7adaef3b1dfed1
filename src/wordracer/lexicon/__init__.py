"""From a word to its pronunciations, vector and frequency; the built-in curriculum.

The shipped table has 19,800 common words, at 11 bits a number. A rarer word has a vector only where
spaCy's `en_core_web_lg` is installed (`python -m spacy download en_core_web_lg`).
"""
