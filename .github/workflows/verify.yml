name: verify

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  verify:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-java@v6
        with:
          distribution: temurin
          java-version: 17
          cache: maven
      - run: sudo bash -c ". .ci/packages.sh && need_webrtc && need redis-server redis-server && need haproxy haproxy"
      - run: mvn -B install -Ddocker.required -Dwebrtc.anywhere
      # The examples' simulations run in a network namespace, which this runner gives only to root.
      - run: sudo --preserve-env=JAVA_HOME MAVEN_OPTS="-Duser.home=$HOME" .ci/examples
