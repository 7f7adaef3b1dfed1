.PHONY: assets check-voices

build/emoji:
	$(call unpack,@iconify-json/fluent-emoji-flat@1.2.6)

assets: .venv/training.done build/emoji ## Write the pictures, and record prompts that are missing or refused
	$(BIN)/python -m training.assets.pictures build/emoji/icons.json
	$(BIN)/python -m training.assets.contact_sheet > build/pictures.html
	$(BIN)/python -m training.assets.voices

check-voices: .venv/dev.done ## Check every spoken prompt with the scorer and with pocketsphinx
	$(BIN)/python -m training.assets.listening
