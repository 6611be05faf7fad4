// clang's profiling library is built for glibc. These are the two functions that it uses and musl lacks.
#include <cstdarg>
#include <cstdio>

extern "C" {

int __fprintf_chk(std::FILE* file, int /*checks*/, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const int length = std::vfprintf(file, format, arguments);
  va_end(arguments);
  return length;
}

int __snprintf_chk(char* text, std::size_t size, int /*checks*/, std::size_t /*room*/, const char* format,
                   ...) {
  va_list arguments;
  va_start(arguments, format);
  const int length = std::vsnprintf(text, size, format, arguments);
  va_end(arguments);
  return length;
}
}
