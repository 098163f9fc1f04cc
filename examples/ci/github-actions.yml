# Copy this to .github/workflows/evals.yml. It expects casetrace among the project's devDependencies.
name: Evals

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  shard:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: npm ci
      # A minimum of 0 leaves the decision to the merged run. An invalid suite still fails here.
      - run: npx --no-install casetrace run --shard ${{ matrix.shard }}/${{ strategy.job-total }} --min-pass-rate 0
        env:
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
      - uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.shard }}
          path: .casetrace/runs
          include-hidden-files: true
          overwrite: true

  decide:
    needs: shard
    # GitHub counts a skipped check as passed, so this job also runs when a shard is missing, and fails.
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: npm ci
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          merge-multiple: true
          path: shards

      # The runs of main. The newest is a pull request's baseline, and together they give the trend.
      - id: history
        uses: actions/cache/restore@v4
        with:
          path: .casetrace/runs
          key: casetrace-${{ github.run_id }}
          restore-keys: casetrace-

      - name: Gate on the baseline and the pass rate
        if: github.event_name == 'pull_request' && steps.history.outputs.cache-matched-key != ''
        run: npx --no-install casetrace merge shards/* --baseline latest --min-pass-rate 0.75 --github --html report.html
      - name: Gate on the pass rate
        if: github.event_name != 'pull_request' || steps.history.outputs.cache-matched-key == ''
        run: npx --no-install casetrace merge shards/* --min-pass-rate 0.75 --github --html report.html

      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: report
          path: |
            report.html
            .casetrace/runs
          include-hidden-files: true
          overwrite: true

      - run: npx --no-install casetrace runs --prune 10
        if: github.event_name == 'push'
      - uses: actions/cache/save@v4
        if: github.event_name == 'push'
        with:
          path: .casetrace/runs
          key: casetrace-${{ github.run_id }}
