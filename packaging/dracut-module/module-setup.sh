#!/bin/bash
# shellcheck shell=bash
# A dracut module that makes simi the image's /bin/sh. It takes effect once its folder is linked into
# /usr/lib/dracut/modules.d as 99simi, which comes after the modules that bring a shell and scripts.
# simi_force=yes, in dracut.conf or in dracut.conf.d, swaps even if a script does not parse or uses what simi lacks.

check() { return 0; }

depends() { return 0; }

install() {
  local share simi force=
  share=$(dirname "$(readlink -f "${moddir:?}")")
  simi=${share%/share/simi}/bin/simi
  # dracut ignores what a module returns, so only an exit keeps the image that boots.
  if [[ ! -f $simi ]]; then
    dfatal "simi: $moddir must be a symbolic link to the installed share/simi/dracut-module, not a copy"
    exit 1
  fi
  case ${simi_force-} in y | yes) force=--force ;; esac
  inst_binary "$simi" /bin/simi
  if ! "$simi-initramfs" --in-place ${force:+"$force"} "${initdir:?}" >/dev/null; then
    dfatal "simi: the swap is refused; simi_force=yes in dracut.conf passes over what scripts hold"
    exit 1
  fi
}
