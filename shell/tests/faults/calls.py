"""The system calls that a shell may make, and the errors that their manual pages (man-pages 6.03) allow.

A call that is not named here stops the driver, so that a new one cannot go untested.
"""

PATH = "EACCES EFAULT ELOOP ENAMETOOLONG ENOENT ENOMEM ENOTDIR"
READ = "EAGAIN EBADF EFAULT EINTR EINVAL EIO EISDIR"
WRITE = "EAGAIN EBADF EDESTADDRREQ EDQUOT EFAULT EFBIG EINTR EINVAL EIO ENOSPC EPERM EPIPE"
SEEK = "EBADF EINVAL ENXIO EOVERFLOW ESPIPE"
CREATE = f"{PATH} EBADF EDQUOT EEXIST EINVAL ENOSPC EPERM EROFS"
CHANGE = f"{PATH} EBADF EINVAL EIO EPERM EROFS"

ERRORS_BY_CALLS = {
    "read readv": READ,
    "write writev": WRITE,
    "pread64 preadv preadv2": f"{READ} {SEEK}",
    "pwrite64 pwritev pwritev2": f"{WRITE} {SEEK}",
    "lseek": SEEK,
    "open openat openat2": f"{CREATE} EBUSY EFBIG EINTR EISDIR EMFILE ENFILE ENODEV ENXIO EOPNOTSUPP "
    "EOVERFLOW ETXTBSY EAGAIN",
    "close": "EBADF EDQUOT EINTR EIO ENOSPC",
    "close_range": "EINVAL EMFILE ENOMEM",
    "stat lstat newfstatat statx": f"{PATH} EBADF EINVAL EOVERFLOW",
    "fstat": "EBADF EFAULT ENOMEM EOVERFLOW",
    "statfs": f"{PATH} EINTR EIO ENOSYS EOVERFLOW",
    "fstatfs": "EBADF EFAULT EINTR EIO ENOMEM ENOSYS EOVERFLOW",
    "access faccessat faccessat2": f"{CHANGE} ETXTBSY",
    "getdents64": "EBADF EFAULT EINVAL EIO ENOENT ENOTDIR",  # EIO comes from the file system.
    "getcwd": "EACCES EFAULT EINVAL ENAMETOOLONG ENOENT ENOMEM ERANGE",
    "chdir fchdir": f"{PATH} EBADF EIO",
    "readlink readlinkat": f"{PATH} EBADF EINVAL EIO",
    "mkdir mkdirat mknod mknodat": f"{CREATE} EMLINK",
    "link linkat symlink symlinkat": f"{CREATE} EIO EMLINK EXDEV",
    "rename renameat renameat2": f"{CREATE} EBUSY EISDIR EMLINK ENOTEMPTY EXDEV",
    "unlink unlinkat rmdir": f"{CHANGE} EBUSY EISDIR ENOTEMPTY",
    "chmod fchmod fchmodat chown fchown lchown fchownat utimensat": CHANGE,
    "ftruncate": "EBADF EFBIG EINTR EINVAL EIO EPERM EROFS ETXTBSY",
    "fsync fdatasync": "EBADF EDQUOT EINTR EINVAL EIO ENOSPC EROFS",
    "pipe pipe2": "EFAULT EINVAL EMFILE ENFILE",
    "dup dup2 dup3": "EBADF EBUSY EINTR EINVAL EMFILE",
    "fcntl": "EACCES EAGAIN EBADF EBUSY EDEADLK EFAULT EINTR EINVAL EMFILE ENOLCK EPERM",
    "ioctl": "EBADF EFAULT EINVAL ENOTTY",
    "tee": "EAGAIN EINVAL ENOMEM",
    "splice sendfile": "EAGAIN EBADF EINVAL EIO ENOMEM EOVERFLOW ESPIPE",
    "copy_file_range": "EBADF EFBIG EINVAL EIO EISDIR ENOMEM ENOSPC EOPNOTSUPP EOVERFLOW ETXTBSY EXDEV",
    "memfd_create": "EFAULT EINVAL EMFILE ENFILE ENOMEM",
    "poll ppoll": "EFAULT EINTR EINVAL ENOMEM",
    "select pselect6": "EBADF EINTR EINVAL ENOMEM",
    "mmap munmap": "EACCES EAGAIN EBADF EEXIST EINVAL ENFILE ENODEV ENOMEM EOVERFLOW EPERM ETXTBSY",
    "mremap": "EAGAIN EFAULT EINVAL ENOMEM",
    "madvise": "EACCES EAGAIN EBADF EBUSY EFAULT EINVAL EIO ENOMEM EPERM",
    "mprotect": "EACCES EINVAL ENOMEM",
    "brk": "ENOMEM",
    "fork vfork clone clone3": "EAGAIN ENOMEM ENOSYS",
    "execve execveat": f"{PATH} E2BIG EAGAIN EINVAL EIO EISDIR ELIBBAD EMFILE ENFILE ENOEXEC EPERM ETXTBSY",
    "wait4 waitid": "ECHILD EINTR EINVAL",
    "kill tkill tgkill pidfd_send_signal": "EINVAL EPERM ESRCH",
    "pidfd_open": "EINVAL EMFILE ENFILE ENODEV ENOMEM ESRCH",
    "rt_sigaction rt_sigprocmask": "EFAULT EINVAL",
    "rt_sigsuspend": "EFAULT EINTR",
    "rt_sigtimedwait": "EINTR EINVAL",
    "nanosleep clock_nanosleep": "EFAULT EINTR EINVAL",
    "clock_gettime setitimer": "EFAULT EINVAL",
    "getrlimit setrlimit prlimit64": "EFAULT EINVAL EPERM",
    "setpgid": "EACCES EINVAL EPERM ESRCH",
    "setsid": "EPERM",
    "getgroups getrusage": "EFAULT EINVAL",
    "getrandom": "EAGAIN EFAULT EINTR EINVAL",
    "uname times rt_sigpending": "EFAULT",
    # These cannot fail, when they ask about the caller. The last three precede main.
    "getpid getppid gettid getpgrp getpgid getsid getuid geteuid getgid getegid umask alarm sync sched_yield "
    "exit exit_group rt_sigreturn restart_syscall arch_prctl set_tid_address set_robust_list": "",
}

# An older kernel answers these with ENOSYS, and a seccomp profile that predates them with EPERM.
NEWER_THAN_LINUX_3_2 = [
    "clone3",
    "close_range",
    "copy_file_range",
    "execveat",
    "faccessat2",
    "getrandom",
    "memfd_create",
    "openat2",
    "pidfd_open",
    "pidfd_send_signal",
    "preadv2",
    "pwritev2",
    "renameat2",
    "statx",
]
REFUSALS = ["ENOSYS", "EPERM"]

ERRORS = {
    call: sorted({*errors.split(), *(REFUSALS if call in NEWER_THAN_LINUX_3_2 else [])})
    for calls, errors in ERRORS_BY_CALLS.items()
    for call in calls.split()
}
