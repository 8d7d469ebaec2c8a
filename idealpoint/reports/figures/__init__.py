"""Figures of one fit, one to a file, and the pieces that they share."""

import lazy_loader

# Matplotlib loads with the first figure that is asked for.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
