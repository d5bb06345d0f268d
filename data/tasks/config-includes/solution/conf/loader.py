from pathlib import Path

from conf.parser import parse
from conf.references import expand


def load(path):
    path = Path(path)
    values = {}
    for setting in parse(path):
        values[setting.key] = expand(setting, values, setting.path)
    return values
