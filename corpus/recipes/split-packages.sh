#!/bin/sh
# A distribution's builder: source a recipe, run its phases or the defaults, and split the result into packages.
#: simi-case 1
#: include sources.inc
#: file RECIPE
#| pkgname=greet pkgver=2.4.1_rc2 pkgrel=3
#| subpackages="$pkgname-doc $pkgname-shell-completion:completion"
#| source="https://downloads.example/${pkgver%.*}/$pkgname-${pkgver/_/-}.tar.gz"
#| depends="libc>=1.2 !old-greet"
#| build() {
#| 	sh ./configure --prefix=/usr
#| 	make -s
#| }
#| package() {
#| 	make -s DESTDIR="$pkgdir" install
#| 	install -Dm644 /dev/null "$pkgdir"/usr/share/completions/$pkgname
#| }
#| completion() { depends="$pkgname=$pkgver-r$pkgrel"; take usr/share/completions; }
set -e
top=$PWD
is_function() { case $(type "$1" 2>&1) in *function*) ;; *) return 1 ;; esac; }
take() {
	local pattern path
	for pattern; do
		for path in "$pkgdir"/$pattern; do
			path=${path#"$pkgdir"/}
			mkdir -p "$subpkgdir/${path%/*}"
			mv "$pkgdir/$path" "$subpkgdir/$path"
			rmdir -p "$pkgdir/${path%/*}" 2>/dev/null || :
		done
	done
}
default_unpack() { echo "from ${source##*/}"; cp -R /src/greet/. .; chmod -R u+w .; }
default_check() { make -s check; }
doc() { depends=; take 'usr/share/man/man[1-8]'; }
describe() {
	local dependency
	echo "name = $1"
	for dependency in $depends; do
		case $dependency in
		!*) echo "conflict = ${dependency#!}" ;;
		*) echo "depend = ${dependency%%[<>=]*} (${dependency#"${dependency%%[<>=]*}"})" ;;
		esac
	done
	(cd "$top/pkg/$1" && find . -type f | sort | sed 's/^\./file = /')
}

. ./RECIPE
pkgdir=$top/pkg/$pkgname
mkdir -p work "$pkgdir"
for phase in unpack prepare build check package; do
	is_function $phase || phase=default_$phase
	is_function $phase || continue
	echo ">>> $pkgname: ${phase#default_}"
	(cd work; $phase) >>build.log
done
for entry in $subpackages; do
	name=${entry%:*} splitter=${entry##*[-:]}
	(subpkgdir=$top/pkg/$name; $splitter; describe $name) >$name.info
done
describe $pkgname >$pkgname.info
#: expect status 0
#: expect file greet.info
#| name = greet
#| depend = libc (>=1.2)
#| conflict = old-greet
#| file = /usr/bin/greet
#: expect file-match greet-doc.info man5/greet.conf.5
#: expect file-match greet-shell-completion.info '^depend = greet \(=2.4.1_rc2-r3\)$'
