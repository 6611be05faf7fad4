#!/bin/sh
# The three classic steps, outside the source tree, with awkward option values.
#: simi-case 1
#: include sources.inc
set -e
mkdir build && cd build
cv_strdup=yes sh /src/greet/configure --prefix /opt/greet --with-greeting="it's a & b" --disable-nls \
	CFLAGS='-Os -DSEP=\|'
make -s
make -s check
make -s install DESTDIR="$OLDPWD/stage dir"
#: expect status 0
#: expect stdout-match '^checking for strdup... \(cached\) yes$'
#: expect file build/config.h
#| #define HAVE_UNISTD_H 1
#| #define HAVE_SYS_STAT_H 1
#| #define HAVE_STRDUP 1
#| #define GREETING "it's a & b"
#: expect file-match 'stage dir/opt/greet/bin/greet' '\[-DSEP=\|\] \[-Wall\] \[-DBINDIR="/opt/greet/bin"\]'
