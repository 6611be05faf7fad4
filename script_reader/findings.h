// What the checkers share once they have found something: the comment that accepts it, and SARIF.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace simi::reader {

// The comments `# simi: accept NAME` of one script. Each accepts one finding: on its own line, or on the next
// one if it stands alone. A reason may follow after ` -- `, and so may a further such comment.
class Acceptances {
 public:
  explicit Acceptances(std::string_view script);

  // Uses up a comment for this finding, if one is left.
  bool accept(std::size_t line, std::string_view name);

 private:
  std::multimap<std::size_t, std::string_view> names_;
};

struct SarifResult {
  std::string path;
  std::size_t line;
  std::size_t column;  // In characters.
  std::string rule;
  std::string message;
  bool is_unchecked = false;  // It says that a file was not looked at.
};

// A log in SARIF 2.1.0, for code scanning.
[[nodiscard]] std::string sarif_log(std::string_view tool, const std::vector<SarifResult>& results);

}  // namespace simi::reader
