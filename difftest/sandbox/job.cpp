#include "difftest/sandbox/job.h"

#include <sys/socket.h>

#include <nlohmann/json.hpp>
#include <span>
#include <tuple>

#include "observer/fd.h"

namespace simi::difftest {

// Every run has dozens of these three, and an array is made and read much faster than an object.
void to_json(nlohmann::json& array, const SuppliedFile& file) {
  array = std::tie(file.path, file.type, file.mode, file.content);
}
void from_json(const nlohmann::json& array, SuppliedFile& file) {
  file = {array[0], array[1], array[2], array[3]};
}
void to_json(nlohmann::json& array, const Binding& binding) {
  array = std::tie(binding.source, binding.target);
}
void from_json(const nlohmann::json& array, Binding& binding) { binding = {array[0], array[1]}; }
void to_json(nlohmann::json& array, const TreeEntry& entry) {
  array = std::tie(entry.type, entry.mode, entry.content, entry.is_digest);
}
void from_json(const nlohmann::json& array, TreeEntry& entry) {
  entry = {array[0], array[1], array[2], array[3]};
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(World, site, scratch, read_only, as_root, plain_proc, files, overlaid,
                                   bindings, has_notes, neighbours, image, emulator, emulator_rule, applets,
                                   swapped)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Job, world, script, command, environment, directory, input, timeout_ms,
                                   watched)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LinesRun, path, text, counts)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Observation, ending, detail, status, output, errors, tree, starts, lines,
                                   obstacle)

namespace {

using liveness::Timeout;

constexpr std::chrono::minutes kSendTimeout{5};

// Moves all of `bytes`, out for POLLOUT and in for POLLIN. Returns false if the other end has gone.
bool transfer(int socket, short direction, std::span<char> bytes, Timeout timeout) {
  bool gone = false;
  const liveness::Until moved([&] {
    if (bytes.empty()) return true;
    const ssize_t count = direction == POLLOUT
                              ? send(socket, bytes.data(), bytes.size(), MSG_DONTWAIT | MSG_NOSIGNAL)
                              : recv(socket, bytes.data(), bytes.size(), MSG_DONTWAIT);
    if (count < 0 && errno == EAGAIN) return false;
    gone = count <= 0;
    if (!gone) bytes = bytes.subspan(count);
    return gone || bytes.empty();
  });
  const liveness::Recovery give_up(
      [](const liveness::Diagnosis&) { throw std::runtime_error("a sandbox stopped answering"); });
  const auto ready = [&](std::vector<pollfd>& fds) { fds.push_back({socket, direction, 0}); };
  if (liveness::Wait(timeout, moved, give_up).woken_by(ready).run() == liveness::WaitEnd::kCancelled) {
    throw Interrupted();
  }
  return !gone;
}

// A message is its length and then CBOR, whose strings may hold any bytes. If the other end has gone, the
// next receive says so.
void send_message(int socket, const nlohmann::json& message) {
  std::string bytes(sizeof(std::size_t), '\0');
  nlohmann::json::to_cbor(message, bytes);
  const std::size_t length = bytes.size() - sizeof length;
  std::memcpy(bytes.data(), &length, sizeof length);
  transfer(socket, POLLOUT, bytes, Timeout(kSendTimeout));
}

template <typename Message>
std::optional<Message> receive_message(int socket, Timeout timeout) {
  std::size_t length = 0;
  if (!transfer(socket, POLLIN, {reinterpret_cast<char*>(&length), sizeof length}, timeout))
    return std::nullopt;
  std::string bytes(length, '\0');
  if (!transfer(socket, POLLIN, bytes, Timeout(kSendTimeout))) return std::nullopt;
  return nlohmann::json::from_cbor(bytes).get<Message>();
}

}  // namespace

void Channel::send(const Job& job) const { send_message(socket_, job); }
void Channel::send(const Observation& observation) const { send_message(socket_, observation); }

// An idle warden is ended by the closing of its socket, so it may wait as long as a run can last.
std::optional<Job> Channel::receive_job() const {
  return receive_message<Job>(socket_, Timeout(Timeout::kLongest));
}

std::optional<Observation> Channel::receive_observation(Timeout timeout) const {
  return receive_message<Observation>(socket_, timeout);
}

}  // namespace simi::difftest
