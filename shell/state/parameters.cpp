#include "shell/state/parameters.h"

#include <new>

#include "shell/base/buffer.h"

namespace simi {

void Parameters::set(Arguments values) {
  size_t size = values.size_bytes();
  for (const std::string_view value : values) size += value.size() + 1;
  auto* const views = static_cast<std::string_view*>(::operator new(size));
  char* text = reinterpret_cast<char*>(views + values.size());
  for (size_t i = 0; i < values.size(); ++i) {
    new (views + i) std::string_view(text, values[i].size());
    copy_bytes(text, values[i].data(), values[i].size() + 1);
    text += values[i].size() + 1;
  }
  replace({{views, values.size()}, views, size});
}

}  // namespace simi
