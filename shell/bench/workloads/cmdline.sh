# shellcheck shell=sh
# Splitting, case and trimming, as an /init parses the kernel's command line.

common='BOOT_IMAGE=/boot/vmlinuz-6.1.0-18-amd64 ro quiet splash console=tty0 console=ttyS0,115200n8'
common="$common rootflags=subvol=@,compress=zstd modules=loop,squashfs,sd-mod,usb-storage rd.luks=0 nomodeset"
set -f
total=0 boot=0
while [ $boot -lt 4000 ]; do
  cmdline="$common root=UUID=0a1b2c3d-$boot ip=10.0.$((boot % 250)).2::10.0.0.1:255.255.0.0:node$boot:eth0:off"
  modules='' flags='' unknown=''
  for word in $cmdline; do
    case $word in
      BOOT_IMAGE=*)
        image=${word##*/}
        version=${image#vmlinuz-}
        version=${version%%-*}
        ;;
      root=*)
        root=${word#root=}
        case $root in
          LABEL=*) root=/dev/disk/by-label/${root#LABEL=} ;;
          UUID=*) root=/dev/disk/by-uuid/${root#UUID=} ;;
        esac
        ;;
      rootflags=*) flags="-o ${word#*=}" ;;
      console=tty[A-Z]*[0-9],*)
        console=${word#*=}
        speed=${console#*,}
        speed=${speed%%[!0-9]*}
        console=${console%,*}
        ;;
      modules=*)
        rest=${word#modules=},
        while [ -n "$rest" ]; do
          modules="$modules ${rest%%,*}"
          rest=${rest#*,}
        done
        ;;
      ip=*)
        saved_ifs=$IFS IFS=:
        # shellcheck disable=SC2086 # split at the colons
        set -- ${word#ip=}
        IFS=$saved_ifs
        network=${1%.*} host=$5 device=${6:-eth0}
        ;;
      ro | rw) mode=$word ;;
      quiet | splash | debug) ;;
      *.*=* | *=*) unknown="$unknown ${word%%=*}" ;;
      *) unknown="$unknown $word" ;;
    esac
  done
  total=$((total + ${#root} + ${#modules} + ${#network} + ${#host}))
  boot=$((boot + 1))
done
echo "$total $version $root $flags $mode $console $speed$modules $network $host $device$unknown"
