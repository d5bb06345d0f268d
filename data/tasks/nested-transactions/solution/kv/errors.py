class StoreError(Exception):
    """Its message is shown to the client."""


class UnknownCommand(StoreError):
    pass


class NoTransaction(StoreError):
    pass
