#: simi-case 1
#: via command
#: user root
#: record chown setpriv
