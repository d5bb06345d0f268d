import re

from conf.errors import ConfigError


def expand(setting, known, path):
    """Replaces each ${key} with the value that the key has at this point."""

    def value_of(match):
        if match[1] not in known:
            raise ConfigError(f"unknown key {match[1]}", path, setting.line)
        return known[match[1]]

    return re.sub(r"\$\{([^}]+)\}", value_of, setting.value)
