.PHONY: train-similarity

train-similarity: .venv/run.done ## Derive the phoneme similarity both ways and ship the better (seconds)
	$(BIN)/python -m training.phoneme_similarity "$(WORDRACER_CORPORA)"
