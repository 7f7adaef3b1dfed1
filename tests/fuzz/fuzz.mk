.PHONY: fuzz

fuzz: .venv/dev.done ## Feed damaged files and frames to every parser, under caps; SEED=1 for others
	$(BIN)/python -m tests.fuzz --seed $(or $(SEED),0)
