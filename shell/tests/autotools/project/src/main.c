#include <config.h>
#include <stdio.h>

int tally_words(const char* text);

int main(int argc, char** argv) {
  printf("%s: %d\n", LABEL, argc > 1 ? tally_words(argv[1]) : 0);
  return 0;
}
