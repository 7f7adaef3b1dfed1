.PHONY: bench-pages

bench-pages: .venv/dev.done ## Time every staff page in a large school, on SQLite and PostgreSQL (3 min)
	$(BIN)/python -m benchmarks.pages
	$(BIN)/python -m benchmarks.pages --postgresql
