.PHONY: bench-faults

bench-faults: .venv/dev.done ## 200 seeded faults under load, on two replicas of each service
	$(BIN)/python -m benchmarks.faults --clips "$(WORDRACER_CORPORA)/speech/speech_commands/clips.csv"
