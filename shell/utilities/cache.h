// Remembers what a few texts compile to, since scripts give a utility the same one again and again.
#pragma once

#include <array>
#include <memory>
#include <string>
#include <string_view>

#include "shell/base/result.h"

namespace simi::utilities {

template <class Compiled>
class Cache {
 public:
  // The result is valid until the next call. `compile` fills in a new object, or fails.
  template <class Compile>
  static Result<Compiled*> get(std::string_view key, Compile compile) {
    static auto* const cache = new Cache;
    for (Entry& entry : cache->entries_) {
      if (entry.compiled && entry.key == key) return entry.compiled.get();
    }
    auto compiled = std::make_unique<Compiled>();
    SIMI_TRY(compile(*compiled));
    Entry& oldest = cache->entries_[cache->count_++ % cache->entries_.size()];
    oldest.key = key;
    oldest.compiled = std::move(compiled);
    return oldest.compiled.get();
  }

 private:
  struct Entry {
    std::string key;
    std::unique_ptr<Compiled> compiled;
  };

  std::array<Entry, 16> entries_;
  size_t count_ = 0;
};

}  // namespace simi::utilities
