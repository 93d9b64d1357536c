#!/bin/sh
# Builds Centrifugo from its makers' Go module, which takes a few minutes the first time.
set -eu
GOBIN=$PWD/build go install -ldflags='-s -w' github.com/centrifugal/centrifugo/v6@v6.9.1
# Go leaves a program that is up to date as it is, and the lab goes by its age.
touch build/centrifugo
