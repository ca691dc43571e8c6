"""Views with arbitrary strides."""

from .._api.strided_views import as_strided, sliding_window_view

__all__ = ["as_strided", "sliding_window_view"]
