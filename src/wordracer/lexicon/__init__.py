"""From a word to its pronunciations, vector and frequency; the built-in curriculum.

The shipped table has 19,800 common words, at 11 bits a number. A rarer word has a vector only where
spaCy's `en_core_web_lg` is installed.

`curriculum.csv` has a row for each built-in word. Lists in a cell are split by `;`.

- `word` also names the picture and the prompt.
- `level` runs from 1 (nearly every four-year-old names it) to 4 (many six-year-olds do not).
- `alternatives` are other fair names, such as "bunny": neither errors nor evidence against it.
- `also_shows` is what else the picture holds, so that the pizza is no wrong answer to "cheese".
- `phones` is empty unless the picture rules out a reading in the dictionary: bow is `B OW`.

Each consonant occurs at the start, middle and end of a word, except where English has no picturable
one: DH at the start or end, NG and ZH at the start, and HH, W and Y at the end.
"""
