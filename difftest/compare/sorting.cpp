#include "difftest/compare/sorting.h"

#include <algorithm>

#include "difftest/compare/shell_messages.h"

namespace simi::difftest {
namespace {

constexpr std::string_view kNoiseMark = "(a line that changes from run to run)\n";

class Sorter {
 public:
  Sorter(Side control, Side candidate, const Ignored& ignores)
      : ignores_(ignores),
        control_(control.noise),
        candidate_(candidate.noise),
        sorted_{control.first, candidate.first} {}

  Sorting sort(const Mismatch& mismatch) {
    if (mismatch.status && control_.status) {
      sorted_.is_open = true;
    } else if (mismatch.status) {
      place(candidate_.status ? Weight::kUnstable : Weight::kConfirmed).status = true;
    }
    if (mismatch.output)
      place(weigh_texts(sorted_.reference.output, control_.output, sorted_.seen.output, candidate_.output))
          .output = true;
    sort_names(mismatch.names);
    return std::move(sorted_);
  }

 private:
  Mismatch& place(Weight weight) {
    return weight == Weight::kConfirmed  ? sorted_.confirmed
           : weight == Weight::kUnstable ? sorted_.unstable
                                         : set_aside_;
  }

  Weight weigh_texts(std::string& left, const NoisyLines& left_noise, std::string& right,
                     const NoisyLines& right_noise) const {
    if (ignores_.wording) {
      left = without_shell_wording(std::move(left));
      right = without_shell_wording(std::move(right));
    }
    const Weight weight = weigh({left, left_noise}, {right, right_noise});
    std::string masked_left = left_noise.masked(left, kNoiseMark);
    std::string masked_right = right_noise.masked(right, kNoiseMark);
    if (masked_left != masked_right) {
      left = std::move(masked_left);
      right = std::move(masked_right);
    }
    return weight;
  }

  // A temporary file has another name in each run of each shell, so such files are only counted.
  void sort_names(const std::set<std::string>& names) {
    std::size_t controls_own = 0;
    std::set<std::string> candidates_own;
    for (const std::string& name : names) {
      const bool is_in_control = sorted_.reference.tree.contains(name);
      const bool is_in_candidate = sorted_.seen.tree.contains(name);
      if (!is_in_control && (control_.names.contains(name) || candidate_.names.contains(name))) {
        candidates_own.insert(name);
      } else if (control_.names.contains(name)) {
        controls_own += !is_in_candidate;
      } else if (is_in_control && is_in_candidate &&
                 are_like_texts(sorted_.reference.tree[name], sorted_.seen.tree[name])) {
        place(weigh_texts(sorted_.reference.tree[name].content, lines_in(control_, name),
                          sorted_.seen.tree[name].content, lines_in(candidate_, name)))
            .names.insert(name);
      } else {
        place(candidate_.names.contains(name) ? Weight::kUnstable : Weight::kConfirmed).names.insert(name);
      }
    }
    const auto is_also_the_controls = [&](const std::string& name) { return control_.names.contains(name); };
    sorted_.is_open |= candidates_own.size() != controls_own;
    if (candidates_own.size() - std::ranges::count_if(candidates_own, is_also_the_controls) > controls_own)
      sorted_.unstable.names.merge(candidates_own);
  }

  static const NoisyLines& lines_in(const Noise& noise, const std::string& name) {
    static const NoisyLines kNone;
    const auto found = noise.files.find(name);
    return found == noise.files.end() ? kNone : found->second;
  }

  const Ignored& ignores_;
  const Noise& control_;
  const Noise& candidate_;
  Sorting sorted_;
  Mismatch set_aside_;
};

}  // namespace

Sorting sort_mismatch(const Mismatch& mismatch, Side control, Side candidate, const Ignored& ignores) {
  return Sorter(control, candidate, ignores).sort(mismatch);
}

}  // namespace simi::difftest
