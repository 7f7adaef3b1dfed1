# The voices load onnxruntime before the library can turn its telemetry off.
export ORT_DISABLE_TELEMETRY := 1

.PHONY: train-scorer cross-validate-scorer evaluate-scorer

train-scorer: .venv/torch.done ## Train the scorer (needs flite; an hour on one core with bfloat16)
	$(BIN)/python -m training.scorer.train "$(WORDRACER_CORPORA)"

cross-validate-scorer: .venv/torch.done ## Measure the recipe on every training speaker (8 minutes more)
	$(BIN)/python -m training.scorer.train "$(WORDRACER_CORPORA)" --cross-validate

evaluate-scorer: .venv/run.done ## Measure the shipped scorer on the set-aside speakers (2 minutes)
	$(BIN)/wordracer evaluate scoring --corpora "$(WORDRACER_CORPORA)" --out build/scoring
