// A YAML document, read through libyaml. A mistake throws, with a message that names the line.
#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

struct yaml_document_s;
struct yaml_node_s;

namespace simi::difftest {

// A view into a YamlDocument. A null, like a key that is absent, reads as empty or false.
class YamlNode {
 public:
  YamlNode() = default;
  YamlNode(yaml_document_s* document, const yaml_node_s* node) : document_(document), node_(node) {}

  [[nodiscard]] bool is_null() const;
  [[nodiscard]] bool is_mapping() const;
  [[nodiscard]] std::size_t line() const;
  // Without its `!`; empty unless the file gives the node a tag of its own.
  [[nodiscard]] std::string_view tag() const;

  // A scalar as it is written: in a list of arguments, `null` and `~` are words too.
  [[nodiscard]] std::string text() const;
  [[nodiscard]] std::optional<std::string> text_unless_null() const;
  [[nodiscard]] bool flag() const;
  [[nodiscard]] std::vector<YamlNode> items() const;
  [[nodiscard]] std::map<std::string, YamlNode> members() const;

  [[nodiscard]] std::runtime_error mistake(std::string_view problem) const;

 private:
  [[nodiscard]] YamlNode child(int index) const;

  yaml_document_s* document_ = nullptr;
  const yaml_node_s* node_ = nullptr;
};

// The first document of a text.
class YamlDocument {
 public:
  explicit YamlDocument(std::string_view text);

  [[nodiscard]] YamlNode root() const;
  // The line on which a second document has its first value, if there is one.
  [[nodiscard]] std::optional<std::size_t> second_document() const { return second_document_; }

 private:
  std::shared_ptr<yaml_document_s> document_;
  std::optional<std::size_t> second_document_;
};

}  // namespace simi::difftest
