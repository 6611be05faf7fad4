// compare_all: workers take cases from the source, and their results are put back in order.
#include <atomic>
#include <condition_variable>
#include <exception>
#include <map>
#include <mutex>
#include <thread>

#include "difftest/compare/lab.h"
#include "difftest/sandbox/job.h"
#include "liveness/cancel.h"

namespace simi::difftest {
namespace {

// Results wait in memory while an earlier case is still running. Above this, no new case is started.
constexpr std::size_t kBacklogBytes = 16 << 20;

struct Finished {
  Case test;
  Comparison comparison;
  std::size_t bytes = 0;
};

std::size_t size_of(const Finished& finished) {
  constexpr std::size_t kOverhead = 256;
  std::size_t bytes = 4 * kOverhead + finished.test.script.text.size();
  for (const SuppliedFile& file : finished.test.directives.files) bytes += file.content.size();
  for (const Observation& seen : finished.comparison.observations) {
    bytes += kOverhead + seen.output.size() + seen.errors.size();
    for (const auto& [name, entry] : seen.tree) bytes += kOverhead + name.size() + entry.content.size();
    for (const LinesRun& file : seen.lines) bytes += file.text.size() + file.counts.size() * kOverhead / 4;
  }
  return bytes;
}

class Pool {
 public:
  using Sink = std::function<void(const Case&, const Comparison&)>;

  Pool(const Lab& lab, const CaseSource& source, const Sink& sink)
      : lab_(lab), source_(source), sink_(sink) {}

  // Joining is bounded because every wait of a worker is.
  void run(const std::function<void()>& tick) {
    {
      std::vector<std::jthread> threads;
      threads.reserve(lab_.options().jobs);
      for (unsigned job = 0; job < lab_.options().jobs; ++job)
        threads.emplace_back([this] {
          work();
          const std::lock_guard lock(sink_mutex_);
          ++ended_;
          worker_ended_.notify_one();
        });
      std::unique_lock lock(sink_mutex_);
      while (!worker_ended_.wait_for(lock, std::chrono::seconds(1), [&] { return ended_ == threads.size(); }))
        tick();
    }
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  void work() {
    try {
      Worker worker(lab_);
      std::size_t index = 0;
      while (std::optional<Case> test = take(index)) {
        Comparison comparison = worker.compare(*test);
        deliver(index, {*std::move(test), std::move(comparison)});
      }
    } catch (...) {
      const std::lock_guard lock(sink_mutex_);
      if (!failure_) failure_ = std::current_exception();
      liveness::cancel();
    }
  }

  std::optional<Case> take(std::size_t& index) {
    const liveness::Until has_room([&] { return backlog_bytes_ < kBacklogBytes; });
    // The case that holds the others up has a deadline of its own; past ours, use the memory and go on.
    const liveness::Recovery go_on([](const liveness::Diagnosis&) {});
    const liveness::WaitEnd end =
        liveness::Wait(liveness::Timeout(std::chrono::minutes(1)), has_room, go_on).run();
    if (end == liveness::WaitEnd::kCancelled) throw Interrupted();
    const std::lock_guard lock(source_mutex_);
    index = taken_++;
    std::optional<Case> test = exhausted_ ? std::nullopt : source_();
    exhausted_ = !test;
    return test;
  }

  void deliver(std::size_t index, Finished finished) {
    finished.bytes = size_of(finished);
    backlog_bytes_ += finished.bytes;
    const std::lock_guard lock(sink_mutex_);
    backlog_.emplace(index, std::move(finished));
    while (auto next = backlog_.extract(delivered_)) {
      sink_(next.mapped().test, next.mapped().comparison);
      backlog_bytes_ -= next.mapped().bytes;
      ++delivered_;
    }
  }

  const Lab& lab_;
  const CaseSource& source_;
  const Sink& sink_;

  std::mutex source_mutex_;
  std::size_t taken_ = 0;
  bool exhausted_ = false;

  std::mutex sink_mutex_;
  std::map<std::size_t, Finished> backlog_;
  std::size_t delivered_ = 0;
  std::exception_ptr failure_;
  std::size_t ended_ = 0;
  std::condition_variable worker_ended_;

  std::atomic<std::size_t> backlog_bytes_ = 0;
};

}  // namespace

void compare_all(const Lab& lab, const CaseSource& source, const Pool::Sink& sink,
                 const std::function<void()>& tick) {
  Pool(lab, source, sink).run(tick);
}

}  // namespace simi::difftest
