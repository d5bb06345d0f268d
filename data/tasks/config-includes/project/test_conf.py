import tempfile
import unittest
from pathlib import Path

from conf import load


class ConfTest(unittest.TestCase):
    def test_include(self):
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "base").write_text("host = a")
            Path(folder, "main").write_text("include base\nurl = ${host}/x")
            self.assertEqual(load(Path(folder, "main")), {"host": "a", "url": "a/x"})
