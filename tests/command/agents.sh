# --policy KIND=ask:COMMAND.

SOURCE=$ROOT/samples/json.c
# Answers with the member `hand`, as a JSON string.
PARROT="sed -u 's/.*\"hand\"://; s/}//'"

kinds() { minicc compile --help | sed -n '/^Kinds of decision/,$s/^  \([a-z]*\) .*/\1/p' | some; }

small_program() {
    cat >small.c <<'END'
#include <stdio.h>
static int twice(int x) { return 2 * x; }
int main(int count, char **words) {
    if (count > 2) puts(words[2]);
    printf("%d\n", twice(count) + twice(20));
}
END
}

# answering TEXT: an agent that always prints that, as printf reads it.
answering() { echo "ask:while read -r question; do printf '$1'; done"; }

# is_gone FILE: the process whose number it holds has ended, or is about to.
is_gone() {
    present "$1"
    for _ in {1..100}; do
        grep -qs '^State:.[RSD]' "/proc/$(cat "$1")/status" || return 0
        sleep 0.05
    done
    fail 'a process was left behind'
}

test_repeating_hand_gives_the_bytes_of_the_hand_rules() {
    for level in -O0 -O1 -O2 -O3 -Os; do
        minicc -w -c "$SOURCE" $level --policy all=hand -o hand.o
        minicc -w -c "$SOURCE" $level --policy "all=ask:$PARROT" -o asked.o
        cmp hand.o asked.o
    done
}

test_each_kind_can_be_asked_alone() {
    for kind in $(kinds); do
        minicc -c "$SOURCE" --policy "$kind=hand" -o hand.o
        minicc -c "$SOURCE" --policy "$kind=ask:$PARROT" -o asked.o
        cmp hand.o asked.o
    done
}

test_a_question_has_its_members() {
    small_program
    minicc -c small.c --policy "inline=ask:tee questions | $PARROT" --log log.csv
    local number='"[a-z_0-9]+":-?[0-9.]+(e[-+][0-9]+)?'
    grep -Ex '\{"kind":"inline","site":"small.c:main:5:20","features":\{('"$number,)*$number"'\},"legal":\["no","yes"\],"hand":"yes"\}' questions
    prints ask cell log.csv inline,small.c:main:5:20 policy
}

test_the_answers_steer_the_code_and_replay() {
    minicc -c "$SOURCE" --policy inline=no,regalloc=linear-scan,order=gvn,dce -o fixed.o
    minicc -c "$SOURCE" --log log.csv -o asked.o \
        --policy "inline=$(answering ' no \r\n'),regalloc=ask:yes linear-scan,order=$(answering '"gvn,dce"\n')"
    cmp fixed.o asked.o
    minicc -c "$SOURCE" --replay log.csv -o replayed.o
    cmp fixed.o replayed.o
}

test_a_branch_takes_a_choice_or_a_probability() {
    small_program
    minicc -c small.c --policy "branch=$(answering '0.125\n')" --log log.csv
    holds log.csv ',ask,not_taken,0.125'
    minicc -c small.c --policy "branch=$(answering 'taken\n')" --log log.csv
    holds log.csv ',ask,taken,'
    for certainty in 0 1; do prints 42 minicc run small.c --policy "branch=$(answering "$certainty\\n")"; done

    local agent="ask:sed -u 's/.*\"probability\"://; s/,.*//'"
    minicc -c "$SOURCE" --policy "branch=$agent,switch=$agent" -o asked.o
    minicc -c "$SOURCE" --policy branch=hand,switch=hand -o hand.o
    cmp hand.o asked.o
}

test_questions_in_a_trial_are_marked() {
    small_program
    minicc -c -Os small.c --policy "order=hand,regalloc=ask:tee questions | $PARROT" --log log.csv
    holds questions '"site":"small.c:main:3:5","trial":true'
    prints "$(grep -c ^regalloc log.csv)" grep -vc '"trial"' questions
}

test_a_forced_site_is_not_asked() {
    small_program
    minicc -c small.c --policy "inline=ask:tee questions | $PARROT" --decide inline:small.c:main:5:20=no
    lacks questions main:5:20
    holds questions main:5:35
}

test_a_command_may_hold_commas_and_quotes() {
    small_program
    minicc -c small.c --log log.csv \
        --policy "all=hand,inline=ask:echo a=1,b=2 'x,order=y' \"z,all=w\" v\\,all=u >words; $PARROT,regalloc=linear-scan"
    prints 'a=1,b=2 x,order=y z,all=w v,all=u' cat words
    prints fixed cell log.csv regalloc, policy
    refuses 2 'needs a command' minicc -c small.c --policy all=ask:
}

test_a_command_is_started_once() {
    local agent="ask:echo >>starts; $PARROT"
    echo 'int twice(int x) { return 2 * x; }' >a.c
    echo 'int twice(int); int main(void) { return twice(0); }' >b.c
    once() { rm -f starts; minicc "$@" --policy "inline=$agent,regalloc=$agent" --policy "order=$agent"; prints 1 grep -c '' starts; }
    once -c a.c b.c
    once -O3 a.c b.c
    once run a.c b.c
    once -c -flto a.c b.c
    once a.o b.o
    rm starts
    minicc -c a.c b.c
    minicc a.o b.o --policy "all=$agent"
    minicc -E a.c --policy "all=$agent"
    absent starts
}

test_a_command_in_an_object_is_not_run() {
    small_program
    minicc -c -flto small.c --policy "all=ask:touch started; $PARROT"
    rm started
    refuses 0 'runs no command that it finds in an object' minicc small.o
    absent started
    prints 42 ./a.out
}

test_any_file_name_makes_valid_json() {
    echo 'int f(int x) { return x; }' >$'a"\\\n\303\251\360\237\230\200\377\355\240\200.c'
    minicc -c a*.c -o a.o --policy "order=ask:tee questions | $PARROT"
    holds questions '"site":"a\u0022\u005c\u000a\u00e9\ud83d\ude00\u00ff\ufffd.c:f:1:5"'
}

# failing POLICY TEXT OPTION...: the build fails with these words, names the site, and leaves the old output.
failing() {
    echo old >small.o
    refuses 1 "$2" minicc -c small.c --log log.csv --policy "$1" "${@:3}"
    holds stderr "asked about ${1%%=*}:small.c:main:"
    holds small.o old
    absent log.csv
}

test_an_illegal_answer_is_an_error() {
    small_program
    failing "inline=$(answering 'maybe\n')" "answered 'maybe', and the legal answers are 'no' 'yes'"
    failing "inline=$(answering 'no\0\n')" "answered 'no?'"
    failing "order=$(answering '\n')" "answered ''"
    failing "order=$(answering 'gvn,luck\n')" "answered 'gvn,luck'"
    failing "branch=$(answering '1.5\n')" 'or a probability from 0 to 1'
    failing "branch=$(answering 'nan\n')" "answered 'nan'"
    failing "inline=$(answering 'no\nno\n')" 'more than one line'
    failing 'inline=ask:cat /dev/zero' 'a line of more than'
}

test_an_agent_that_dies_is_an_error() {
    small_program
    failing 'inline=ask:echo out of ideas >&2; exit 3' 'exited with status 3'
    holds stderr 'out of ideas'
    failing 'inline=ask:read -r question; echo no; kill -TERM $$' 'ended by a signal'
    failing 'inline=ask:./missing' 'exited with status 127'
}

test_an_agent_that_hangs_is_stopped_with_its_children() {
    small_program
    failing 'inline=ask:sleep 100 & echo $! >child; wait' 'gave no answer in 1 s' --ask-timeout 1
    holds stderr flush
    is_gone child
}

test_an_agent_ends_with_minicc() {
    small_program
    status 143 minicc -c small.c --policy 'inline=ask:sleep 100 & echo $! >child; read -r question; kill $PPID; wait'
    is_gone child
    absent small.o
    minicc -c small.c --policy "inline=ask:sleep 100 & echo \$! >other; $PARROT"
    is_gone other
}

test_an_agent_finishes_after_the_build_and_only_a_good_one() {
    small_program
    refuses 0 'exited with status 4' minicc -c small.c --ask-timeout 0 --policy "inline=ask:$PARROT; cp small.o seen.o; exit 4"
    cmp small.o seen.o
    echo 'int x = ;' >bad.c
    status 1 minicc -c bad.c --policy "inline=ask:$PARROT; touch finished"
    absent finished
}

# total FILE COLUMN: the sum of a column of a reward.
total() { awk -F, -v column="$2" 'NR > 1 { sum += $column } END { print sum }' "$1"; }

test_the_reward_has_the_bytes_of_the_object() {
    for level in -O0 -O2 -Os; do
        minicc -c "$SOURCE" $level -fno-jump-tables --reward reward.csv -o priced.o
        minicc -c "$SOURCE" $level -fno-jump-tables -o plain.o
        cmp plain.o priced.o
        nm -S -t d plain.o | awk 'NF == 4 && $3 ~ /^[tT]$/ { sum += $2 } END { print sum }' >symbols
        prints "$(cat symbols)" total reward.csv 3
    done
}

test_the_reward_asks_nothing_twice() {
    small_program
    status 0 minicc -c small.c --policy "regalloc=ask:tee questions | $PARROT" --reward -
    holds stdout small.c,main,
    prints 1 grep -c '' questions
}

test_a_profile_makes_the_cycles_those_of_a_run() {
    cat >loop.c <<'END'
#include <stdlib.h>
volatile int sink;
__attribute__((noinline)) void step(int i) { sink = i; }
void unused(void) { sink = 0; }
int main(int count, char **words) { for (int i = atoi(words[1]); i--;) step(i); }
END
    for trips in 100 10000; do
        minicc run -fprofile-generate=$trips.profile loop.c -- $trips
        minicc -c -fprofile-use=$trips.profile loop.c --reward $trips.csv
        prints $trips cell $trips.csv ,step, calls
        prints 0 cell $trips.csv ,unused, cycles
    done
    below "$(total 100.csv 4 | awk '{ print 20 * $1 }')" "$(total 10000.csv 4)"
}

test_a_reward_needs_a_build() {
    small_program
    refuses 2 'prices machine code' minicc --emit ir small.c --reward reward.csv
    refuses 2 'prices machine code' minicc run --interpret small.c --reward reward.csv
    refuses 2 'would overwrite' minicc small.c --reward small.c
    echo 'int x = ;' >bad.c
    status 1 minicc small.c bad.c --reward reward.csv
    absent reward.csv
}

test_the_sample_agent_improves() {
    minicc "$ROOT/samples/agent/climb.c" -o climb
    episode() { minicc -c "$SOURCE" --policy inline=ask:./climb --reward reward.csv; }
    minicc -c "$SOURCE" --policy inline=hand --reward hand.csv
    episode
    cmp hand.csv reward.csv
    for _ in {1..32}; do episode; done
    below "$(total reward.csv 3)" "$(total hand.csv 3)"
    below "$(cut -d' ' -f3 memory.txt)" "$(total hand.csv 3 | awk '{ print 0.95 * $1 }')"
}
