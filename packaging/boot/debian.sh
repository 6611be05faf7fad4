# shellcheck shell=sh disable=SC2154 # the reader sets top and out
# Makes images with Debian's own tools, in a sandbox whose root is a set of unpacked packages. Nothing is installed.

# with_dependencies PACKAGE...: all that apt would choose for an empty machine.
with_dependencies() {
  apt-get --simulate --no-install-recommends -o Dir::State::status=/dev/null install "$@" |
    awk '$1 == "Inst" { print $2 }'
}

# unpack NAME PACKAGE...: into packages/NAME, with all that they depend on.
unpack() {
  folder=$out/packages/$1
  shift
  packages=$(with_dependencies "$@")
  # shellcheck disable=SC2086 # a list of package names
  "$top/packaging/unpack-packages" "$folder" ${packages:?apt does not know all of: $*}
}

# kernel_package METAPACKAGE
kernel_package() {
  package=$(apt-cache depends "$1" | awk '$1 == "Depends:" { print $2; exit }')
  echo "${package:?apt knows no $1}"
}

# fresh_copy NAME FOLDER: of packages/NAME. Its files are hard links, so replace them and never write into them.
fresh_copy() {
  rm -rf "$2"
  cp -al "$out/packages/$1" "$2"
  rm "$2/.packages"
}

# The machine that makes the images, as build/boot/root.
prepare_builder() {
  root=$out/root
  unpack builder initramfs-tools-core dracut-core mount base-files bash busybox dash debianutils diffutils dpkg \
    e2fsprogs findutils grep gzip libc-bin mawk sed util-linux zstd
  fresh_copy builder "$root"
  cp -al "$out/packages/kernel/boot" "$out/packages/kernel/usr" "$root"
  ln -s mawk "$root/usr/bin/awk"
  mkdir -p "$root/var/tmp" "$root/etc/initramfs-tools/hooks"
  # The sandbox has no swap and no root device to ask.
  printf '%s\n' RESUME=none FSTYPE=ext4 COMPRESSLEVEL=1 >"$root/etc/initramfs-tools/conf.d/test"
  in_root depmod "$(ls "$root/usr/lib/modules")"
}

in_root() {
  "$top/tools/confinement.py" --uid 0 --gid 0 --cap-add CAP_SYS_CHROOT --clearenv \
    --setenv PATH /usr/sbin:/usr/bin --bind "$root" / --dev /dev --proc /proc --bind "$out" /out "$@"
}

make_image() {
  echo "making $1" >&2
  in_root mkinitramfs -o "/out/$1" "$(ls "$root/usr/lib/modules")"
}

# make_dracut_image NAME OPTION...: quietly unless it fails, since dracut complains of much in a sandbox.
make_dracut_image() {
  echo "making $1" >&2
  image=$1
  shift
  in_root dracut --quiet --force --no-hostonly --compress 'zstd -q -1' --omit 'kernel-modules-extra shutdown' \
    --drivers nvme "$@" "/out/$image" "$(ls "$root/usr/lib/modules")" 2>"$out/$image.log" || {
    cat "$out/$image.log" >&2
    return 1
  }
}

# pack FOLDER: writes it as an initramfs in which root owns all.
pack() (
  cd "$1" && find . | LC_ALL=C sort | cpio --quiet -o -H newc -R 0:0
)

# pack_disk FOLDER NAME
pack_disk() {
  rm -f "$out/$2"
  "$top/tools/confinement.py" --uid 0 --gid 0 --ro-bind / / --dev /dev --bind "$out" "$out" \
    /sbin/mke2fs -q -t ext4 -L simi-root -d "$1" "$out/$2" 32M >/dev/null
}
