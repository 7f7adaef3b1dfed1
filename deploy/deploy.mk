.PHONY: deploy-tools test-deploy bench-footprint

deploy-tools: .venv/dev.done
	tests/install-programs.sh
	tests/deploy/install-tools.sh

test-deploy: deploy-tools ## Check the images, Compose file, manifests and monitoring, and play on them
	$(BIN)/pytest tests/deploy

bench-footprint: deploy-tools ## Each process's memory and idle CPU, for the manifests' resources
	$(BIN)/python -m benchmarks.footprint
