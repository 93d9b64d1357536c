#!/bin/sh
# Runs nats-server, which Debian installs outside most users' PATH.
PATH=$PATH:/usr/sbin:/usr/local/sbin
exec nats-server "$@"
