# Publishes every distribution when a version's tag is pushed. docs/releasing.md has the steps and the one-time setup.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  version:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Refuse a tag that differs from the version
        run: python3 scripts/version.py check "$GITHUB_REF_NAME"

  test:
    needs: version
    uses: ./.github/workflows/ci.yml

  build:
    needs: version
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: pip install uv twine
      - run: uv build --all-packages --build-constraint scripts/constraints.txt
      - run: twine check --strict dist/*
      - run: python scripts/check_install.py wheels
      - uses: actions/upload-artifact@v4
        with:
          name: dist
          path: dist/
          if-no-files-found: error

  # Only this job can get a token, and it runs none of the repository's code.
  publish:
    needs: [test, build]
    runs-on: ubuntu-latest
    environment: pypi
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          name: dist
          path: dist/
      - uses: pypa/gh-action-pypi-publish@release/v1
        with:
          skip-existing: ${{ github.run_attempt != '1' }} # a second attempt finishes an upload that broke off
