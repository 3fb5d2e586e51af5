"""Speed benchmarks. Each is a module with `add_options(parser)` and `measure(options) -> list[Figure]`."""
