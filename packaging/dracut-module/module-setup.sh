#!/bin/bash
# shellcheck shell=bash
# A dracut module that makes simi the image's /bin/sh. It takes effect once its folder is linked into
# /usr/lib/dracut/modules.d as 99simi, which comes after the modules that bring a shell and scripts.

check() { return 0; }

depends() { return 0; }

install() {
  local share simi
  share=$(dirname "$(readlink -f "${moddir:?}")")
  simi=${share%/share/simi}/bin/simi
  # dracut ignores what a module returns, so only an exit keeps the image that boots.
  if [[ ! -f $simi ]]; then
    dfatal "simi: $moddir must be a symbolic link to the installed share/simi/dracut-module, not a copy"
    exit 1
  fi
  if ! "$share/parse-scripts" "$simi" "${initdir:?}"; then
    dfatal "simi cannot parse the scripts named above"
    exit 1
  fi
  inst_binary "$simi" /bin/simi
  ln -sfn simi "$initdir/bin/sh"
  if dracut_module_included systemd; then
    dwarn "simi: /init is systemd, so only the scripts that begin with #!/bin/sh will run in simi"
  fi
}
