.PHONY: bench-rosters

bench-rosters: .venv/dev.done ## Import 10,000 children through the pages, as CSV and as xlsx (20 s)
	$(BIN)/python -m benchmarks.rosters
