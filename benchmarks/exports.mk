.PHONY: bench-exports
bench-exports: .venv/dev.done ## Time export, backup and restore
	$(BIN)/python -m benchmarks.exports
