#include "difftest/cases/case.h"

#include <stdexcept>

#include "difftest/cases/pattern.h"
#include "difftest/cases/text.h"
#include "script_reader/search.h"

namespace simi::difftest {
namespace {

namespace fs = std::filesystem;

Case plain_case(std::string name, std::string text) {
  Case test{.name = std::move(name), .script = {std::move(text)}};
  const std::string file_name = fs::path(test.name).filename();
  if (!file_name.empty() && file_name != "." && file_name != "..")
    test.script.path = fs::path(kScriptFolder) / file_name;
  return test;
}

bool is_oils_spec(std::string_view text) {
  static const Pattern kTitle("^#### ");
  static const Pattern kExpectation(R"(^## (\S+ \S+ )?((stdout(-json)?|STDOUT):|status: \d+\r?$))");
  return kTitle.found_in(text) && kExpectation.found_in(text);
}

// Throws where the run would go on without the expectations that the text has.
void read_directives_of(Case& test, const fs::path& folder) {
  const std::string& text = test.script.text;
  if (!has_case_marker(text)) {
    if (text.find("\n#: simi-case") != std::string::npos)
      throw std::runtime_error("'#: simi-case' must stand before the first command");
    if (is_oils_spec(text))
      throw std::runtime_error(
          "it is a file of Oils' spec tests, whose '#### ' and '## stdout:' lines the lab does not read; "
          "give "
          "each test a file with directives");
    test.warnings = warn_of_directives(text, "the file does not open with '#: simi-case 1'");
    return;
  }
  Reading reading = read_directives(text, folder);
  test.warnings = std::move(reading.warnings);
  test.directives = merge(std::move(reading.directives), {});
  if (test.directives.control_defect && test.directives.expectations.empty())
    throw std::runtime_error("control-defect needs an expectation that says what is right");
  if (test.via() == Via::kStdin && !test.directives.input.value_or("").empty())
    throw std::runtime_error("'via stdin' leaves no room for 'stdin'");
}

}  // namespace

void Case::parse_only() {
  directives = merge({.via = Via::kParser}, directives);
  policy.ignores = {.wording = policy.ignores.wording};
}

void Case::replace_script(std::string text) {
  script.text = std::move(text);
  script.is_in_place = false;
}

Case probe_case(std::string text) { return {.script = {std::move(text)}}; }

Case parse_case(std::string name, std::string text, const fs::path& folder) {
  Case test = plain_case(std::move(name), std::move(text));
  try {
    read_directives_of(test, folder);
  } catch (const std::runtime_error& error) {
    test.error = error.what();
  }
  return test;
}

Case load_case(const fs::path& file, bool parse_only) {
  reader::FoundScript script = reader::read_script(file);
  Case test = parse_only ? plain_case(file, std::move(script.text))
                         : parse_case(file, std::move(script.text), file.parent_path());
  if (!script.error.empty()) test.error = script.error;
  test.script.origin = file;
  if (parse_only) test.parse_only();
  return test;
}

Case load_image_case(const std::string& path, const fs::path& file, bool parse_only) {
  reader::FoundScript script = reader::read_script(file);
  Case test{.name = path,
            .script = {.text = std::move(script.text), .origin = path, .path = path, .is_in_place = true},
            .policy = {.ignores = {.wording = true}, .must_succeed = path == "/init"},
            .error = script.error};
  if (parse_only) {
    test.parse_only();
  } else {
    test.warnings = warn_of_directives(test.script.text, "an image's scripts take theirs from --with");
  }
  return test;
}

}  // namespace simi::difftest
