from kv.errors import StoreError, UnknownCommand

QUERIES = {"GET": "get", "COUNT": "count"}
CHANGES = {"SET": "set", "DELETE": "delete", "BEGIN": "begin", "COMMIT": "commit", "ROLLBACK": "rollback"}


def execute(store, line):
    name, *arguments = line.split()
    try:
        if name in QUERIES:
            answer = getattr(store, QUERIES[name])(*arguments)
            return "NULL" if answer is None else str(answer)
        if name in CHANGES:
            getattr(store, CHANGES[name])(*arguments)
            return "OK"
        raise UnknownCommand(f"unknown command {name}")
    except StoreError as error:
        return f"ERROR {error}"
