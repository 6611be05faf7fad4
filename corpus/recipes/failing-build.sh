#!/bin/sh
# A cross-build for several targets. One configure fails: its subshell must stop there, and the others go on.
#: simi-case 1
#: include sources.inc
for target in aarch64-linux-musl:--enable-nls riscv64-linux-gnu:--static armv7-linux-musleabihf:--disable-nls; do
	triple=${target%%:*}
	(
		set -e
		trap 'echo "$triple: $step: $?" >>"$OLDPWD/summary"' EXIT
		mkdir "$triple"
		cd "$triple"
		IFS=- read -r cpu _ libc <<-EOF
			$triple
		EOF
		case $cpu/$libc in arm*/*hf) CFLAGS="-march=$cpu -mfloat-abi=hard" ;; *) CFLAGS=-O2 ;; esac
		export CFLAGS
		step=configure; sh /src/greet/configure "${target#*:}"
		step=make; make -s
		step=install; make -s install DESTDIR="$PWD/sysroot"
	) >"$triple.log" 2>&1
	[ $? -eq 0 ] || failures=$((failures + 1))
done
exit "${failures:-0}"
#: expect status 1
#: expect file summary
#| aarch64-linux-musl: install: 0
#| riscv64-linux-gnu: configure: 2
#| armv7-linux-musleabihf: install: 0
