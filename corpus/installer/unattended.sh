#!/bin/sh
# The installer on a BIOS machine, driven by an answer file.
#: simi-case 1
#: include machine.inc
#: file answers
#| NAME=rack4 ZONE=UTC DISK=sda FILESYSTEM=ext4 SWAP=0
#| FULL_NAME='Site Operator' LOGIN=ops PASSWORD='*'
exec sh /opt/installer/install -yf ./answers -t /mnt/new openssh 'lib*'
#: expect status 0
#: expect calls-match '^< ,1024MiB,L\n< ,,L\nmkfs -t ext2 /dev/sda1\nmkfs -t ext4 /dev/sda2$'
#: expect calls-match '^chroot /mnt/new grub-install /dev/sda$'
#: expect file /mnt/new/etc/greeter.conf $'autologin=\ntitle=Welcome to rack4\n'
