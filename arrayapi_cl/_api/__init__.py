"""The public functions: one module for each chapter of the standard, and some beyond it."""
