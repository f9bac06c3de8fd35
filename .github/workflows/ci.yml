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
    strategy:
      fail-fast: false
      matrix:
        # .ci/run expects Debian, and to be root. It tests with the first python3 on the PATH.
        image: ["python:3.11-slim", "python:3.15-slim"]
    container: ${{ matrix.image }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - run: sh .ci/run

  image:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v4
      - run: cp .env.example .env
      - run: docker compose build
      # Each is a new container, so the backup finds a database only if the volume has kept it.
      - run: docker compose run --rm tagscene migrate
      - run: docker compose run --rm tagscene backup
