"""How long functions, commands and requests take, and table rows that set that beside a peer."""

import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from functools import partial
from http.client import HTTPConnection
from statistics import median
from threading import Thread
from urllib.parse import urlencode, urlsplit

import numpy as np
import psutil

CROSSVOC = [sys.executable, "-m", "crossvoc"]
ROUNDS = 8  # we and the peer take turns, so that a busy moment costs both alike
HEADER = ["", "crossvoc", "peer", "peer's", "ratio"]
UNITS = {"s": "{:.2f} s", "ms": "{:.1f} ms", "MB": "{:,.0f} MB", "rate": "{:,.0f} a second"}


def seconds(function, *arguments):
    start = time.perf_counter()
    function(*arguments)
    return time.perf_counter() - start


def milliseconds(function, inputs):
    """The median over the inputs. Each is given once, and the first only warms up."""
    return 1000 * median([seconds(function, each) for each in inputs][1:])


def in_turns(functions, inputs):
    """Each function's median milliseconds. None gets an input twice."""
    rounds = (inputs[n::ROUNDS] for n in range(ROUNDS))
    return np.median([[milliseconds(each, own) for each in functions] for own in rounds], axis=0)


def process_times(*commands, runs=11):
    """The commands take turns, so that a busy moment costs them alike."""
    run = partial(subprocess.run, capture_output=True, check=True)
    times = [[seconds(run, command) for command in commands] for _ in range(runs)]
    return np.median(times, axis=0)


def compared(name, ours, peer, theirs, unit="s"):
    shown = UNITS[unit].format
    return [name, shown(ours), peer, shown(theirs), f"{ours / theirs:.2f}"]


class Client:
    """One lasting connection. It shares the cores with the server, so it does little itself."""

    def __init__(self, url):
        self._connection = HTTPConnection(urlsplit(url).netloc, timeout=120)

    def get(self, path, parameters):
        self._connection.request("GET", f"{path}?{urlencode(parameters, doseq=True)}")
        return self._body()

    def post(self, path, form):
        kind = {"Content-Type": "application/x-www-form-urlencoded"}
        self._connection.request("POST", path, urlencode(form), kind)
        return self._body()

    def close(self):
        self._connection.close()

    def _body(self):
        answer = self._connection.getresponse()
        body = answer.read()
        if answer.status != 200:
            raise OSError(f"{answer.status} {body[:200]}")
        return body


@contextmanager
def serving(*options):
    """The URL and the process of `crossvoc serve`."""
    command = [*CROSSVOC, "serve", "--port", "0", *options]
    with psutil.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            while not (line := server.stderr.readline()).startswith("Serving"):
                print(line or sys.exit("The server did not start."), end="", file=sys.stderr)
            # Whatever the server says from now on is passed on, so that its pipe never fills.
            log = Thread(target=shutil.copyfileobj, args=(server.stderr, sys.stderr))
            log.start()
            yield line.split()[1], server
        finally:
            server.terminate()
        log.join()
