// The options of `set` and of the command line.
#pragma once

#include <string>
#include <string_view>

namespace simi {

struct Options {
  bool errexit;
  bool noglob;
  bool ignoreeof;
  bool interactive;
  bool monitor;
  bool noexec;
  bool reads_stdin;
  bool has_command_string;
  bool xtrace;
  bool verbose;
  bool noclobber;
  bool allexport;
  bool notify;
  bool nounset;
  bool errtrace;
  bool vi;
  bool pipefail;
  bool hashall;
  bool nolog;
  bool posix;
};

struct OptionName {
  char letter;    // NUL if it has none.
  char name[10];  // Empty for those that only the command line sets.
  bool Options::*member;
};

// In the order of ash, which `set -o` and `$-` show.
inline constexpr OptionName kOptionNames[] = {
    {'e', "errexit", &Options::errexit},     {'f', "noglob", &Options::noglob},
    {'I', "ignoreeof", &Options::ignoreeof}, {'i', "", &Options::interactive},
    {'m', "monitor", &Options::monitor},     {'n', "noexec", &Options::noexec},
    {'s', "", &Options::reads_stdin},        {'c', "", &Options::has_command_string},
    {'x', "xtrace", &Options::xtrace},       {'v', "verbose", &Options::verbose},
    {'C', "noclobber", &Options::noclobber}, {'a', "allexport", &Options::allexport},
    {'b', "notify", &Options::notify},       {'u', "nounset", &Options::nounset},
    {'E', "errtrace", &Options::errtrace},   {'\0', "vi", &Options::vi},
    {'\0', "pipefail", &Options::pipefail},  {'h', "hashall", &Options::hashall},
    {'\0', "nolog", &Options::nolog},        {'\0', "posix", &Options::posix},
};

// Null if there is no such option.
const OptionName* find_option(char letter);
const OptionName* find_option(std::string_view name);

// The value of `$-`.
std::string option_letters(const Options& options);

}  // namespace simi
