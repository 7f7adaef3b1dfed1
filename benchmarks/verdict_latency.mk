.PHONY: bench-verdict-latency

bench-verdict-latency: .venv/dev.done ## Time the verdict and the next picture in Chromium (4 minutes)
	$(BIN)/python -m benchmarks.verdict_latency "$(WORDRACER_CORPORA)"
