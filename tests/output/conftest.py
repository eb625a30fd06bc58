"""A small project for the tests of the audit report, and browsers to show it in."""

import pytest
from audited import FILES, HOSTILE
from browser import chromium, firefox
from scenes import TRIPLE, write
from support import run


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, ir in FILES.items():
        write(name, ir)
    return tmp_path


@pytest.fixture
def hostile(project):
    name = "".join(f"\\{byte:02X}" for byte in HOSTILE.encode())
    (project / "<b>a|b&amp;.ll").write_text(f"""{TRIPLE}declare void @"{name}"(ptr byval(i64))
    define void @"<script>window.hit=1</script>"(ptr %p) {{
      call void @"{name}"(ptr %p) ; </pre><img src=x> ```
      ret void
    }}
    !llvm.ident = !{{!0}}
    !0 = !{{!"{name}"}}""")


@pytest.fixture(scope="session")
def in_chromium(tmp_path_factory):
    with chromium(tmp_path_factory.mktemp("chromium")) as page:
        yield page


@pytest.fixture(scope="session")
def in_firefox(tmp_path_factory):
    with firefox(tmp_path_factory.mktemp("firefox")) as page:
        yield page


@pytest.fixture
def show(request, project):
    """Write a report and open it: in Chromium, or in the browser that the test is given."""
    name = getattr(request, "param", "chromium")
    page, file = request.getfixturevalue(f"in_{name}"), project / "audit.html"
    opened = set()

    def open_report(*args, at="", command="report", **window):
        run(command, "-o", file, *args)
        opened.add(file.as_uri())
        page.open(file.as_uri() + at, **window)
        return page

    yield open_report
    if name == "chromium":
        requests = {each["request"]["url"] for each in page.received("Network.requestWillBeSent")}
        faults = page.received("Runtime.exceptionThrown") + page.received("Log.entryAdded")
        # A test that skipped has opened nothing, and a blank page has no storage.
        if opened:
            page.evaluate("localStorage.clear()")
        page.events.clear()
        assert (requests, faults) == (opened, [])
