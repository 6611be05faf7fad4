// The regular expressions of filters, rules and expectations: RE2 over bytes, with ^ and $ at every line.
#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace re2 {
class RE2;
}

namespace simi::difftest {

class Pattern {
 public:
  // Throws if the expression is malformed, or `replacement` names a group that it lacks.
  explicit Pattern(const std::string& expression, std::string replacement = "");

  [[nodiscard]] bool found_in(std::string_view text) const;
  void replace_in(std::string& text) const;

  // An expression that is found in `text` and in nothing else.
  static std::string exactly(std::string_view text);

 private:
  std::shared_ptr<const re2::RE2> compiled_;
  std::string replacement_;
};

}  // namespace simi::difftest
