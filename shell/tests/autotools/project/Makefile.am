lib_LTLIBRARIES = libtally.la
libtally_la_SOURCES = src/tally.c
libtally_la_LDFLAGS = -version-info 3:1:2 -export-symbols-regex '^tally_'
if COMMAS
libtally_la_CPPFLAGS = -DSEPARATORS='" ,"'
else
libtally_la_CPPFLAGS = -DSEPARATORS='" "'
endif

bin_PROGRAMS = tally
tally_SOURCES = src/main.c
tally_LDADD = libtally.la
