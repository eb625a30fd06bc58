"""Drive headless Chromium and Firefox, offline and on local files only."""

import base64
import json
import os
import select
import socket
import subprocess
import time
from contextlib import contextmanager

from support import tool

_PATIENCE_SECONDS = 120
_CHROMIUM_FLAGS = (
    "--headless", "--no-sandbox", "--disable-gpu", "--remote-debugging-pipe", "--no-first-run",
    "--disable-background-networking", "--disable-component-update", "--disable-dev-shm-usage",
    "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND", "--hide-scrollbars",
)  # fmt: skip
_FIREFOX_SETTINGS = {"marionette.port": 0, "network.dns.disabled": True, "network.proxy.type": 0}
_KEY_CODES = {"Tab": 9, "Enter": 13, " ": 32, "ArrowDown": 40, "/": 191}


class Page:
    """What a reader can do in either browser."""

    def open(self, address, **options):
        """Load a page afresh, even if only the part after `#` differs from the present one."""
        self.go("about:blank")
        self.go(address)

    def on(self, selector, script):
        """Evaluate a script in which `e` is the first matching element."""
        return self.evaluate(f"(e => {script})(document.querySelector({json.dumps(selector)}))")

    def visible(self, selector, value="e.innerText"):
        """The text, or another value, of each matching element that is displayed."""
        found = f"[...document.querySelectorAll({json.dumps(selector)})]"
        return self.evaluate(f"{found}.filter(e => e.checkVisibility()).map(e => {value})")

    def click(self, selector):
        self.on(selector, "e.click()")

    def choose(self, selector, value):
        event = "new Event('input', {bubbles: true})"
        self.on(selector, f"(e.value = {json.dumps(value)}, e.dispatchEvent({event}))")

    def is_in_view(self, selector):
        """Whether the element's top left corner is on the screen with nothing over it."""
        corner = "(r => document.elementFromPoint(r.x + 6, r.y + 6))(e.getBoundingClientRect())"
        return self.on(selector, f"e.contains({corner})")

    def wait_for(self, script):
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while not self.evaluate(script):
            assert time.monotonic() < deadline, f"never true: {script}"
            time.sleep(0.02)

    def back(self):
        """Go back within the page, and let it draw."""
        drawn = "requestAnimationFrame(() => requestAnimationFrame(() => done()))"
        moved = f"addEventListener('popstate', () => {drawn}, {{once: true}})"
        self.evaluate(f"new Promise(done => ({moved}, history.back()))")

    @property
    def address(self):
        return self.evaluate("location.href")


class Chromium(Page):
    """Speaks the DevTools protocol over a pipe."""

    def __init__(self, process):
        self._process = process
        self._unread = b""
        self._session = {}
        self._calls = 0
        self.events = []
        target = self.call("Target.createTarget", url="about:blank")
        self._session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in ("Page", "Network", "Runtime", "Log"):
            self.call(f"{domain}.enable")
        self.call("Emulation.setFocusEmulationEnabled", enabled=True)

    def call(self, method, **params):
        self._calls += 1
        message = {"id": self._calls, "method": method, "params": params, **self._session}
        self._process.stdin.write(json.dumps(message).encode() + b"\0")
        self._process.stdin.flush()
        while (reply := self._receive()).get("id") != self._calls:
            pass
        assert "error" not in reply, reply
        return reply["result"]

    def open(self, address, scheme="light", width=1100, height=900):
        self.emulate("screen", scheme)
        size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.call("Emulation.setDeviceMetricsOverride", **size)
        super().open(address)

    def go(self, address):
        self._load("Page.navigate", url=address)

    def reload(self):
        self._load("Page.reload")

    def emulate(self, media, scheme):
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        self.call("Emulation.setEmulatedMedia", media=media, features=features)

    def evaluate(self, script):
        reply = self.call(
            "Runtime.evaluate", expression=script, returnByValue=True, awaitPromise=True
        )
        assert "exceptionDetails" not in reply, reply
        return reply["result"].get("value")

    def type(self, selector, text):
        self.on(selector, "(e.focus(), e.select())")
        self.call("Input.insertText", text=text)

    def press(self, key, shift=False):
        event = {"key": key, "windowsVirtualKeyCode": _KEY_CODES[key], "modifiers": 8 * shift}
        text = {"Enter": "\r", " ": " ", "/": "/"}.get(key, "")
        self.call("Input.dispatchKeyEvent", type="keyDown", text=text, **event)
        self.call("Input.dispatchKeyEvent", type="keyUp", **event)

    def screenshot(self):
        return base64.b64decode(self.call("Page.captureScreenshot")["data"])

    def pdf(self):
        # An emulated screen would be printed as one.
        self.emulate("", "light")
        return base64.b64decode(self.call("Page.printToPDF")["data"])

    def received(self, method):
        return [event["params"] for event in self.events if event["method"] == method]

    def _load(self, method, **params):
        loads = len(self.received("Page.loadEventFired"))
        self.call(method, **params)
        while len(self.received("Page.loadEventFired")) == loads:
            self._receive()

    def _receive(self):
        while b"\0" not in self._unread:
            pipe = self._process.stdout
            assert select.select([pipe], [], [], _PATIENCE_SECONDS)[0], "Chromium hung"
            chunk = os.read(pipe.fileno(), 1 << 20)
            assert chunk, "Chromium exited"
            self._unread += chunk
        message, _, self._unread = self._unread.partition(b"\0")
        parsed = json.loads(message)
        if "method" in parsed:
            self.events.append(parsed)
        return parsed


class Firefox(Page):
    """Speaks Marionette: JSON arrays, each after its length and a colon."""

    def __init__(self, stream):
        self._stream = stream
        self._receive()
        self.call("WebDriver:NewSession")

    def call(self, method, **params):
        message = json.dumps([0, 1, method, params]).encode()
        self._stream.write(b"%d:%s" % (len(message), message))
        self._stream.flush()
        _, _, error, result = self._receive()
        assert error is None, error
        return result.get("value")

    def go(self, address):
        self.call("WebDriver:Navigate", url=address)

    def reload(self):
        self.call("WebDriver:Refresh")

    def evaluate(self, script):
        return self.call("WebDriver:ExecuteScript", script=f"return {script}")

    def type(self, selector, text):
        [element] = self.call(
            "WebDriver:FindElement", using="css selector", value=selector
        ).values()
        self.call("WebDriver:ElementClear", id=element)
        self.call("WebDriver:ElementSendKeys", id=element, text=text)

    def _receive(self):
        length = b""
        while (byte := self._stream.read(1)) != b":":
            assert byte, "Firefox exited"
            length += byte
        return json.loads(self._stream.read(int(length)))


@contextmanager
def chromium(profile):
    # Chromium takes its commands on descriptor 3 and answers on 4.
    launcher = ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh"]
    command = [*launcher, tool("chromium"), *_CHROMIUM_FLAGS, f"--user-data-dir={profile}"]
    with _running(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        yield Chromium(process)


@contextmanager
def firefox(profile):
    settings = (f'user_pref("{k}", {json.dumps(v)});\n' for k, v in _FIREFOX_SETTINGS.items())
    (profile / "user.js").write_text("".join(settings))
    command = [tool("firefox-esr"), "--headless", "--marionette", "--profile", profile]
    with _running(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        # Firefox picks a free port and writes it here.
        port, deadline = profile / "MarionetteActivePort", time.monotonic() + _PATIENCE_SECONDS
        while not (port.exists() and port.read_text()):
            assert process.poll() is None and time.monotonic() < deadline, "Firefox did not start"
            time.sleep(0.1)
        address = "127.0.0.1", int(port.read_text())
        with socket.create_connection(address, _PATIENCE_SECONDS) as connection:
            yield Firefox(connection.makefile("rwb"))


@contextmanager
def _running(command, **streams):
    with subprocess.Popen(command, **streams) as process:
        try:
            yield process
        finally:
            process.terminate()
