# To add a built-in word:
# 1. Add a row to src/wordracer/lexicon/curriculum.csv.
# 2. Name a Fluent emoji for it in assets/icons.csv, or draw it in assets/drawings/ on a 32 by 32 grid.
# 3. Run `make assets` (needs npm), and look over build/pictures.html. If the voice keeps saying it
#    wrongly, give its phonemes in assets/voices.py.
# 4. If the word has no vector yet, run `make train-lexicon`.
# Run `make assets` too after a change of scorer, or after changing a line of the robot's in
# src/wordracer/assets/phrases.json and deleting its recording.

.PHONY: assets check-voices

build/emoji:
	$(call unpack,@iconify-json/fluent-emoji-flat@1.2.6)

assets: .venv/training.done build/emoji ## Write the pictures, and record prompts that are missing or refused
	$(BIN)/python -m training.assets.pictures build/emoji/icons.json
	$(BIN)/python -m training.assets.contact_sheet > build/pictures.html
	$(BIN)/python -m training.assets.voices

check-voices: .venv/dev.done ## Check every spoken prompt with the scorer and with pocketsphinx
	$(BIN)/python -m training.assets.listening
