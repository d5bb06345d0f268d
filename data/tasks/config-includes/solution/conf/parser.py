from collections import namedtuple

from conf.errors import ConfigError

Setting = namedtuple("Setting", "key value path line")


def parse(path, including=()):
    """Yields the settings of a file in order. Under [db], the key of `port` is "db.port"."""
    including = (*including, path.resolve())
    prefix = ""
    for number, text in enumerate(path.read_text().splitlines(), 1):
        text = text.strip()
        if not text or text.startswith("#"):
            continue
        if text.startswith("[") and text.endswith("]"):
            prefix = text[1:-1] + "."
        elif "=" in text:
            key, value = text.split("=", 1)
            yield Setting(prefix + key.strip(), value.strip(), path, number)
        elif text.startswith("include "):
            target = path.parent / text.split(None, 1)[1]
            if not target.is_file():
                raise ConfigError(f"{target} not found", path, number)
            if target.resolve() in including:
                raise ConfigError(f"cycle through {target}", path, number)
            yield from parse(target, including)
        else:
            raise ConfigError("expected key = value", path, number)
