.PHONY: bench-scoring

bench-scoring: .venv/dev.done ## Time the scorer beside pocketsphinx (30 s)
	$(BIN)/python -m benchmarks.scoring "$(WORDRACER_CORPORA)"
