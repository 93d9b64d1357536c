# shellcheck shell=bash

# need COMMAND PACKAGE...: installs the Debian packages unless the command is already there.
need() {
  command -v "$1" >/dev/null || install_debian "${@:2}"
}

# The system libraries that WebRTC's native one is linked against.
need_webrtc() {
  local packages=(libpulse0 libudev1 libdbus-1-3 libx11-6 libxcomposite1 libxfixes3 libxrandr2)
  dpkg --status "${packages[@]}" >/dev/null 2>&1 || install_debian "${packages[@]}"
}

# What the shipped targets run on. Debian's own Node.js and Go are too old.
need_servers() {
  if ! command -v npm >/dev/null || ! command -v go >/dev/null; then
    echo "install Node.js 20 with npm, and Go 1.26, or newer ones" >&2
    return 1
  fi
  dpkg --status libnginx-mod-nchan >/dev/null 2>&1 || install_debian nginx libnginx-mod-nchan
  need /usr/sbin/mosquitto mosquitto
  need /usr/sbin/nats-server nats-server
  command -v bun >/dev/null || npm install --global --silent --no-audit --no-fund bun@1.4.4
}

# need_kubernetes FOLDER: an API server, its etcd and kubectl, in FOLDER/bin.
need_kubernetes() {
  [[ -x $1/bin/kube-apiserver ]] ||
    micromamba create --quiet --yes --prefix "$1" --channel conda-forge kubernetes-server=1.34.3 kubernetes-client=1.34.3 etcd >/dev/null
}

install_debian() {
  if [[ -z ${package_lists_fetched:-} ]]; then
    apt-get update -qq
    package_lists_fetched=yes
  fi
  DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "$@" >/dev/null
}
