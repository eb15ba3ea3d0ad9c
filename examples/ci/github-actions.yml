# Copy to .github/workflows/ulpgate.yml. It expects ulpgate's source in third_party/ulpgate, your
# cases in tests/ports, and a baseline stored with --json.
name: ulpgate
on: [push, pull_request]
permissions:
  contents: read
  security-events: write

jobs:
  emulated:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
        with: {submodules: true}
      - uses: actions/cache@v4
        with:
          path: |
            ~/.cache/ulpgate
            ~/.local/share/ulpgate
          key: ulpgate-${{ github.sha }}
          restore-keys: ulpgate-
      - name: Build ulpgate
        run: third_party/ulpgate/scripts/setup --list
      - name: Check the ports
        run: >
          third_party/ulpgate/build/ulpgate check tests/ports --device emulated
          --baseline tests/ports/baseline.json --json out/result.json --html out/report.html
          --sarif out/ulpgate.sarif --markdown "$GITHUB_STEP_SUMMARY"
      - uses: github/codeql-action/upload-sarif@v3
        if: ${{ !cancelled() }}
        with: {sarif_file: out/ulpgate.sarif}
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with: {name: ulpgate, path: out}

  gpu:
    runs-on: [self-hosted, gpu] # with ulpgate installed
    steps:
      - uses: actions/checkout@v4
      - run: ulpgate check tests/ports --device gpu --repeat 5 --markdown "$GITHUB_STEP_SUMMARY"
