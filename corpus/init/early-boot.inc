#: path /init
#: user root
#: record mount umount modprobe mdev sleep sync switch_root setsid sulogin reboot poweroff
