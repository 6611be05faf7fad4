#!/bin/sh
# The installer on an EFI machine, answered at the console with some mistakes.
#: simi-case 1
#: include machine.inc
#: dir /sys/firmware/efi
#: stdin
#| My Laptop
#| fjord.example.org
#| Europe
#| Europe/Oslo
#| sdb
#|
#| xfs
#|
#| Ada O'Neill
#|
#| one
#| two
#|  a$b\c`d
#|  a$b\c`d
#| YES
exec sh /opt/installer/install
#: expect status 0
#: expect stdout-match '^Choose among: Lisbon Oslo$'
#: expect stdout-match '^Installation complete.$'
#: expect file /mnt/target/etc/fstab $'UUID=3333-cccc\t/\txfs\tdefaults\t0 1\nUUID=1111-AAAA\t/boot/efi\tvfat\tdefaults\t0 2\nUUID=2222-bbbb\tnone\tswap\tdefaults\t0 0\n'
#: expect calls-match '^< ada: a\$b\\c`d$'
#: expect calls-match '^umount /mnt/target/boot/efi\numount /mnt/target\n\z'
#: expect absent /mnt/target/etc/live-session /run/install
