// Where the runs of a lab take place.
#pragma once

#include <cstdint>

namespace simi::difftest {

class Image;

class Site {
 public:
  enum class Kind : std::uint8_t {
    kSandbox,     // A new root with the machine's programs.
    kImage,       // A sandbox whose root is an image.
    kUnconfined,  // A temporary folder, with all the user's rights.
  };

  Site() = default;
  explicit Site(const Image& image) : kind_(Kind::kImage), image_(&image) {}
  static Site unconfined() {
    Site site;
    site.kind_ = Kind::kUnconfined;
    return site;
  }

  [[nodiscard]] Kind kind() const { return kind_; }
  [[nodiscard]] bool is_confined() const { return kind_ != Kind::kUnconfined; }
  // Null for the other kinds.
  [[nodiscard]] const Image* image() const { return image_; }

 private:
  Kind kind_ = Kind::kSandbox;
  const Image* image_ = nullptr;
};

}  // namespace simi::difftest
