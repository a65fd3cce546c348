"""The science of polar: plain functions on arrays, frames and text.

Names load on first use, so importing the package costs neither torch nor numba.
"""

import lazy_loader

__version__ = "0.2.0"

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
