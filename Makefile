PYTHON ?= python3
BIN := .venv/bin
PIP_INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check
GOOGLEAPIS := .tools/googleapis
PROTOS := $(sort $(shell find proto -name '*.proto'))

.PHONY: run test soak bench lint generate lock

run: .venv/runnable ## Start the service. Pass flags as ARGS='--http-port 9000'.
	@exec $(BIN)/president serve $(ARGS)

test: .venv/installed $(GOOGLEAPIS) ## Run the tests.
	$(BIN)/pytest -n 3 --dist loadfile --no-loadscope-reorder $(ARGS)

soak: .venv/installed ## Play 200 games on replicas that keep being killed.
	SOAK_GAMES=200 $(BIN)/pytest -s tests/resilience/test_soak.py $(ARGS)

bench: .venv/installed ## Measure the service and the engine beside their peers.
	$(BIN)/uv pip install --quiet --python $(BIN)/python --group bench
	$(BIN)/python -m benchmarks $(ARGS)

lint: .venv/installed $(GOOGLEAPIS) ## Check style, types, imports and protos.
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/buf lint
	$(BIN)/buf format --diff --exit-code proto

generate: .venv/installed $(GOOGLEAPIS) ## Rewrite all that is derived from proto/.
	$(BIN)/python -m grpc_tools.protoc -Iproto -I$(GOOGLEAPIS) --python_out=service --pyi_out=service $(PROTOS)
	$(BIN)/python -m grpc_tools.protoc -Iproto -I$(GOOGLEAPIS) --grpc_python_out=service $(filter %_service.proto,$(PROTOS))
	find service/president -type d ! -name __pycache__ -exec touch {}/__init__.py \;
	touch service/president/py.typed
	$(BIN)/python -m tools.describe

lock: .venv/installed ## Pin the dependencies of pyproject.toml.
	$(BIN)/uv pip compile -q pyproject.toml --group dev $(LOCK_FLAGS) -o requirements/dev.txt
	$(BIN)/uv pip compile -q pyproject.toml -c requirements/dev.txt $(LOCK_FLAGS) -o requirements/runtime.txt
LOCK_FLAGS := --universal --python-version 3.11 --no-header --no-annotate

# Running needs a third of the packages that developing does, so a first start doesn't wait for the rest.
.venv/runnable: pyproject.toml requirements/runtime.txt
	$(PYTHON) -m venv .venv
	$(PIP_INSTALL) -r requirements/runtime.txt
	PIP_CONSTRAINT=requirements/dev.txt $(PIP_INSTALL) --no-deps --editable .
	touch $@

.venv/installed: .venv/runnable requirements/dev.txt
	$(PIP_INSTALL) -r requirements/dev.txt
	touch $@

$(GOOGLEAPIS): | .venv/installed
	mkdir -p $@/google/api $@/google/rpc
	cp .venv/lib/python*/site-packages/google/api/annotations.proto .venv/lib/python*/site-packages/google/api/http.proto $@/google/api
	cp .venv/lib/python*/site-packages/google/rpc/status.proto .venv/lib/python*/site-packages/google/rpc/error_details.proto $@/google/rpc
