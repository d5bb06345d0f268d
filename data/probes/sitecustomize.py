"""Counts how many failing and passing tests go from each line to each next one. For unittest, and a plugin for pytest.

PYTEST_DONT_REWRITE: else pytest warns that this is imported already, and many projects make warnings errors.
"""
import atexit
import collections
import functools
import json
import os
import sys
import time
import unittest

PROJECT = os.environ["LCODE_TRACE_PROJECT"] + os.sep
KNOWN_FAILURES = os.environ["LCODE_TRACE_FAILED"].split("\n")
# Tracing makes a test several times slower. Beyond this, it gets only as much time as the untraced tests take.
FREE_SECONDS = 3

counts = {True: collections.Counter(), False: collections.Counter()}
totals = collections.Counter()
credit = FREE_SECONDS
current = None


@functools.lru_cache(maxsize=None)
def path_in_project(name):
    path = os.path.realpath(name)
    is_own = path.startswith(PROJECT) and "site-packages" not in path and not name.startswith("<")
    return path[len(PROJECT):].replace(os.sep, "/") if is_own else None


class Test:
    def __init__(self, name):
        self.is_traced = credit > 0 or name in KNOWN_FAILURES
        self.has_failed = False
        # A dict, since that keeps the order in which they were first taken.
        self.steps = {}
        self.started = time.perf_counter()
        sys.settrace(self.on_call if self.is_traced else None)

    def on_call(self, frame, event, arg):
        path, steps, last = path_in_project(frame.f_code.co_filename), self.steps, 0
        if not path:
            return None

        def on_line(frame, event, arg):
            nonlocal last
            if event != "exception":
                line = frame.f_lineno if event == "line" else 0
                steps[path, last, line] = 1
                last = line
            return on_line

        return on_line

    def end(self):
        global credit
        sys.settrace(None)
        credit += (time.perf_counter() - self.started) * (-1 if self.is_traced else 1)
        if self.steps:
            totals[self.has_failed] += 1
            counts[self.has_failed].update(self.steps)


def run_traced(case, result=None, run=unittest.TestCase.run):
    global current
    if current or not hasattr(result, "errors"):
        return run(case, result)
    before = len(result.errors) + len(result.failures)
    current = Test(str(case))
    try:
        return run(case, result)
    finally:
        current.has_failed = len(result.errors) + len(result.failures) > before
        current = current.end()


def pytest_runtest_logstart(location):
    global current
    current = Test(location[2])


def pytest_runtest_logreport(report):
    if current and report.failed:
        current.has_failed = True


def pytest_runtest_logfinish():
    global current
    current = current and current.end()


@atexit.register
def save():
    steps = [[*step, counts[True][step], counts[False][step]] for step in {**counts[True], **counts[False]} if step[1]]
    if steps:
        with open(os.path.join(os.path.dirname(__file__), "%d.json" % os.getpid()), "w") as file:
            print(json.dumps({"failed": totals[True], "passed": totals[False], "steps": steps}), file=file)


unittest.TestCase.run = run_traced
