# Each program's docstring gives its method.
.PHONY: benchmark bench-students bench-published bench-endpointing bench-latency bench-load \
	bench-load-processes bench-load-scorers bench-load-memory bench-faults bench-bridge test-edge

CLIPS = --clips "$(WORDRACER_CORPORA)/speech/speech_commands/clips.csv"
LOAD = $(BIN)/python -m benchmarks.load $(CLIPS)

benchmark: .venv/dev.done ## Time every feature at two sizes; PARTS="floors cli" for some (8 minutes)
	$(BIN)/python -m benchmarks $(PARTS)

bench-students: .venv/dev.done ## The default student model's accuracy, and words learned (4 minutes)
	$(BIN)/python -m benchmarks.students "$(WORDRACER_CORPORA)" $(PARTS)

bench-published: .venv/run.done ## Every student model on 500 held-out Wordbank children (1 minute)
	$(BIN)/wordracer evaluate students --seen 20 --children 500 \
		"$(WORDRACER_CORPORA)/vocabulary/wordbank/marchman_norming.csv"

bench-endpointing: .venv/run.done ## The end of recordings in simulated classrooms (3 minutes)
	$(BIN)/python -m benchmarks.endpointing "$(WORDRACER_CORPORA)"

bench-latency: .venv/dev.done ## From the end of a word to its verdict, in Chromium (4 minutes)
	$(BIN)/python -m benchmarks.latency "$(WORDRACER_CORPORA)"

bench-load: .venv/dev.done ## Games at once on the embedded server, and past its capacity (5 minutes)
	$(LOAD) embedded 30 150 300 600

bench-load-processes: .venv/dev.done ## The same on NATS, Redis and PostgreSQL (4 minutes)
	$(LOAD) processes 60 150 200

bench-load-scorers: .venv/dev.done ## One scorer process against two (1 minute)
	$(LOAD) scorers

bench-load-memory: .venv/dev.done ## Memory after 5 and 30 minutes of load
	$(LOAD) --seconds 1800 memory 20

bench-faults: .venv/dev.done ## 200 seeded faults under load, on two replicas of each service
	$(BIN)/python -m benchmarks.faults $(CLIPS)

bench-bridge: .venv/dev.done ## The robot bridge's latency, memory and start, then 100 cuts (5 minutes)
	$(BIN)/python -m benchmarks.bridge

test-edge: .venv/dev.done ## Install the bridge with only its own dependencies, and run it on each adapter
	rm -rf .venv/edge
	deploy/edge/install.sh .venv/edge
	$(BIN)/python -m benchmarks.bridge --program .venv/edge/bin/wordracer --cues 20 --cuts 0
