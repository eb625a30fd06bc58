"""Debian 12's -sys crates against its headers. Each difference here is in both sources."""

import pytest
from crates import bindings, installed
from support import serious

pytestmark = pytest.mark.slow

GIT2_SYS = "cred mempack odb_backend refdb_backend repository transport"
LIBC = """
aio ctype dirent dlfcn errno execinfo fcntl getopt glob gnu/libc-version grp iconv ifaddrs langinfo
libgen link locale malloc mntent mqueue net/if netdb poll pthread pty pwd regex resolv sched
semaphore shadow signal spawn stdio stdlib string strings syslog termios time ucontext unistd utime
utmp utmpx wchar
"""
LIBC_SYS = """
auxv epoll eventfd fanotify file fsuid inotify io ioctl ipc mman mount msg personality prctl ptrace
quota random reboot resource sem sendfile shm signalfd socket stat statfs statvfs swap sysinfo time
timerfd times timex uio utsname wait xattr
"""

# The headers, the externs compared and in all, and the start of each error and warning.
CRATES = {
    "libz-sys": (["zlib"], 56, 56, []),
    "bzip2-sys": (["bzlib"], 6, 6, []),
    "lzma-sys": (["lzma"], 52, 52, []),
    "libgit2-sys": (
        ["git2", *(f"git2/sys/{each}" for each in GIT2_SYS.split())],
        643,
        643,
        [
            "`git_cred_sign_callback` returns nothing, but the header has `int`",
            "in `git_commit_create_cb`, parameter 8 is `*const git_commit`",
        ],
    ),
    # The bindings are those of SQLite 3.7.16, and the header is 3.40's.
    "libsqlite3-sys": (
        ["sqlite3"],
        208,
        208,
        [
            "`sqlite3_module` is 184 bytes",
        ],
    ),
    "libc": (
        [*LIBC.split(), *(f"sys/{each}" for each in LIBC_SYS.split())],
        780,
        783,
        [
            "`ipc_perm.mode` is `c_ushort`",
            "`ucontext_t` is 936 bytes",
            "`sysctl` is not in the headers",
            "`basename` is a macro",
            "`__xpg_strerror_r` is not in the headers",
        ],
    ),
}


@pytest.mark.parametrize("crate", CRATES)
def test_only_the_known_differences_are_found(crate):
    headers, compared, externs, known = CRATES[crate]
    flags = "-D_GNU_SOURCE", *(f"--header={each}.h" for each in headers)
    report = bindings(installed("sys-crates"), "-p", crate, *flags)
    assert (report["errors"], report["status"]) == ([], int(bool(known)))
    assert (report["summary"]["compared"], report["summary"]["externs"]) == (compared, externs)
    found = serious(report["findings"]) if known else report["findings"]
    messages = sorted(each["message"] for each in found)
    assert len(messages) == len(known), messages
    assert all(map(str.startswith, messages, sorted(known))), messages
