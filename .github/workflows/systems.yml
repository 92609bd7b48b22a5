name: systems

on: [push, pull_request]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v7
      - run: rustup default 1.100
      - run: cargo test --locked --workspace --no-fail-fast
      - if: runner.os == 'Linux'
        run: cargo test --locked -p karel-runner --features portable

  wheel:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v7
      - run: rustup default 1.100
      - uses: actions/setup-python@v7
        with:
          python-version: "3.15"
      - uses: PyO3/maturin-action@v1
        with:
          args: --out dist
          manylinux: auto
      - run: pip install --no-index dist/*.whl
      - run: .ci/smoke karel
      - uses: actions/upload-artifact@v7
        with:
          name: wheel-${{ matrix.os }}
          path: dist

  cross:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - run: rustup default 1.100
      - uses: mamba-org/setup-micromamba@v3
      - run: sudo apt-get update && sudo apt-get install -y --no-install-recommends wine wine64 g++-mingw-w64-x86-64-win32
      - run: .ci/systems
      - run: .ci/windows
      - run: cargo package --locked --workspace --exclude karel-fuzz
