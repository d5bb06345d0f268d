from conf.errors import ConfigError
from conf.loader import load

__all__ = ["ConfigError", "load"]
