name: CI

on:
  push:
    branches: ["**"]
  pull_request:
  workflow_call: # by a release

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.13"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      # On Linux, as in .ci/run, a test that lacks its tool fails. Elsewhere it is skipped.
      - if: runner.os == 'Linux'
        uses: actions/setup-dotnet@v4
        with:
          dotnet-version: 10.0.401
      - if: runner.os == 'Linux'
        uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 21
      - if: runner.os == 'Linux'
        name: Require the tools  # the image has Chrome, Maven and Node.js
        run: |
          sudo apt-get update -qq
          sudo apt-get install -qqy --no-install-recommends graphviz
          echo EDGEHOP_REQUIRE_TOOLS=1 >> "$GITHUB_ENV"
      - run: python scripts/dev.py demo
      - run: python scripts/dev.py test
      - if: matrix.os == 'ubuntu-latest' && matrix.python == '3.11'
        run: python scripts/dev.py lint

  install:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        check:
          - { arguments: lowest, python: "3.11" }
          - { arguments: newest --without cypher --without semantic, python: "3.15" } # these have no wheels
    runs-on: ${{ matrix.os }}
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.check.python }}
      - uses: actions/setup-java@v4 # for a Neo4j server
        with:
          distribution: temurin
          java-version: 21
      - run: pip install uv
      - run: python scripts/check_install.py ${{ matrix.check.arguments }}
