"""Debian 12's -sys crates, with no flag but -p. Each difference here is in both sources."""

import pytest
from crates import bindings, installed
from support import serious

pytestmark = pytest.mark.slow

# The first header that is found, the externs compared and in all, and each alarm's start.
CRATES = {
    "libz-sys": ("zlib.h", 56, 56, []),
    "bzip2-sys": ("bzlib.h", 6, 6, []),
    "lzma-sys": ("lzma.h", 52, 52, []),
    "libgit2-sys": (
        "git2.h",
        643,
        643,
        [
            "`git_cred_sign_callback` returns nothing, but the header has `int`",
            "in `git_commit_create_cb`, parameter 8 is `*const git_commit`",
        ],
    ),
    # The bindings are those of SQLite 3.7.16, and the header is 3.40's.
    "libsqlite3-sys": (
        "sqlite3.h",
        208,
        208,
        [
            "`sqlite3_module` is 184 bytes",
        ],
    ),
    "libc": (
        "unistd.h",
        781,
        783,
        [
            "`ipc_perm.mode` is `c_ushort`",
            "`ucontext_t` is 936 bytes",
            "`sysctl` is not in the headers",
        ],
    ),
}


@pytest.mark.parametrize("crate", CRATES)
def test_only_the_known_differences_are_found(crate):
    header, compared, externs, known = CRATES[crate]
    report = bindings(installed("sys-crates"), "-p", crate)
    assert report["headers"][0]["headers"][0] == header
    assert (report["errors"], report["status"]) == ([], int(bool(known)))
    assert (report["summary"]["compared"], report["summary"]["externs"]) == (compared, externs)
    found = serious(report["findings"]) if known else report["findings"]
    messages = sorted(each["message"] for each in found)
    assert len(messages) == len(known), messages
    assert all(map(str.startswith, messages, sorted(known))), messages
