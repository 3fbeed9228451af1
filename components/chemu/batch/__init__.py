"""Whole collections on Ray Data. Importing this package loads neither Ray nor Arrow; its modules do."""
