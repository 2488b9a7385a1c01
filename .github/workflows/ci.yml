name: CI

on:
  push:
    branches: [main]
    tags: ['v*']
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  # The stages of .ci/run, which install what they need. Those that share a build share a job.
  stages:
    name: ${{ matrix.stages }}
    runs-on: ubuntu-latest
    container:
      image: debian:12
      # The stage portable mounts /proc in a root file system of its own.
      options: ${{ matrix.stages == 'portable' && '--privileged' || '--init' }}
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        stages: [format lint, test conformance report ffmpeg backends packages, asan, tsan, fuzz, portable, wine]
    steps:
      # Without git, the checkout would be a mere archive.
      - run: apt-get update && apt-get install --yes --no-install-recommends ca-certificates curl git
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - if: contains(matrix.stages, 'ffmpeg') || matrix.stages == 'portable' || matrix.stages == 'wine'
        uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      # Not the toolchains, which are as quick to download.
      - uses: actions/cache@v4
        with:
          path: |
            ~/.cache/acuity/ccache
            ~/.cache/acuity/results
            ~/.cache/acuity/mesa
            ~/.cache/acuity/sycl
            ~/.cache/acuity/durations
            ~/.cache/acuity/libraries
          key: ${{ matrix.stages }} at ${{ github.sha }}
          restore-keys: ${{ matrix.stages }} at
      - run: .ci/run ${{ matrix.stages }}
      # The stage made the wheel for Debian's Python 3.11.
      - if: matrix.stages == 'portable'
        run: |
          mv build/packages/*.whl /tmp
          ACUITY_WHEEL_PYTHON=3.12 scripts/package wheel sources
          mv /tmp/*.whl build/packages
      - uses: actions/upload-artifact@v4
        with:
          name: packages of ${{ matrix.stages }}
          if-no-files-found: ignore
          path: |
            build/packages/*manylinux*.whl
            build/packages/*.deb
            build/packages/*.tar
            build/packages/*.tar.gz
            build/packages/*.zip

  # A draft, for a maintainer to publish.
  release:
    if: github.ref_type == 'tag'
    needs: [stages, pip]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --verify-tag --notes '' ./*
        env:
          GH_TOKEN: ${{ github.token }}

  # The way of a user without a checkout: pip builds all of it.
  pip:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 60
    steps:
      - run: apt-get update && apt-get install --yes --no-install-recommends ca-certificates git python3-dev python3-venv
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory '*'
      - shell: bash
        run: |
          source scripts/common.sh
          install_build_packages
          python3 scripts/demo_pair.py /tmp/demo
          cd /tmp/demo
          python3 -m venv venv
          venv/bin/pip install "git+file://$GITHUB_WORKSPACE"
          venv/bin/python -c 'import acuity; print(acuity.score("ref.y4m", "dis.y4m"))'
