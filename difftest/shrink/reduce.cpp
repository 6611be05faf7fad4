#include "difftest/shrink/reduce.h"

#include <unordered_set>

#include "difftest/shrink/cuts.h"
#include "shell/syntax/script.h"

namespace simi::difftest {
namespace {

bool parses(const std::string& text) { return !Script(text).error(); }

class Reducer {
 public:
  Reducer(std::string script, const std::function<bool(const std::string&)>& holds)
      : script_(std::move(script)), holds_(holds), must_parse_(parses(script_)) {}

  std::string run() {
    // A finer grain has many more cuts, so it waits until the coarser ones have nothing left to give.
    while (sweep(Grain::kCommands) || sweep(Grain::kLines) || sweep(Grain::kWords) || sweep(Grain::kPieces)) {
    }
    return script_;
  }

 private:
  // After a cut is taken, the sweep goes on from the same place in the new script's list.
  bool sweep(Grain grain) {
    const std::size_t size_before = script_.size();
    Cuts cuts(script_, grain);
    for (std::size_t index = 0; index < cuts.size();) {
      std::string shorter = cuts.apply(index);
      if (is_better(shorter)) {
        script_ = std::move(shorter);
        cuts = Cuts(script_, grain);
      } else {
        ++index;
      }
    }
    return script_.size() < size_before;
  }

  bool is_better(const std::string& text) {
    return text.size() < script_.size() && tried_.insert(std::hash<std::string>()(text)).second &&
           (!must_parse_ || parses(text)) && holds_(text);
  }

  std::string script_;
  const std::function<bool(const std::string&)>& holds_;
  bool must_parse_;
  std::unordered_set<std::size_t> tried_;
};

}  // namespace

std::string reduce(std::string script, const std::function<bool(const std::string&)>& holds) {
  return Reducer(std::move(script), holds).run();
}

}  // namespace simi::difftest
