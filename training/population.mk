.PHONY: train-population

train-population: .venv/run.done ## Fit the shipped student prior to Wordbank (seconds)
	$(BIN)/python -m training.population.prior "$(WORDRACER_CORPORA)"
