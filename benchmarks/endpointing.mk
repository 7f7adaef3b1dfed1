.PHONY: bench-endpointing

bench-endpointing: .venv/run.done ## Measure the end of recordings in simulated classrooms (6 minutes)
	$(BIN)/python -m benchmarks.endpointing "$(WORDRACER_CORPORA)"
