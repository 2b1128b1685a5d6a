name: Tests

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: tests-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  lint:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: pip install -c requirements.lock -e ".[dev]"
      - run: ruff check .
      - run: ruff format --check .
      - run: mypy
      - run: pip install uv && python .ci/platforms.py

  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.15"]
        versions: [locked]
        include:
          - { os: macos-15-intel, python: "3.13", versions: locked }
          - { os: ubuntu-latest, python: "3.11", versions: lowest-direct }
          - { os: ubuntu-latest, python: "3.15", versions: highest }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    env:
      VISDIAR_TEST_DATA: ${{ github.workspace }}/../test-data
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - run: pip install uv
      - if: matrix.versions != 'locked'
        run: >
          rm requirements.lock && uv pip compile pyproject.toml --only-binary=:all:
          --resolution ${{ matrix.versions }} -o requirements.lock
      - run: pip install -c requirements.lock -e ".[dev]"
      - if: runner.os == 'Linux'
        run: |
          uv pip install --system --torch-backend cpu -c requirements.lock torch
          sudo apt-get update
          sudo apt-get install --no-install-recommends texlive-latex-base texlive-latex-recommended
      - name: Download the public test data and the models
        run: python .ci/test_data.py "$VISDIAR_TEST_DATA"
        continue-on-error: true # A server that is down makes its tests skip.
      - run: pytest -n auto

  install:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        source: [wheel, git]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # pip clones this checkout.
      - uses: actions/setup-python@v6
        with:
          python-version: "3.15"
      - run: python .ci/install_check.py ${{ matrix.source }}
