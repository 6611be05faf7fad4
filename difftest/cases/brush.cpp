#include "difftest/cases/brush.h"

#include <fmt/core.h>
#include <yaml.h>

#include <algorithm>
#include <memory>
#include <span>
#include <stdexcept>

#include "difftest/cases/text.h"

namespace simi::difftest {
namespace {

class Document {
 public:
  explicit Document(const std::string& text) {
    yaml_parser_t parser;
    yaml_parser_initialize(&parser);
    const std::unique_ptr<yaml_parser_t, decltype(&yaml_parser_delete)> owner(&parser, yaml_parser_delete);
    yaml_parser_set_input_string(&parser, reinterpret_cast<const unsigned char*>(text.data()), text.size());
    if (yaml_parser_load(&parser, &document_) != 0) return;
    throw std::runtime_error(fmt::format("line {}: {}", parser.problem_mark.line + 1,
                                         parser.problem ? parser.problem : "not YAML"));
  }
  Document(const Document&) = delete;
  ~Document() { yaml_document_delete(&document_); }

  // Each of these takes a missing node as an empty one.
  const yaml_node_t* root() { return yaml_document_get_root_node(&document_); }

  static std::string scalar(const yaml_node_t* node) {
    if (!present(node, YAML_SCALAR_NODE, "text")) return {};
    return {reinterpret_cast<const char*>(node->data.scalar.value), node->data.scalar.length};
  }

  static bool flag(const yaml_node_t* node) {
    const std::string value = scalar(node);
    if (value == "true" || value == "True" || value == "TRUE") return true;
    if (value.empty() || value == "false" || value == "False" || value == "FALSE") return false;
    throw mistake(node, "true or false");
  }

  std::vector<const yaml_node_t*> items(const yaml_node_t* node) {
    std::vector<const yaml_node_t*> found;
    if (!present(node, YAML_SEQUENCE_NODE, "a list")) return found;
    for (const int item : std::span(node->data.sequence.items.start, node->data.sequence.items.top)) {
      found.push_back(yaml_document_get_node(&document_, item));
    }
    return found;
  }

  std::vector<std::pair<std::string, const yaml_node_t*>> members(const yaml_node_t* node) {
    std::vector<std::pair<std::string, const yaml_node_t*>> found;
    if (!present(node, YAML_MAPPING_NODE, "a mapping")) return found;
    for (const auto& pair : std::span(node->data.mapping.pairs.start, node->data.mapping.pairs.top)) {
      found.emplace_back(scalar(yaml_document_get_node(&document_, pair.key)),
                         yaml_document_get_node(&document_, pair.value));
    }
    return found;
  }

  const yaml_node_t* member(const yaml_node_t* node, std::string_view key) {
    for (const auto& [name, value] : members(node)) {
      if (name == key) return value;
    }
    return nullptr;
  }

 private:
  static std::runtime_error mistake(const yaml_node_t* node, std::string_view wanted) {
    return std::runtime_error(fmt::format("line {}: expected {}", node->start_mark.line + 1, wanted));
  }

  static bool present(const yaml_node_t* node, yaml_node_type_t type, std::string_view wanted) {
    if (node == nullptr || (node->type == YAML_SCALAR_NODE && node->data.scalar.length == 0)) return false;
    if (node->type != type) throw mistake(node, wanted);
    return true;
  }

  yaml_document_t document_{};
};

void read_files(Document& yaml, const yaml_node_t* list, Case& test) {
  for (const yaml_node_t* file : yaml.items(list)) {
    if (yaml.member(file, "source_path") != nullptr)
      test.error = "test_files with a source_path are not read";
    const std::filesystem::path path =
        std::filesystem::path(kWorkingDirectory) / Document::scalar(yaml.member(file, "path"));
    test.files.push_back({.path = path.lexically_normal(),
                          .mode = Document::flag(yaml.member(file, "executable")) ? 0755U : 0644U,
                          .content = Document::scalar(yaml.member(file, "contents"))});
  }
}

BrushCase read_case(Document& yaml, const yaml_node_t* node, const std::string& file) {
  const std::string title = Document::scalar(yaml.member(node, "name"));
  Case test{.name = file + '/' + (title.empty() ? fmt::format("line {}", node->start_mark.line + 1) : title),
            .origin = file,
            .via = Via::kArguments};
  test.input = Document::scalar(yaml.member(node, "stdin"));
  for (const yaml_node_t* word : yaml.items(yaml.member(node, "args")))
    test.arguments.push_back(Document::scalar(word));
  for (const auto& [name, value] : yaml.members(yaml.member(node, "env"))) {
    test.environment.push_back(name + '=' + Document::scalar(value));
  }
  read_files(yaml, yaml.member(yaml.root(), "common_test_files"), test);
  read_files(yaml, yaml.member(node, "test_files"), test);
  const auto option = std::ranges::find(test.arguments, "-c");
  test.script = test.arguments.end() - option >= 2 ? option[1] : test.input;
  return {std::move(test), Document::flag(yaml.member(node, "known_failure")),
          Document::flag(yaml.member(node, "skip"))};
}

}  // namespace

bool is_brush_suite(const std::filesystem::path& file) {
  return file.extension() == ".yaml" || file.extension() == ".yml";
}

std::vector<BrushCase> read_brush_suite(const std::filesystem::path& file) {
  const std::string text = read_file(file);
  try {
    Document yaml(text);
    const yaml_node_t* list = yaml.member(yaml.root(), "cases");
    if (list == nullptr) throw std::runtime_error("not a brush suite: it has no 'cases:'");
    std::vector<BrushCase> cases;
    for (const yaml_node_t* node : yaml.items(list)) cases.push_back(read_case(yaml, node, file));
    return cases;
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(file.string() + ": " + error.what());
  }
}

}  // namespace simi::difftest
