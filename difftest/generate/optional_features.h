// What some shells lack outright. One missing feature would spoil most programs, so each shell is asked
// first, and the programs leave out what any of them lacks.
#pragma once

#include <string_view>

namespace simi::difftest {

struct OptionalFeature {
  std::string_view name;  // Its flag in the grammar, and its name for --without.
  std::string_view description;
  std::string_view probe;  // Prints `yes` in a shell that has it.
};

// What busybox ash lacks. Programs in its dialect ask no shell, so that a broken feature is a finding.
inline constexpr std::string_view kNotInAsh[] = {"fall-through", "test-files", "printf-positions",
                                                 "inherit-errexit", "unset-optarg"};

// The one that is not in POSIX.
inline constexpr std::string_view kLocalFeature = "local";

inline constexpr OptionalFeature kOptionalFeatures[] = {
    {"dollar-quote", "$'...'", R"(printf '%s\n' $'\171\x65s')"},
    {"pipefail", "set -o pipefail", "set -o pipefail && { false | true || echo yes; }"},
    {"fall-through", ";& in case", "case a in a) :;& b) echo yes;; esac"},
    {"read-d", "read -d", R"(echo yes:no | { read -d : v && echo "$v"; })"},
    {"test-order", "< and > in test", R"([ a \< b ] && [ b \> a ] && echo yes)"},
    {"test-files", "-ef, and -nt with a missing file", "[ . -ef . ] && [ . -nt missing ] && echo yes"},
    {"printf-positions", "%2$s in printf", R"(printf '%2$s%1$s\n' es y)"},
    {"declarations", "operands of export that expand as assignments",
     R"(v='y s'; export w=$v; [ "$w" = "$v" ] && echo yes)"},
    {"lineno", "$LINENO", R"([ "$LINENO" = 1 ] && echo yes)"},
    {"octal", "octal constants in $(( ))", "[ $((010)) = 8 ] && echo yes"},
    {"wide-arithmetic", "64-bit arithmetic", "[ $((65536 * 65536)) = 4294967296 ] && echo yes"},
    {"inherit-errexit", "set -e inside $( )", R"sh(set -e; echo "yes$(false; echo no)")sh"},
    {"unset-optarg", "a getopts that unsets OPTARG", R"(OPTARG=no; getopts a v -a; echo "${OPTARG-yes}")"},
    {kLocalFeature, "local", R"(f() { local v=no || v=no; }; v=yes; f; echo "$v")"},
};

// Rules of POSIX that busybox ash breaks. A correct shell would diverge from it there, so the programs leave
// out what the control gets wrong. The candidates are not asked: in them it is a finding.
inline constexpr OptionalFeature kBrokenRules[] = {
    {"empty-fields", "empty fields in unquoted $@",
     R"(IFS=:; set -- a :b; set -- $@; [ $# = 3 ] && echo yes)"},
    {"unused-operands", "assignments in operands that $(( )) skips",
     "v=0; : $((0 && (v = 1))) $((1 ? 0 : (v = 2))); [ $v = 0 ] && echo yes"},
    {"alias-lines", "$LINENO after an alias with a newline",
     "alias a=': \"\n\"'\na\n[ \"${LINENO-4}\" = 4 ] && echo yes"},
    {"missing-script", "the status for a missing script", "sh missing; [ $? = 127 ] && echo yes"},
};

}  // namespace simi::difftest
