// The grammar of programs about processes, in the notation of grammar.h.
//
// No result depends on the scheduler. Only one process at a time does anything that shows; the others wait
// for it, or for a FIFO. A process id is never printed, only its distance from the main shell. The flags say
// which signals keep it so:
//
//   self      this process may be signalled: it is a subshell, or the main shell traps, or may die
//   parent    so may a child's parent, which is the process above this one if the child replaces it
//   top       the main shell traps, and waits for this command
//   group     a signal to the group leaves no process running whose parent it has ended
//   chain     this process and all above it trap, so that `group` still holds if one more does
//   ignoring  signals are ignored here, so nothing may wait to be ended by one
//
// Further:
//
//   f0        the function may be called; it signals nothing above itself
//   exits     allows a subshell's EXIT trap, which ash gets wrong under a redirection
#include "difftest/generate/rules.h"

namespace simi::difftest {

const char* const kProcessRules = R"RULES(
program:
  1 | #: simi-case 1¶«supplies»¶«helpers»¶export TOP=$$¶«break_pipe»¶f0() { «list»; }¶«main +f0 +exits»¶
supplies:
  1 | #: stdin $'one\ntwo is longer\n3\n\nfive\nsix\n'¶«lib»¶«where»¶«where_with_interpreter»¶«lock_holder»
lib:
  1 | #: file /case/lib¶#| «define_depth»¶#| «define_lines»¶#| «define_pid»¶#| «define_same»¶#| «define_run»
where:
  1 | #: file /case/where mode=755¶#| «define_depth»¶#| depth child $$
where_with_interpreter:
  1 | #: file /case/parent¶#| #!/bin/sh¶#| «define_depth»¶#| depth parent $PPID
helpers:
  1 | . /case/lib
# Prints how many generations lie between a process and the main shell.
define_depth:
  1 | depth() { n=0 p=$2; while [ $p != $TOP ] && [ $p -gt 1 ]; do «step_up»; done; echo "$1 at $n"; }
step_up:
  1 | read -r _ _ _ p _ </proc/$p/stat || return; n=$((n + 1))
define_lines:
  1 | lines() { while IFS= read -r line; do echo "|$line"; done; }
define_pid:
  1 | pid() { me=$(exec sh -c 'echo $PPID'); }
define_same:
  1 | same() { if [ "$1" = "$2" ]; then echo same; else echo other; fi; }
define_run:
  1 | run() { "$@"; }
# Descriptor 9 is a pipe without a reader, and 3 is the input, also for background jobs.
break_pipe:
  1 | #: fifo broken¶exec 4<>broken; exec 9>broken; exec 4<&- 3<&0

main:
  4 | «statement»¶«statement +self +parent +group»
  4 | «trap»¶«statements +self +parent +top +group +chain»
  1 | trap '' «signals»¶«statements +self +parent +top +group +chain +ignoring»
statements:
  1 | «statement»¶«statement»
statement:
  1 | «context»¶echo "status $?"
signals:
  1 | HUP INT TERM USR1
signal: HUP INT TERM TERM USR1
trap:
  4 | trap 'echo trap«#»' «signals»
  1 | trap : «signals»

list:
  6 | «command»
  3 | «command»; echo "then $?"
  2 | «command»; «command»
  1 | v=«#»; echo before; «command»
  1 | «command» && echo and || echo "or $?"
command:
  5 deep | «context»
  4 | «identity»
  4 | «signalling»
  1 | «reading»
  1 f0 !ignoring | f0
context:
  10 | «subshell»
  4 deep | «compound»
  3 | «pipeline»
  3 | «job»
  1 | «shared_input»
  1 | «broken_pipe»
  1 | «shared_state»

# What a process of its own runs. After a last command of ours, no child can take its place.
body:
  5 | «list +self -chain»
  4 | «list +self +parent -chain»; echo "end $?"
  1 | «list +self +parent -chain»; exec «probe»
  1 chain | «trap»; «list +self +parent»; echo "end $?"
  1 !chain | «trap»; «list +self +parent -group»; echo "end $?"
  1 !chain | trap '' «signals»; «list +self +parent -group +ignoring»; echo "end $?"
  1 exits | trap 'echo "exit $?"' EXIT; «list +self +parent -chain»; :
# The same, beside a parent that does not wait yet.
concurrent_body:
  1 | «body -parent -top -group -chain»
subshell:
  8 | ( «body» )
  5 | x=$( «body» ); echo "$? [$x]"
  2 | echo "[$( «body» )]"
  1 | echo "[$( «body» )]" "[$( «body» )]"
  1 | x=«body backquoted»; echo "$? [$x]"
  1 | ( «body» ) >/case/out«#»; lines </case/out«#»
  1 | ( «body» ) 2>/dev/null
  1 | { lines <<END«#»¶$( «body» )¶END«#»¶}
  1 | sh -c «new_shell -f0 single»
  1 | ( ulimit «limit»; sh -c «new_shell -f0 -chain single» )
new_shell:
  1 | «helpers»; «body»
limit:
  1 | -t 100
  1 | -v 500000
  1 | -d 400000
compound:
  2 | { «list»; }
  1 | { «list -exits»; } 2>/dev/null
  1 | { { «list -exits»; } >&6; } 6>&1 >/dev/null
  1 | { { «list -exits»; read -r line <&7; echo "$line"; } 6</case/lib 7<&6 6<&-; }
  1 | { { «list -exits»; read -r line <&7; echo "$line"; } 7<<END«#»¶document¶END«#»¶}
  2 | eval «list single»
  1 | run eval «list single»
  1 | command eval «list single»
  1 | { g«#»() { «list»; }; g«#»; }
  1 | { g«#»() ( «body» ); g«#»; }
  1 | if :; then «list»; fi
  1 | if «list»; then echo yes; else echo "no $?"; fi
  1 | case x in (x) «list»;; esac
  1 | for i in 1 2; do «list»; done
  1 | while :; do «list»; break; done
  1 | : && { «list»; }
  1 | ! { «list»; }
pipeline:
  4 | { «concurrent_body»; } | lines
  1 | ( «concurrent_body» ) | cat
  3 | echo piped | { «concurrent_body»; }
  1 | printf '%9000s\n' piped | { «concurrent_body»; }
  1 | { printf '%9000s\n' long; «concurrent_body»; } | { read -r line; echo "$line"; lines; }
  1 | ( echo out; { «concurrent_body -exits»; } 2>/dev/null; echo error >&2 ) 2>&1 | lines
  1 | : | { «concurrent_body»; } | lines
  1 | «probe» | lines
  1 group !ignoring | {¶#: fifo a«#» b«#»¶{ : >/case/a«#»; : </case/b«#»; } | { : </case/a«#»; «to_group»; }; }

probe: /case/where /case/where /case/parent
identity:
  5 | «probe»
  1 | run «probe»
  1 | v=1 command «probe»
  1 | echo "$(«probe»)"
  3 | pid; depth self $me
  1 | me=$(sh -c 'echo $PPID'); depth self $me
  1 | pid; old=$me; «subshell_pid»; same $old $me
  2 | read -r me _ </proc/self/stat; depth self $me
  1 | read -r _ _ _ me _ </proc/«self_link»/stat; same $me $TOP
  1 | { read -r me _; } </proc/self/stat; same $me $$
  2 | [ «exists» /proc/self/task/$TOP ]; echo "main $?"
  1 | [ /proc/self -ef /proc/$TOP ]; echo "main $?"
  1 | set -- /proc/self/task/*; same "${1##*/}" $TOP
  1 | for t in /proc/sel[f]/task/*; do depth self "${t##*/}"; done
  1 | cd -P /proc/self; me=${PWD##*/}; cd /case; depth self $me
  1 | cd /proc; [ -d self/task/$TOP ]; echo "main $?"; cd /case
  1 | [ /dev/fd/../task/$TOP -ef /proc/$TOP/task/$TOP ]; echo "main $?"
  1 | [ -p /dev/stdout ]; echo "pipe $?"
  1 | sh -c 'for n in 3 4 5 6 7 8 9 10 11 12; do [ ! -h /proc/$$/fd/$n ] || echo "holds $n"; done'
subshell_pid:
  1 | pid
  1 | me=$(pid; echo $me)
  1 | me=$( (exec sh -c 'echo $PPID') )
self_link: self self thread-self
exists: -d -e -r

signalling:
  1 | ( kill -«signal» $(exec sh -c 'echo $PPID') ); echo "alive $?"
  3 self | kill -«signal» $(exec sh -c 'echo $PPID')
  1 self | read -r me _ </proc/self/stat; kill -s «signal» $me
  1 self | pid; ( kill -«signal» $me )
  2 self | x=$(exec sh -c 'kill -«signal» $PPID')
  3 parent | sh -c 'kill -«signal» $PPID'
  1 parent | x=$(sh -c 'kill -«signal» $PPID')
  1 parent self | ( exec sh -c 'kill -«signal» $PPID' )
  2 top | kill -«signal» $TOP
  1 top | sh -c 'kill -«signal» $TOP'
  5 group | «to_group»
  3 group | x=$(«to_group»; echo survived); echo "$? [$x]"
  1 group | for i in 1 2; do x=$(«to_group»); echo "round $i"; done
  1 | sh -c 'kill -«signal» $$'
to_group:
  2 | sh -c 'kill -«signal» 0'
  1 | kill -«signal» 0

job:
  3 | { { «concurrent_body»; } & wait $!; }
  1 | { ( «concurrent_body» ) & wait; }
  1 | { «last_command» «probe» & wait $!; }
  3 | { «job_of_one_process» & wait $!; read -r me </case/pid; : >/case/pid; same $! $me; }
  1 | {¶#: fifo a«#»¶: </case/a«#» & depth job $!; : >/case/a«#»; wait; }
  2 !ignoring | {¶#: fifo a«#»¶x=$(F=/case/a«#»; «daemon» & «end_daemon» 5>$F); echo "[$x]"; }
  5 | {¶#: fifo a«#» b«#»¶F=/case/a«#» G=/case/b«#»; «lets_go»; echo "returned [$x]"; : >$F; read -r x <$G; }
  2 | {¶#: fifo a«#»¶F=/case/a«#» G=/dev/null; x=$(echo early; «waiting_job» & : >$F); echo "[$x]"; }
last_command:
  2 |
  1 | cd . &&
  1 | false ||
job_of_one_process:
  1 | «last_command» «tell_pid»
  2 | «last_command» (exec «tell_pid»)
  1 | «last_command» ( («tell_pid») )
  1 | { :; (exec «tell_pid»); }
  1 | if :; then (exec «tell_pid»); fi
  1 | : | «tell_pid»
  1 | { read -r me _ </proc/self/stat; echo $me >/case/pid; }
  1 | (pid; echo $me >/case/pid)
tell_pid:
  1 | sh -c 'echo $$ >/case/pid'
daemon:
  1 | «last_command» (exec sh -c 'read -r x <$0; echo survived' $F)
  1 | «last_command» (read -r x <$F; echo survived)
  1 | { read -r x <$F; echo survived; }
end_daemon:
  1 | { kill $!; wait $!; echo "job $?"; }
# The job goes on only after its starter has seen the end of the output. One that holds the pipe hangs.
lets_go:
  4 | x=$( «waiting_job» >/dev/null & )
  1 | x=$( «waiting_job» >&- 2>&- & echo started)
  1 | x=$( { exec >/dev/null; «wait_and_answer»; } & )
  1 | x=$( { «waiting_job» >/dev/null & } | lines)
waiting_job:
  1 | { «wait_and_answer»; }
  1 | ( «wait_and_answer» )
  1 | if :; then «wait_and_answer»; fi
  1 | while :; do «wait_and_answer»; break; done
  1 | until «wait_and_answer»; do :; done
  1 | for i in 1; do «wait_and_answer»; done
  1 | case x in (x) «wait_and_answer»;; esac
wait_and_answer:
  1 | : <$F; echo late; : >$G

# Whoever reads takes exactly one line.
reading:
  3 | read -r line; echo "read $? $line"
  2 | read -r line <&3; echo "read $? $line"
  1 | line=$(read -r line; echo "$line"); echo "read $line"
  1 | sh -c 'read -r line; echo "child read $line"'
  1 | dd bs=1 count=3 2>/dev/null; echo
shared_input:
  2 | printf '%s\n' «records» | { exec 3<&0; «turns +self -parent -top -group -chain -exits»; lines; }
  1 | { printf '%s\n' «records» >/case/in«#»; { «turns -exits»; lines; } </case/in«#» 3<&0; }
  1 | { { «turns -exits»; lines; } <<END«#» 3<&0¶a long first line¶b¶cc¶d¶e¶END«#»¶}
records:
  1 | aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa bbbbbb c d e f
  1 | a bb '' dddddddddddd e ffff g
turns:
  2 | «reading»; «list»; «reading»
  1 | {¶#: fifo a«#» b«#»¶F=/case/a«#» G=/case/b«#»; «other_reader» & «take_turns»; wait; }
other_reader:
  1 | { : <$F; read -r line <&3; echo "job read $line"; : >$G; }
take_turns:
  1 | read -r line; echo "read $line"; : >$F; : <$G; read -r line; echo "read $line"

# A write that the system answers with a signal ends the writer's process and no other.
broken_pipe:
  3 | ( «lost_write»; echo survived )
  2 | x=$(«lost_write»; echo survived); echo "$? [$x]"
  1 | ( ( «lost_write» ); echo "inner $?" )
  1 | ( echo lost; echo survived >&8 ) 8>&1 >&9
  1 | ( trap '' PIPE; ( «lost_write»; echo "failed $?" ) )
  1 | ( set -o pipefail; while printf '%9000s\n' y; do :; done | read -r line )
  1 | ( ulimit -f 0; sh -c '( echo lost >/case/big; echo survived ); echo "inner $?"' )
  1 | ( ulimit -d 1500; sh -c '( x=a; while :; do x=$x$x; done ) 2>&- || echo failed' )
lost_write:
  2 | echo lost >&9
  1 | printf lost >&9
  1 | { pwd; } >&9
  1 | [ 1 -eq x ] 2>&9

# Each runs in a new shell, in which $1 is a file of its own.
shared_state:
  1 | sh -c «logging_job single» sh /case/log«#»
  1 | sh -c «logging_stage single» sh /case/log«#»
  1 | perl /case/hold sh -c «locked single» sh /case/hold
  1 | sh -c «changing_file single» sh /case/queue«#»

# What goes to the shell's descriptor through /proc reaches its log, and nothing else.
logging_job:
  1 | exec 5>&1 >>$1; «logger» & «wait_for_log»; «captures»; : >$1.stop; wait; echo "$all" >&5; rm $1 $1.stop
logger:
  1 | until [ -e $1.stop ]; do echo logged >>/proc/$$/fd/1; done
wait_for_log:
  1 | until [ -s $1 ]; do /bin/true; done
captures:
  1 | all=; for i in 1 2 3 4 5 6; do «capture»; all="$all[$x]"; done
capture:
  3 | x=$(/bin/echo value)
  1 | x=$(basename a/value 2>&1)
  1 | x=$(echo value | cat)
  1 | x=$(echo lost >/dev/null; echo value)
logging_stage:
  1 | exec 5>&1 >>$1 2>>$1; for i in 1 2 3 4; do «to_log»; done; exec >&5; cat $1; rm $1
to_log:
  2 | echo line | tee -a /proc/$$/fd/«standard» | cat >/dev/null
  1 | x=$(sh -c "echo line >>/proc/$$/fd/«standard»" 2>&1); echo "[$x]"
  1 | ( sh -c "echo line >>/proc/$$/fd/«standard»" ) >/dev/null 2>&1
standard: 1 1 2

# With a command, the file locks itself and becomes that command. Alone, it says whether the lock is held.
lock_holder:
  1 | #: file /case/hold¶#| «lock_own_file»¶#| @ARGV ? exec @ARGV : print $got ? "lost\n" : "held\n";
# The numbers are F_SETFD, F_WRLCK and F_SETLK.
lock_own_file:
  1 | open F, '+<', $0; fcntl F, 2, 0; $whole = pack 'sx62', 1; $got = fcntl F, 6, $whole;
locked:
  1 | «opening»; perl $1; :
opening:
  2 | x=$(read -r v <$1)
  1 | ( : <$1 )
  1 | x=$(cat <$1)
  1 | x=$(cat $1)
  1 | wc -l $1 >/dev/null
  1 | : | grep -q open $1

# The first stage cannot have seen the end before the second has changed the file.
changing_file:
  3 | seq 18000 >$1; «copier» $1 | { read -r first; echo extra >>$1; cat; } | tail -n 1; rm $1
  1 | seq 18000 >$1; «copier» <$1 | { read -r first; echo extra >>$1; cat; } | tail -n 1; rm $1
  1 | mkfifo $1.f; printf '%s\n' a old >$1; «rereader» <$1 | «rewriter»; rm $1 $1.f
copier:
  2 | cat
  1 | sed s/1/x/
  1 | cut -c1-5
rereader:
  1 | { read -r a; echo $a; : <$1.f; read -r b; echo $b; }
rewriter:
  1 | { read -r a; printf '%s\n' a new 1<>$1; : >$1.f; read -r b; echo $a $b; }
)RULES";

}  // namespace simi::difftest
