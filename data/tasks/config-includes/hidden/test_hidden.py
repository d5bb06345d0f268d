import tempfile
import unittest
from pathlib import Path

from conf import ConfigError, load


def load_files(files):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "sub").mkdir()
        for name, text in files.items():
            Path(folder, name).write_text(text)
        return load(Path(folder, "main"))


def fault(files):
    try:
        load_files(files)
    except ConfigError as error:
        return Path(error.path).name, error.line, str(error)


class HiddenTest(unittest.TestCase):
    def test_sections_and_relative_paths(self):
        files = {"main": "[db]\ninclude sub/a\ninclude = yes", "sub/a": "x = 1\n[web]\ninclude b", "sub/b": "y = 2"}
        self.assertEqual(load_files(files), {"x": "1", "y": "2", "db.include": "yes"})

    def test_twice(self):
        self.assertEqual(load_files({"main": "n = 0\ninclude a\ninclude a", "a": "n = ${n}+"}), {"n": "0++"})

    def test_cycle(self):
        name, line, message = fault({"main": "include sub/a", "sub/a": "\ninclude ../main"})
        self.assertEqual((name, line), ("a", 2))
        self.assertIn("cycle", message)

    def test_missing(self):
        name, line, message = fault({"main": "a = 1\n\ninclude gone"})
        self.assertEqual((name, line), ("main", 3))
        self.assertIn("not found", message)

    def test_unknown_reference(self):
        self.assertEqual(fault({"main": "include a", "a": "#\nx = ${y}"})[:2], ("a", 2))
