#!/bin/sh
# A late step fails inside a function: set -e must stop the installer, and its trap must unmount the disk.
#: simi-case 1
#: include machine.inc
#: reply chroot args='* grub-install *' status=5
#: env NAME=a ZONE=UTC DISK=nvme0n1 FILESYSTEM=btrfs SWAP=512M FULL_NAME= LOGIN=u PASSWORD=p
exec sh /opt/installer/install -y
#: expect status 5
#: expect stdout-match '^Installation failed while installing the loader.$'
#: expect calls-match '^umount /mnt/target/boot\numount /mnt/target\n\z'
