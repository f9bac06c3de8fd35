name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    # .ci/run expects Debian, and to be root.
    container: debian:stable
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - run: sh .ci/run
