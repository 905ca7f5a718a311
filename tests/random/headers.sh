#!/bin/bash
# Compiles each C and POSIX header of glibc alone and then all together, with and without _GNU_SOURCE.
#
#     headers.sh MINICC
#
# glibc has no ndbm.h, stropts.h or trace.h.
set -uo pipefail
minicc=${1:?usage: headers.sh MINICC}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

standard=(assert complex ctype errno fenv float inttypes iso646 limits locale math setjmp signal stdalign stdarg
    stdatomic stdbit stdbool stdckdint stddef stdint stdio stdlib stdnoreturn string tgmath threads time uchar wchar wctype)
posix=(aio arpa/inet cpio dirent dlfcn fcntl fmtmsg fnmatch ftw glob grp iconv langinfo libgen monetary mqueue net/if
    netdb netinet/in netinet/tcp nl_types poll pthread pwd regex sched search semaphore spawn strings sys/ipc sys/mman
    sys/msg sys/resource sys/select sys/sem sys/shm sys/socket sys/stat sys/statvfs sys/time sys/times sys/types sys/uio
    sys/un sys/utsname sys/wait syslog tar termios ulimit unistd utime utmpx wordexp)
common=(alloca argp byteswap elf endian err error execinfo fts getopt ifaddrs libintl link malloc obstack pty
    sys/epoll sys/file sys/inotify sys/ioctl sys/param sys/prctl sys/queue sys/random sys/syscall sys/sysmacros ucontext)

checked=0 failures=0
check() {
    { printf '#include <%s.h>\n' "$@"; echo 'int main(void) { return 0; }'; } >"$scratch/use.c"
    for feature in -U_GNU_SOURCE -D_GNU_SOURCE; do
        checked=$((checked + 1))
        "$minicc" "$feature" -Wall -Werror -c -o "$scratch/use.o" "$scratch/use.c" && continue
        echo "FAILED: $* with $feature"
        failures=$((failures + 1))
    done
}

all=("${standard[@]}" "${posix[@]}" "${common[@]}")
for header in "${all[@]}"; do check "$header"; done
check "${all[@]}"
echo "headers: $((checked - failures)) of $checked compile"
[ $failures = 0 ]
