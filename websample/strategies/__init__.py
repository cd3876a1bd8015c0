"""Which URL next. Nothing here does I/O."""
