name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  macos:
    strategy:
      fail-fast: false
      matrix:
        runner: [macos-15, macos-15-intel]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - name: Let LLDB take control of a process without asking
        run: sudo DevToolsSecurity -enable
      - run: tools/test
      - run: tools/demo
      - name: Install with Homebrew
        run: |
          git checkout -B main
          brew tap local/objcload "$PWD"
          brew install --HEAD local/objcload/objcload
          brew test --HEAD local/objcload/objcload

  debian:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 90
    steps:
      - run: apt-get update && apt-get install -y bzip2 ca-certificates git
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - run: git config --global --add safe.directory '*'
      - run: .ci/run
