import unittest

from kv.commands import execute
from kv.errors import NoTransaction
from kv.store import Store


def play(script):
    """Gives the answers other than OK, and what a listener heard."""
    store, heard = Store(), []
    store.listen(lambda key, value: heard.append((key, value)))
    answers = [execute(store, line) for line in script.split(";")]
    return [answer for answer in answers if answer != "OK"], heard


class HiddenTest(unittest.TestCase):
    def test_outer_rollback_takes_back_inner_commit(self):
        script = "SET a 1;BEGIN;BEGIN;DELETE a;SET b 1;SET b 2;COMMIT;COUNT 1;ROLLBACK;GET a;GET b;COUNT 1;COUNT 2"
        self.assertEqual(play(script), (["0", "1", "NULL", "1", "0"], [("a", "1")]))

    def test_listeners_wait_for_the_outermost_commit(self):
        script = "BEGIN;SET a 1;BEGIN;SET b 2;ROLLBACK;BEGIN;SET a 3;DELETE a;DELETE z;COMMIT"
        self.assertEqual(play(script)[1], [])
        self.assertEqual(play(script + ";COMMIT;SET c 4")[1], [("a", "1"), ("a", "3"), ("a", None), ("c", "4")])

    def test_a_key_that_was_rolled_back_is_absent(self):
        self.assertEqual(play("BEGIN;SET a 1;ROLLBACK;DELETE a;BEGIN;COMMIT"), ([], []))

    def test_no_transaction(self):
        self.assertEqual(play("COMMIT;BEGIN;COMMIT;ROLLBACK")[0], ["ERROR no transaction"] * 2)
        self.assertRaises(NoTransaction, Store().commit)
        self.assertRaises(NoTransaction, Store().rollback)
