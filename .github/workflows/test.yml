name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  # Every check. The tests use Debian's Chromium and its copy of Python's manual, which `./run` installs as root.
  checks:
    runs-on: ubuntu-latest
    container:
      image: python:3.11-bookworm
      options: --init --shm-size=1g
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: .ci/run

  # Every system that docs/installing.md claims installs with no compiler.
  wheels:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: python -m pip install cyclopts uv
      - run: python -m bench wheels

  # What a user gets: the package, installed outside the checkout, with the browser that the system has.
  package:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.14"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # pip clones this checkout.
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - run: python -m pip install . aiohttp psutil pytest pytest-asyncio pytest-timeout
      - name: Run the demo and a program, from a wheel and from a git URL
        run: python -m bench installed
      - name: Test the server, the shell commands and the watch page
        run: python -m pytest tests/server/test_{stdio,http,watch}.py tests/cli/test_shell.py
