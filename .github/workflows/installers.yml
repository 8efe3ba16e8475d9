name: Installers

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  freeze:
    needs: font
    strategy:
      fail-fast: false
      matrix:
        # An old Ubuntu, since a build runs only on systems at least as new as its own.
        os: [ubuntu-24.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - uses: actions/download-artifact@v7
        with:
          name: font
          path: build/font
      - name: Install Qt's system libraries
        if: runner.os == 'Linux'
        run: sudo python3 packaging/dev.py system
      - name: Install Inno Setup
        if: runner.os == 'Windows'
        run: choco install innosetup --yes --no-progress
      - name: Build and smoke-test
        run: python packaging/dev.py freeze --fonts build/font
      - uses: actions/upload-artifact@v7
        with:
          name: installers-${{ runner.os }}
          if-no-files-found: error
          path: |
            dist/*.deb
            dist/*.tar.gz
            dist/*-setup.exe
            dist/*.dmg

  # One copy of Charis SIL for all three systems, from a signed package.
  font:
    runs-on: ubuntu-latest
    steps:
      - run: sudo apt-get update && sudo apt-get install --yes fonts-sil-charis
      - uses: actions/upload-artifact@v7
        with:
          name: font
          if-no-files-found: error
          path: /usr/share/fonts/truetype/charis*/*.ttf
