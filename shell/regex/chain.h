// The matcher for the regular expressions that scripts mostly use: portable ones with no alternative and no
// repeated group. Such an expression is a chain of links, each a set of characters with a least and a
// greatest count.
//
// Each link takes all that it can, and gives back only when the rest fails. The first way found is the one
// that POSIX asks for, since no other way ends any link later: where another did, the first could have
// crossed over to it there, and would have been tried before.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "shell/base/list.h"
#include "shell/regex/effort.h"
#include "shell/regex/parts.h"

namespace simi::regex {

class Chain {
 public:
  void assign(const Parts& parts);
  // Looks for the first match that begins at `from` or later, in text that is ASCII. `groups` may be null.
  Result<bool> search(std::string_view text, size_t from, Groups* groups, Effort& effort);

 private:
  struct Link : Part {
    // Of the text that it has taken in the match under way.
    size_t begin;
    size_t count;

    void take_all(std::string_view text, size_t at);
  };
  // The links of a group are those from `first` up to `end`.
  struct Group {
    size_t first;
    size_t end;
  };

  Result<bool> match_at(std::string_view text, size_t at, Effort& effort);

  List<Link> links_;
  List<Group> groups_;  // The whole expression comes first.
};

}  // namespace simi::regex
