"""Word vectors and n-gram language models. Only training needs numba.

`__init__.pyi` lists the public names. Each is imported when it is first used, because the command
line reads `settings` from this package whenever it starts.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
