#include "difftest/sandbox/world_parts.h"

#include <fmt/core.h>

#include "difftest/cases/text.h"
#include "difftest/sandbox/places.h"

namespace simi::difftest {

namespace fs = std::filesystem;

bool is_below(std::string_view path, std::string_view top) {
  return path.starts_with(top) && (path.size() == top.size() || path[top.size()] == '/');
}

void show(World& world, const Binding& binding) {
  world.files.push_back(fs::is_directory(binding.source) ? folder(binding.target)
                                                         : SuppliedFile{binding.target});
  world.bindings.push_back(binding);
}

void show_stage(World& world, const Placement& placement) {
  const Image* image = placement.stage.site().image();
  for (Binding binding : placement.stage.bindings()) {
    if (image != nullptr && binding.target != kMountPoint)
      binding.target = image->root().resolve(binding.target);
    show(world, binding);
  }
  world.bindings.push_back({placement.stage.command_file(placement.shell), std::string(kCommandFile)});
}

void add_to_tree(World& world, SuppliedFile file) {
  if (is_below(file.path, kMountPoint)) throw Obstructed(Obstacle::kWorld, "cannot supply " + file.path);
  if (is_below(file.path, "/proc") && file.path != "/proc" && file.path != "/proc/cmdline")
    world.plain_proc = true;
  std::erase_if(world.bindings, [&](const Binding& binding) { return is_below(file.path, binding.target); });
  world.files.push_back(std::move(file));
}

// The lines are read by stand_in.cpp.
std::string recorder_text(const Recorder& recorder) {
  std::string text =
      fmt::format("#!{}/stand-in\n{}\n", kMountPoint,
                  quote_words({"record", std::string(kCallLog), fs::path(recorder.command).filename()}));
  for (const Reply& reply : recorder.replies) {
    text += quote_words({reply.arguments, std::to_string(reply.times), std::to_string(reply.status),
                         reply.logs_stdin ? "log" : "", reply.output, reply.halts ? "halt" : ""}) +
            '\n';
  }
  return text;
}

}  // namespace simi::difftest
