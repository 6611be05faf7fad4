// The few parts of libc++ that are not in its headers. The static binary links no C++ library.
#include <cstdlib>
#include <exception>
#include <string>

template class std::basic_string<char>;

void std::terminate() noexcept { std::abort(); }

extern "C" void __cxa_pure_virtual() { std::abort(); }
