"""Made-up pages and photos of them, for the example, the tests and the benchmarks."""
