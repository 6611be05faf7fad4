// Marks a function that seldom runs, in a file that is compiled with some regard for speed.
#pragma once

#if __has_cpp_attribute(clang::minsize)
#define SIMI_RARE [[gnu::noinline, clang::minsize]]
#else
#define SIMI_RARE [[gnu::noinline]]
#endif
