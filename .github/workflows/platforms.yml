name: Platforms

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  demo-and-quick-tests:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    steps:
      - name: Keep line endings as they are
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - name: Install
        run: |
          python -m pip install uv
          uv pip install --system --torch-backend cpu ".[dev]"
      - name: Run the demo
        run: cutline demo
      - name: Run the quick tests
        run: python -m pytest tests/core tests/graph tests/ingest/formats tests/app

  docker-image:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Make room for PyTorch's CUDA libraries
        run: sudo rm -rf /usr/share/dotnet /usr/local/lib/android
      - name: Build the image
        run: docker build --tag cutline .
      - name: Run the demo in it
        run: docker run --rm cutline demo
