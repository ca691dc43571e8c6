"""The protocols of other libraries."""
