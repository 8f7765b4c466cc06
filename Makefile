PYTHON ?= python3
BIN := .venv/bin
TORCH_CPU_INDEX ?= https://download.pytorch.org/whl/cpu

.PHONY: run test

run: .venv/run-installed
	$(BIN)/absq dashboard

test: .venv/test-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(BIN)/mypy
	$(BIN)/pytest --numprocesses 2 --dist worksteal

# On Linux the usual PyTorch brings about 3 GB of CUDA, which only an NVIDIA card can use.
.venv/run-installed: requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	if [ "$$(uname)" = Linux ] && ! nvidia-smi >/dev/null 2>&1; then \
		$(BIN)/pip install --no-deps --retries 0 --timeout 10 --disable-pip-version-check \
			--index-url $(TORCH_CPU_INDEX) "$$(grep ^torch requirements.txt)" \
		|| echo "PyTorch's CPU build could not be fetched. Going on with the usual one."; \
	fi
	$(BIN)/pip install -r requirements.txt
	touch $@

.venv/test-installed: .venv/run-installed
	$(BIN)/pip install -e ".[dev]"
	touch $@
