#include <string.h>

int tally_words(const char* text) {
  int words = 0;
  while (*(text += strspn(text, SEPARATORS))) {
    text += strcspn(text, SEPARATORS);
    ++words;
  }
  return words;
}
