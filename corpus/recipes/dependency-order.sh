#!/bin/sh
# A source-based package manager: order the dependencies, run each build script, and merge it with a manifest.
#: simi-case 1
#: include sources.inc
#: file repo/app/depends $'libui\n# tools\nmaker make\nlibz\n'
#: file repo/libui/depends libz
#: file repo/app/build
#| #!/bin/sh -e
#| sh /src/greet/configure --prefix=/ --bindir=/bin >/dev/null
#| make -s install DESTDIR="$1" >/dev/null
#: file repo/libui/build
#| #!/bin/sh -e
#| mkdir -p "$1/lib"; echo ui >"$1/lib/libui.so.$2"; ln -s "libui.so.$2" "$1/lib/libui.so.${2%%.*}"
#: file repo/libz/build
#| #!/bin/sh -e
#| mkdir -p "$1/lib"; echo z >"$1/lib/libz.a"
#: file repo/maker/build
#| #!/bin/sh -e
#| mkdir -p "$1/lib"; echo other >"$1/lib/libz.a"
#: file repo/libui/version '3.1.4 1'
top=$PWD
contains() { case " $1 " in *" $2 "*) return 0 ;; esac; return 1; }

resolve() {
	contains "$order" "$1" && return
	contains "$2" "$1" && { echo "cycle: $2 $1"; exit 1; }
	[ -f "repo/$1/depends" ] && while read -r dependency _ || [ "$dependency" ]; do
		[ "${dependency##\#*}" ] && resolve "$dependency" "$2 $1"
	done <"repo/$1/depends"
	order="${order:+$order }$1"
}

walk() {
	for entry in "$1"/*; do
		if [ -d "$entry" ] && [ ! -h "$entry" ]; then (walk "$entry"); else echo "${entry#.}"; fi
	done
}

merge() {
	while read -r file; do
		if [ -e "root$file" ]; then
			set -- "$1" $(grep -lFx "$file" db/*)
			echo "$1: $file belongs to ${2#db/}; kept as an alternative"
			mv "stage/$1$file" "choices/$1$(echo "$file" | tr / '>')"
		else
			mkdir -p "root${file%/*}" && cp -P "stage/$1$file" "root$file" && echo "$file" >&3
		fi
	done <"stage/$1.manifest" 3>"db/$1"
}

resolve app
echo "Building: $order"
mkdir db choices
for package in $order; do
	version=0
	{ read -r version _ <"repo/$package/version"; } 2>/dev/null
	mkdir -p "work/$package" "stage/$package"
	(cd "work/$package" && exec "$top/repo/$package/build" "$top/stage/$package" "$version") || exit
	(cd "stage/$package" && walk .) >"stage/$package.manifest"
	merge "$package"
done
#: expect status 0
#: expect stdout
#| Building: libz libui maker app
#| maker: /lib/libz.a belongs to libz; kept as an alternative
#: expect exists root/bin/greet root/lib/libui.so.3 'choices/maker>lib>libz.a'
