"""The engines that propose values, and the combiner that chooses among them."""
