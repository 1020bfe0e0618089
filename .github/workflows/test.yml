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

  # What a user gets: the wheel, installed outside the checkout, with the browser that the system has.
  package:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.14"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - run: python -m pip wheel --no-deps --wheel-dir dist .
      - run: python -m pip install "$(echo dist/*.whl)" aiohttp pillow psutil pytest pytest-asyncio pytest-timeout
      - name: Run the demo
        working-directory: ${{ runner.temp }}
        run: surefoot setup && surefoot demo
      - name: Test the server, the shell commands and the watch page
        run: python -m pytest tests/server/test_{stdio,http,watch}.py tests/cli/test_shell.py
