#: via command
#: user root
#: record chown setpriv
