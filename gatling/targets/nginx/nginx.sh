#!/bin/sh
# Usage: nginx.sh PORT FOLDER SOURCE on|off runs nginx as a proxy to the URL SOURCE, with its files in FOLDER and
# proxy_buffering on or off. nginx.sh --version prints what is installed.
set -eu
PATH=$PATH:/usr/sbin:/usr/local/sbin

if [ "$1" = --version ]; then
    version=$(nginx -v 2>&1)
    echo "${version#nginx version: }"
    exit
fi

files=$(ulimit -n)
if [ "$files" = unlimited ] || [ "$files" -gt 65536 ]; then
    files=65536
fi
# nproc counts the cores that this process may use, where nginx's "auto" counts the machine's.
workers=$(nproc 2>/dev/null || echo auto)
sed "s/WORKERS/$workers/; s/CONNECTIONS/$files/; s/PORT/$1/; s|SOURCE|$3|; s/BUFFERING/$4/" "$(dirname "$0")/nginx.conf" >"$2/nginx.conf"
# Started by root, the workers run as another user.
chmod go+x "$2"
exec nginx -e stderr -p "$2/" -c "$2/nginx.conf"
