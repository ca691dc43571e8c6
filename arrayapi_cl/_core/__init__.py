"""Dtypes, shapes, strides and descriptors: arithmetic with no device."""
