// Visits every node of a syntax tree, those inside words and here-documents included.
#pragma once

#include "shell/syntax/tree.h"

namespace simi {

class Visitor {
 public:
  // A node comes before its children, and those in source order, but redirections last.
  // Returning false skips the children, and `leave`.
  virtual bool enter(const Command& /*command*/) { return true; }
  virtual void leave(const Command& /*command*/) {}
  virtual bool visit(const Word& /*word*/) { return true; }
  virtual bool visit(const WordPart& /*part*/) { return true; }
  virtual bool visit(const Redirection& /*redirection*/) { return true; }

 protected:
  ~Visitor() = default;
};

void walk(const Command& command, Visitor& visitor);
void walk(const Word& word, Visitor& visitor);

}  // namespace simi
