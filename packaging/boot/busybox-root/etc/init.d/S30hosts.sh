#!/bin/sh
# Writes the machine's name to /etc/hosts.
# shellcheck source=packaging/boot/busybox-root/etc/init.d/functions
. /etc/init.d/functions

write_hosts() {
  printf '%s\t%s\n' 127.0.0.1 localhost 127.0.1.1 "$(hostname)" >/etc/hosts.new && mv /etc/hosts.new /etc/hosts
}

[ "$1" != start ] || step "Writing /etc/hosts" write_hosts
