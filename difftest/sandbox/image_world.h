// What the lab adds to an image: recorders, devices, and a /bin/sh that leads to the shell under test.
#pragma once

#include "difftest/sandbox/world.h"

namespace simi::difftest {

// The files that the stage needs for this image, when every case has these directives.
std::vector<SuppliedFile> image_stage_files(const Image& image, const Directives& directives);

World image_world(const Directives& wanted, const Placement& placement);

}  // namespace simi::difftest
