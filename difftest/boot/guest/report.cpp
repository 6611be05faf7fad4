#include "difftest/boot/guest/report.h"

namespace simi::difftest::guest {
namespace {

constexpr uint32_t kRoom = kMailboxBytes - sizeof(Mailbox);
constexpr uint32_t kKeptForTheEnd = 64;
constexpr uint32_t kHeaderBytes = 12;

uint32_t written;
uint32_t entry_start;
bool is_full;

volatile char* frames() { return reinterpret_cast<volatile char*>(mailbox + 1); }

void put(char byte) {
  if (written < kRoom) frames()[written++] = byte;
}

void put(Text text) {
  for (size_t at = 0; at < text.size; ++at) put(text.data[at]);
}

}  // namespace

void begin_frame(Text kind) {
  written = mailbox->sent;
  put("SIMIOBS1....{\"attempt\":\"");
  for (const volatile char* letter = mailbox->attempt; *letter != '\0'; ++letter) put(*letter);
  put("\",\"kind\":\"");
  put(kind);
  put("\",\"content\":[");
}

void send_frame() {
  put(is_full ? "[\"full\"]]}" : "[\"whole\"]]}");
  const uint32_t start = mailbox->sent;
  const uint32_t length = written - start - kHeaderBytes;
  for (uint32_t byte = 0; byte < 4; ++byte) frames()[start + kHeaderBytes - 1 - byte] = length >> 8 * byte;
  mailbox->sent = written;
}

void begin_entry(Text kind) {
  entry_start = written;
  put("[\"");
  put(kind);
  put('"');
}

void add_field(Text text) {
  constexpr const char* kDigits = "0123456789ABCDEF";
  put(",\"");
  for (size_t at = 0; at < text.size; ++at) {
    const uint8_t byte = text.data[at];
    if (byte >= ' ' && byte < 0x7f && byte != '%' && byte != '"' && byte != '\\') {
      put(static_cast<char>(byte));
    } else {
      put('%'), put(kDigits[byte >> 4]), put(kDigits[byte & 15]);
    }
  }
  put('"');
}

// By subtraction, since a 32-bit processor would need a library to divide.
void add_field(uint64_t number) {
  constexpr int kMostDigits = 20;
  uint64_t powers[kMostDigits] = {1};
  int digits = 1;
  for (; digits < kMostDigits && powers[digits - 1] * 10 <= number; ++digits)
    powers[digits] = powers[digits - 1] * 10;
  put(',');
  while (digits-- > 0) {
    volatile char digit = '0';
    for (; number >= powers[digits]; number -= powers[digits]) digit = digit + 1;
    put(digit);
  }
}

void end_entry() {
  put("],");
  if (written < kRoom - kKeptForTheEnd) return;
  written = entry_start;
  is_full = true;
}

}  // namespace simi::difftest::guest
