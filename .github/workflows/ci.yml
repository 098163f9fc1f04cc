name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
        with:
          # The install check clones this checkout.
          fetch-depth: 0
      - uses: actions/setup-python@v5
        with:
          python-version: '3.11'
      - uses: actions/setup-node@v4
        with:
          node-version: '20.19'
          cache: npm

      - name: Name the browser that the runner has
        if: runner.os != 'Linux'
        env:
          CHROME: ${{ runner.os == 'macOS' && '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome' || 'C:\Program Files\Google\Chrome\Application\chrome.exe' }}
        run: echo "CASETRACE_BROWSER=$CHROME" >> "$GITHUB_ENV"

      - run: npm ci
      - run: npm test
      - name: Test in desktop VS Code
        run: ${{ runner.os == 'Linux' && 'xvfb-run -a' || '' }} npm run test:editor
      - run: npm run test:installs

      - uses: actions/setup-node@v4
        with:
          node-version: '24'
      - run: npm run test:agents

      - name: Keep the screenshots
        if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: screenshots-${{ matrix.os }}
          path: test-output
