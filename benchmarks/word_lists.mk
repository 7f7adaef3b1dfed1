.PHONY: bench-word-lists

bench-word-lists: .venv/dev.done ## Import 5,000 words, play them, and time a check's pictures (2 min)
	$(BIN)/python -m benchmarks.word_lists
