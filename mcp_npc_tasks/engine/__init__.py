"""The engine with no transport: admission, the registry, dispatch and `open_engine`."""
