#include "difftest/cases/yaml.h"

#include <fmt/core.h>
#include <yaml.h>

#include <algorithm>
#include <span>

#include "difftest/cases/text.h"

namespace simi::difftest {
namespace {

constexpr int kDeepest = 64;

std::string_view as_text(const yaml_char_t* bytes, std::size_t size) {
  return {reinterpret_cast<const char*>(bytes), size};
}

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

class Parser {
 public:
  explicit Parser(std::string_view text) : text_(text) {
    yaml_parser_initialize(&parser_);
    yaml_parser_set_input_string(&parser_, reinterpret_cast<const yaml_char_t*>(text.data()), text.size());
  }
  Parser(const Parser&) = delete;
  ~Parser() { yaml_parser_delete(&parser_); }

  void load(yaml_document_t* document) { check(yaml_parser_load(&parser_, document)); }

  // Reads all the text, and gives the line of a second document. libyaml's time grows with the square of the
  // nesting, so that is bounded here.
  std::optional<std::size_t> scan() {
    std::optional<std::size_t> second;
    for (int documents = 0, depth = 0;;) {
      yaml_event_t event;
      check(yaml_parser_parse(&parser_, &event));
      const yaml_event_type_t type = event.type;
      const std::size_t line = event.start_mark.line + 1;
      const bool has_text = type == YAML_SCALAR_EVENT && event.data.scalar.length > 0;
      yaml_event_delete(&event);
      if (type == YAML_STREAM_END_EVENT) return second;
      documents += type == YAML_DOCUMENT_START_EVENT;
      depth += type == YAML_SEQUENCE_START_EVENT || type == YAML_MAPPING_START_EVENT;
      depth -= type == YAML_SEQUENCE_END_EVENT || type == YAML_MAPPING_END_EVENT;
      if (depth > kDeepest)
        throw std::runtime_error(fmt::format("line {}: nested more than {} deep", line, kDeepest));
      if (documents > 1 && has_text && !second) second = line;
    }
  }

 private:
  void check(int result) const {
    if (result != 0) return;
    // A byte that is not UTF-8 has an offset in place of a mark.
    const std::size_t line = parser_.error == YAML_READER_ERROR
                                 ? std::ranges::count(text_.substr(0, parser_.problem_offset), '\n')
                                 : parser_.problem_mark.line;
    const std::vector<std::string_view> lines = split_lines(text_);
    const bool has_tab = line < lines.size() && lines[line].find('\t') < lines[line].find_first_not_of(" \t");
    throw std::runtime_error(fmt::format("line {}: {}{}", line + 1,
                                         parser_.problem ? parser_.problem : "not YAML",
                                         has_tab ? "; YAML is indented with spaces, not tabs" : ""));
  }

  std::string_view text_;
  yaml_parser_t parser_{};
};

}  // namespace

bool YamlNode::is_null() const {
  if (node_ == nullptr) return true;
  return node_->type == YAML_SCALAR_NODE && node_->data.scalar.style == YAML_PLAIN_SCALAR_STYLE &&
         is_among(text(), {"", "~", "null", "Null", "NULL"});
}

bool YamlNode::is_mapping() const { return node_ != nullptr && node_->type == YAML_MAPPING_NODE; }

std::size_t YamlNode::line() const { return node_ == nullptr ? 1 : node_->start_mark.line + 1; }

std::string_view YamlNode::tag() const {
  const std::string_view whole = node_ == nullptr ? "" : reinterpret_cast<const char*>(node_->tag);
  return whole.starts_with('!') ? whole.substr(1) : "";
}

std::string YamlNode::text() const {
  if (node_ == nullptr) return {};
  if (node_->type != YAML_SCALAR_NODE) throw mistake("expected text");
  return std::string(as_text(node_->data.scalar.value, node_->data.scalar.length));
}

std::optional<std::string> YamlNode::text_unless_null() const {
  return is_null() ? std::nullopt : std::optional(text());
}

bool YamlNode::flag() const {
  if (is_null()) return false;
  const std::string value = node_->type == YAML_SCALAR_NODE ? text() : "a collection";
  if (is_among(value, {"true", "True", "TRUE"})) return true;
  if (is_among(value, {"", "false", "False", "FALSE"})) return false;
  throw mistake("expected true or false");
}

std::vector<YamlNode> YamlNode::items() const {
  std::vector<YamlNode> found;
  if (is_null()) return found;
  if (node_->type != YAML_SEQUENCE_NODE) throw mistake("expected a list");
  for (const int item : std::span(node_->data.sequence.items.start, node_->data.sequence.items.top))
    found.push_back(child(item));
  return found;
}

std::map<std::string, YamlNode> YamlNode::members() const {
  std::map<std::string, YamlNode> found;
  if (is_null()) return found;
  if (!is_mapping()) throw mistake("expected a mapping");
  for (const auto& pair : std::span(node_->data.mapping.pairs.start, node_->data.mapping.pairs.top)) {
    const YamlNode key = child(pair.key);
    if (!found.emplace(key.text(), child(pair.value)).second)
      throw key.mistake(fmt::format("'{}' is given twice", key.text()));
  }
  return found;
}

std::runtime_error YamlNode::mistake(std::string_view problem) const {
  return std::runtime_error(fmt::format("line {}: {}", line(), problem));
}

YamlNode YamlNode::child(int index) const { return {document_, yaml_document_get_node(document_, index)}; }

YamlDocument::YamlDocument(std::string_view text)
    : document_(new yaml_document_t{},
                [](yaml_document_t* document) {
                  yaml_document_delete(document);
                  delete document;
                }),
      second_document_(Parser(text).scan()) {
  Parser(text).load(document_.get());
}

YamlNode YamlDocument::root() const {
  return {document_.get(), yaml_document_get_root_node(document_.get())};
}

}  // namespace simi::difftest
