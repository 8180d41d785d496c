"""Learn k-means by writing its four steps and watching them run."""

import lazy_loader

# The public names are listed in __init__.pyi; each module loads when its name is first used.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
