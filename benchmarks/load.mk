.PHONY: bench-load bench-load-processes bench-load-scorers bench-load-memory

LOAD = $(BIN)/python -m benchmarks.load --clips "$(WORDRACER_CORPORA)/speech/speech_commands/clips.csv"

bench-load: .venv/dev.done ## Games at once on the embedded server, and past its capacity (5 minutes)
	$(LOAD) embedded 30 150 300 600

bench-load-processes: .venv/dev.done ## The same on NATS, Redis and PostgreSQL (4 minutes)
	$(LOAD) processes 60 150 200

bench-load-scorers: .venv/dev.done ## One scorer process against two (1 minute)
	$(LOAD) scorers

bench-load-memory: .venv/dev.done ## Memory after 5 and 30 minutes of load
	$(LOAD) --seconds 1800 memory 20
