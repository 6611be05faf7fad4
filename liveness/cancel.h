// Process-wide cancellation: Ctrl-C, or a call, ends every cancellable wait in every thread.
#pragma once

namespace simi::liveness {

// Makes SIGINT, SIGTERM, SIGQUIT and SIGHUP (unless ignored, as under nohup) cancel instead of kill.
// It also ignores SIGPIPE, so that a closed output is an error that the program can clean up after.
void cancel_on_signals();

// Safe in a signal handler. Cancellation cannot be taken back.
void cancel();

[[nodiscard]] bool cancelled();

// Readable from the moment of cancellation.
[[nodiscard]] int cancellation_fd();

// If a signal caused the cancellation, dies of it, so that a calling shell sees the interruption.
// Call it once everything is cleaned up.
void die_if_signalled();

}  // namespace simi::liveness
