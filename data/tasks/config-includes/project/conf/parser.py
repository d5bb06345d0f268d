from collections import namedtuple

from conf.errors import ConfigError

Setting = namedtuple("Setting", "key value line")


def parse(path):
    """Yields the settings of a file in order. Under [db], the key of `port` is "db.port"."""
    prefix = ""
    for number, text in enumerate(path.read_text().splitlines(), 1):
        text = text.strip()
        if not text or text.startswith("#"):
            continue
        if text.startswith("[") and text.endswith("]"):
            prefix = text[1:-1] + "."
        elif "=" in text:
            key, value = text.split("=", 1)
            yield Setting(prefix + key.strip(), value.strip(), number)
        else:
            raise ConfigError("expected key = value", path, number)
