PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check

.PHONY: help run setup test test-install test-training lint proto lock

run: setup ## Start the game and print its address
	$(BIN)/wordracer serve

help: ## List the targets
	@grep -h '^[a-z].*## ' $(MAKEFILE_LIST) | sed 's/:.*## /:  /'

setup: .venv/run.done ## Install the product into .venv

test: .venv/dev.done ## Run every test, first installing the servers and browser that they need
	tests/install-programs.sh
	$(BIN)/pytest

test-install: .venv/dev.done ## Install from a wheel and a git URL on the oldest and newest Python, and use it offline
	$(BIN)/pytest tests/install

test-training: .venv/torch.done ## Run a miniature of each training program
	$(BIN)/pytest tests/training

lint: .venv/dev.done ## Check style, that text files name their encoding, types and layers
	$(BIN)/ruff check .
	$(BIN)/ruff check --preview --select PLW1514 src services
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

proto: .venv/dev.done ## Generate the events' Python from proto/
	$(BIN)/python -m grpc_tools.protoc -Iproto --python_out=services --pyi_out=services \
		proto/wordracer_services/contracts/*.proto

COMPILE := $(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate
LOCK := $(COMPILE) pyproject.toml
lock: .venv/dev.done ## Pin the dependencies again
	$(LOCK) --extra dev --extra training -o requirements/training.txt
	$(LOCK) --extra dev -c requirements/training.txt -o requirements/dev.txt
	$(LOCK) -c requirements/training.txt -o requirements/run.txt
	grep -v '^typer=' requirements/training.txt | $(COMPILE) requirements/bridge.in -c - -o requirements/bridge.txt

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/run.done: requirements/run.txt pyproject.toml | $(BIN)/pip
	$(INSTALL) -r $< -e .
	touch $@

# The rest only add to it, so they can be installed while it is in use.
.venv/dev.done .venv/training.done: .venv/%.done: requirements/%.txt .venv/run.done
	$(INSTALL) -r $<
	touch $@

.venv/torch.done: .venv/training.done
	$(INSTALL) torch==2.13.0
	touch $@

# Training, full evaluations and benchmarks read the corpora (docs/architecture.md).
include $(wildcard training/*.mk benchmarks/*.mk tests/*/*.mk)
include deploy/deploy.mk
