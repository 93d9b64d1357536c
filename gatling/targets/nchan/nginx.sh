#!/bin/sh
# Usage: nginx.sh PORT FOLDER runs nginx with its files in FOLDER; nginx.sh --version prints what is installed.
set -eu
PATH=$PATH:/usr/sbin:/usr/local/sbin

build=$(nginx -V 2>&1)
modules=$(printf '%s\n' "$build" | sed -n 's/.*--modules-path=\([^ ]*\).*/\1/p')
module=${NCHAN_MODULE:-$modules/ngx_nchan_module.so}
if [ -f "$module" ]; then
    load="load_module \"$module\";"
else
    # It may be compiled in.
    printf '%s\n' "$build" | grep -q -- '--add-module=[^ ]*nchan'
    load=
fi

if [ "$1" = --version ]; then
    package=$(dpkg-query --show --showformat ', Nchan ${Version}' libnginx-mod-nchan 2>/dev/null || true)
    printf '%s%s\n' "$(printf '%s\n' "$build" | sed -n 's/^nginx version: //p')" "$package"
    exit
fi

files=$(ulimit -n)
if [ "$files" = unlimited ] || [ "$files" -gt 65536 ]; then
    files=65536
fi
{
    echo "$load"
    # nproc counts the cores that this process may use, where nginx's "auto" counts the machine's.
    echo "worker_processes $(nproc 2>/dev/null || echo auto);"
    sed "s/PORT/$1/; s/CONNECTIONS/$files/" nginx.conf
} >"$2/nginx.conf"
# Started by root, the workers run as another user.
chmod go+x "$2"
exec nginx -e stderr -p "$2/" -c "$2/nginx.conf"
