// For a build with the toolchain's own C++ library, which is linked statically. With these definitions, next
// to nothing is taken from it; one `throw` of its own would bring in an unwinder and a demangler.
#include <cstdlib>
#include <new>
#include <string>

template class std::basic_string<char>;

// Only code that was compiled into the library frees without a size. The allocator needs one, so the block is
// lost.
void operator delete(void* /*memory*/) noexcept {}

// These are weak, so that the library may bring its own along with a function that is not foreseen here.
extern "C" [[gnu::weak]] void __cxa_pure_virtual() { std::abort(); }

#ifdef __GLIBCXX__
namespace std {
[[gnu::weak]] void __throw_bad_alloc() {
  get_new_handler()();
  abort();
}
[[gnu::weak]] void __throw_bad_array_new_length() { __throw_bad_alloc(); }
[[gnu::weak]] void __throw_length_error(const char* /*what*/) { __throw_bad_alloc(); }
[[gnu::weak]] void __throw_logic_error(const char* /*what*/) { abort(); }
[[gnu::weak]] void __throw_out_of_range_fmt(const char* /*format*/, ...) { abort(); }
}  // namespace std
#endif
