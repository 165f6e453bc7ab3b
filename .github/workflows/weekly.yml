# What can break while the book stands still. Each job is one make target.
name: Weekly checks

on:
  schedule:
    - cron: "23 5 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  check:
    name: make ${{ matrix.target }}
    runs-on: ubuntu-latest # its image has Chromium on PATH
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        include:
          # Some packages' newest releases no longer support Python 3.11.
          - { target: test-newest, python: "3.13" }
          - { target: test-oldest, python: "3.11" }
          - { target: links, python: "3.11" }
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: ${{ matrix.python }}
      - if: matrix.target == 'test-newest'
        run: sudo apt-get update && xargs sudo apt-get install -y --no-install-recommends <.ci/pdf-packages
      - run: make ${{ matrix.target }}
