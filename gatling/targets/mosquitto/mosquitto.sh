#!/bin/sh
# Usage: mosquitto.sh WEBSOCKET_PORT MQTT_PORT FOLDER runs Mosquitto; mosquitto.sh --version prints what is installed.
set -eu
PATH=$PATH:/usr/sbin:/usr/local/sbin

if [ "$1" = --version ]; then
    mosquitto -h | grep '^mosquitto version'
    exit
fi

sed "s/WEBSOCKET_PORT/$1/; s/MQTT_PORT/$2/" mosquitto.conf >"$3/mosquitto.conf"
exec mosquitto -c "$3/mosquitto.conf"
