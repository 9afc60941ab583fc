name: Nightly
on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:
permissions:
  contents: read
jobs:
  full:
    runs-on: ubuntu-latest
    timeout-minutes: 300
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/cache
      - run: sudo apt-get update && sudo apt-get install --yes valgrind
      - run: ci/full --keep-going
  campaign:
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    runs-on: ubuntu-latest
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/cache
      - uses: actions/cache/restore@v4
        with:
          path: fuzz/corpus
          key: corpus-${{ matrix.shard }}-${{ github.run_id }}
          restore-keys: corpus-${{ matrix.shard }}-
      - run: ci/nightly ${{ matrix.shard }}/${{ strategy.job-total }} ${{ github.run_id }}
      # A night that finds something keeps its corpus too.
      - if: ${{ !cancelled() }}
        uses: actions/cache/save@v4
        with:
          path: fuzz/corpus
          key: corpus-${{ matrix.shard }}-${{ github.run_id }}
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.shard }}
          path: |
            target/campaign
            fuzz/artifacts
            golden/saved
  report:
    needs: campaign
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/cache
      - uses: actions/download-artifact@v4
        with:
          path: target/shards
      - run: cargo run --locked --release -- merge --json --no-save target/shards/*/target/campaign/*.json > target/campaign.json
      - if: ${{ !cancelled() }}
        run: cargo run --locked --release -- audit --deep --campaign target/campaign.json --html target/audit.html
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: audit
          path: |
            target/campaign.json
            target/audit.html
