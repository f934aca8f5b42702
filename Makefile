PYTHON ?= python3
BIN := .venv/bin
# A strict editable install links each file, so it is redone when the list of files changes.
FILES := $(shell find app captions core graph ingest models services web workers -type f ! -name '*.pyc' | sort | cksum | cut -d' ' -f1)
INSTALLED := .venv/installed-$(FILES)

.PHONY: install demo test lint

install: $(INSTALLED)

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet uv

$(INSTALLED): pyproject.toml | $(BIN)/uv
	$(BIN)/uv pip install --python $(BIN)/python --compile-bytecode --reinstall-package cutline \
		--config-settings-package cutline:editable_mode=strict --editable '.[dev]'
	@rm -f .venv/installed-*
	@touch $@

demo: install
	$(BIN)/cutline demo

# The tests start many processes, which would each compile the source where Python writes no bytecode.
test: install
	$(BIN)/python -m compileall -q build/__editable__*
	$(BIN)/pytest --numprocesses 2 --dist loadgroup --no-loadscope-reorder

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
