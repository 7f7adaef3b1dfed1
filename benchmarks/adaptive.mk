.PHONY: benchmark-adaptive

benchmark-adaptive: .venv/run.done ## The student model's table; PARTS="speed learning" for some of it
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 \
		$(BIN)/python -m benchmarks.adaptive "$(WORDRACER_CORPORA)" $(PARTS)
