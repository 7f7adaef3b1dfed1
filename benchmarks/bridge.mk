.PHONY: bench-bridge test-edge

bench-bridge: .venv/dev.done ## The robot bridge's latency, memory and start, then 100 cuts (5 minutes)
	$(BIN)/python -m benchmarks.bridge

test-edge: .venv/dev.done ## Install the bridge with only its own dependencies, and run it on each adapter
	rm -rf .venv/edge
	deploy/edge/install.sh .venv/edge
	$(BIN)/python -m benchmarks.bridge --program .venv/edge/bin/wordracer --cues 20 --cuts 0
