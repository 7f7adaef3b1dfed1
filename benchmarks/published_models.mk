.PHONY: bench-published evaluate-published

bench-published: .venv/run.done ## Time the papers' models beside scikit-learn, and table reading (1 minute)
	$(BIN)/python -m benchmarks.published_models

evaluate-published: .venv/run.done ## Every student model on 500 held-out Wordbank children (1 minute)
	$(BIN)/wordracer evaluate students --seen 20 --children 500 \
		"$(WORDRACER_CORPORA)/vocabulary/wordbank/marchman_norming.csv"
