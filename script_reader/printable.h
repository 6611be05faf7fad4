// Makes any bytes of a script or of a file's name safe to print.
#pragma once

#include <string>
#include <string_view>

namespace simi::reader {

// Valid UTF-8 on one line: control characters and stray bytes become \n, \t, \r or \xHH.
std::string printable(std::string_view bytes);

}  // namespace simi::reader
