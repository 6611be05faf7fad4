# shellcheck shell=sh
# Package lists of a script's own, so that apt can fetch sources or for another processor without root, and
# the machine's settings stay as they are.

# use_own_apt FOLDER deb|deb-src ARCHITECTURE: from here on, apt reads lists of that kind in FOLDER.
use_own_apt() {
  mkdir -p "$1/lists/partial"
  # shellcheck disable=SC2016 # apt's own fields
  apt-get indextargets --format "$2"' $(REPO_URI) $(RELEASE) $(COMPONENT)' 'Created-By: Packages' 'Origin: Debian' |
    sort -u >"$1/sources.list"
  [ -s "$1/sources.list" ] || {
    echo "${0##*/}: apt knows no archive of Debian's; this needs Debian and its package lists (apt-get update)" >&2
    return 1
  }
  cat >"$1/apt.conf" <<END
APT::Architecture "$3";
APT::Architectures { "$3"; };
APT::Sandbox::User "$(id -un)";
Dir::Etc::SourceList "$1/sources.list";
Dir::Etc::SourceParts "-";
Dir::State::Lists "$1/lists";
Dir::State::status "/dev/null";
Dir::Cache "$1/lists";
END
  export APT_CONFIG="$1/apt.conf"
  apt-get -qq update
}
