dnl A small project that takes configure, config.status and libtool through their usual paths.
AC_INIT([tally], [1.2])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([m4])
AM_INIT_AUTOMAKE([foreign subdir-objects])
AC_PROG_CC
LT_INIT

AC_CHECK_HEADERS([ctype.h no_such_header.h])
AC_CHECK_FUNCS([strspn no_such_function])
AC_CHECK_SIZEOF([int])

dnl The test gives a label full of characters that each layer of quoting has to keep.
AC_ARG_WITH([label], [AS_HELP_STRING([--with-label=TEXT], [print TEXT before the count])], [], [with_label=words])
AC_DEFINE_UNQUOTED([LABEL], ["$with_label"], [Printed before the count.])
AC_ARG_ENABLE([commas], [AS_HELP_STRING([--enable-commas], [commas also separate words])])
AM_CONDITIONAL([COMMAS], [test "$enable_commas" = yes])

dnl configure moves to another shell if it dislikes the one it was given, so it says where it ended up.
readlink /proc/$$/exe >configure.shell
AC_CONFIG_COMMANDS([shell], [readlink /proc/$$/exe >config.status.shell])

AC_CONFIG_HEADERS([config.h])
AC_CONFIG_FILES([Makefile])
AC_OUTPUT
