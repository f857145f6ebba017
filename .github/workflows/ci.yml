name: CI
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      # The real-host tests get Node 24 and PowerShell from conda-forge.
      - uses: mamba-org/setup-micromamba@v2
      # The real-host tests isolate each client in user and network namespaces.
      - run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/run

  # The real-host tests need Linux's namespaces, so these two run the bundles and the hooks' shells without a client.
  macos:
    runs-on: macos-15
    timeout-minutes: 20
    env:
      BASH32: /bin/bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: node test/platforms/smoke.mjs
      - run: npm ci
      - run: npx vitest run test/claude-code/hook-shells.test.js test/shell test/rules test/reduce

  windows:
    runs-on: windows-2025
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: node test/platforms/smoke.mjs
      - run: npm ci
      - run: npx vitest run test/claude-code/hook-shells.test.js test/config/drive-letter.test.js test/core
