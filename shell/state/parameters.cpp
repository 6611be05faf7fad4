#include "shell/state/parameters.h"

#include <new>

namespace simi {

Arguments OwnedArguments::assign(Arguments values) {
  size_t size = values.size_bytes();
  for (const CString value : values) size += value.size() + 1;
  Buffer storage;
  auto* const views = reinterpret_cast<CString*>(storage.reserve(size));
  char* text = reinterpret_cast<char*>(views + values.size());
  for (size_t i = 0; i < values.size(); ++i) {
    new (views + i) CString(CString::terminated(text, values[i].size()));
    copy_bytes(text, values[i].data(), values[i].size() + 1);
    text += values[i].size() + 1;
  }
  storage_.swap(storage);
  return {views, values.size()};
}

}  // namespace simi
