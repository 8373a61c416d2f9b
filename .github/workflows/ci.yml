name: CI

on:
  pull_request:
  push:
    branches: [main]
  schedule:
    - cron: "17 4 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  checks:
    name: ${{ matrix.script }}
    runs-on: ubuntu-24.04
    timeout-minutes: 180
    strategy:
      fail-fast: false
      matrix:
        # The slow checks run each week, and when someone asks for them.
        script: ${{ fromJSON((github.event_name == 'pull_request' || github.event_name == 'push') && '[".ci/run"]' || '[".ci/run", ".ci/full"]') }}
    steps:
      - uses: actions/checkout@v5
        with:
          # .ci/released builds the programs of an earlier commit.
          fetch-depth: 0
          persist-credentials: false
      # This is the minimum version, and the one whose compile errors the tests expect.
      - run: rustup toolchain install 1.95 --profile default && rustup default 1.95
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: sudo apt-get update && sudo apt-get install -y redis-server
      - run: ${{ matrix.script }}

  advisories:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      # This check reads RustSec's database over the network, so the scripts leave it out.
      - uses: EmbarkStudios/cargo-deny-action@v2
        with:
          command: check advisories
