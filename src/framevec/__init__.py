"""Utterances and their meanings in one vector space.

`__init__.pyi` lists the public names. Each is imported when it is first used, so that a parser
starts without training code.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
