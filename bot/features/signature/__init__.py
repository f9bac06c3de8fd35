"""Signature: Wild and Heart Points, the Wild Pool, Complications and actions."""
