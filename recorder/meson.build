# simi-trace, which reads what the shell's recorder writes.
