// The few parts of libc++ that are not in its headers. The small binary links no C++ library.
#include <cstdlib>
#include <exception>
#include <new>
#include <string>
#include <utility>

namespace {
std::new_handler on_exhaustion = nullptr;
}

template class std::basic_string<char>;

std::new_handler std::set_new_handler(std::new_handler handler) noexcept {
  return std::exchange(on_exhaustion, handler);
}

std::new_handler std::get_new_handler() noexcept { return on_exhaustion; }

void std::terminate() noexcept { std::abort(); }

extern "C" void __cxa_pure_virtual() { std::abort(); }
