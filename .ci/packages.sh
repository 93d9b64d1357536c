# shellcheck shell=bash

# need COMMAND PACKAGE...: installs the Debian packages unless the command is already there.
need() {
  command -v "$1" >/dev/null && return
  if [[ -z ${package_lists_fetched:-} ]]; then
    apt-get update -qq
    package_lists_fetched=yes
  fi
  DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "${@:2}" >/dev/null
}
