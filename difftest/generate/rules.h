// The grammar of generated programs, in the notation of grammar.h.
//
// The rules leave out what would make a comparison meaningless: races, unbounded loops and growth, messages
// on standard output, and the defects of ash that docs/compatibility.md lists. Their flags:
//
//   f0 f1 f2  that function may be called; a function calls only lower ones, so nothing recurses
//   function  inside a function
//   loop      inside a loop of the same process and function
//   repeat    may run many times, so a value must not grow from itself
//   sub       inside a subshell, where a fatal error does not end the program
//   trap      inside a trap action
//   quoted    inside double quotes or a here-document
//
// and those that steer round ash's defects:
//
//   exits     allows a subshell's EXIT trap and a bare `exit`, which ash gets wrong under a redirection
//             or an ERR trap
//   tested    set -e is suspended, which ash forgets in `.` and `&`; so it may be wherever `defining` is set
//   defining  inside one of the functions that any statement may call
//   document  inside a here-document, where ash mishandles errors; `nounset` would cause some
//   escapes   `read` may go without -r: no field of its input starts with an escape before a blank
#pragma once

namespace simi::difftest {

extern const char* const kCommandRules;
extern const char* const kWordRules;

// A grammar of its own, with other flags.
extern const char* const kProcessRules;

// The grammar of programs whose result POSIX.1-2024 defines. Beside commands and words it has checks: short
// statements that each show one rule of the standard at work. Its flags are the names in optional_features.h,
// those above from `f0` to `quoted`, and:
//
//   checks   the program is a long row of checks and nothing else. Only such a program has the checks that
//            bash, dash or yash is known to fail (docs/exploring.md), which would spoil one program in ten
//   ash      it may use ash's extensions, and steers round ash's defects
//   open     what is printed here goes to standard output, and so never into a variable
//   wild     the word is only printed, so it may hold backslashes and pattern characters; no value does,
//            since a pattern that ends in a backslash or matches `..` is unspecified
//   pure     no expansion may assign, since it is unspecified where the assignment would last
//   trapped  an EXIT trap is set, and the standard is unclear on which redirections its action is under
extern const char* const kPosixCommandRules;
extern const char* const kPosixCheckRules;
extern const char* const kPosixWordRules;
extern const char* const kAshCheckRules;  // Checks of what ash adds to the standard.

}  // namespace simi::difftest
