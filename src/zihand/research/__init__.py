"""The two papers' experiments: Zhou et al.'s comparison of databases, and in `cyclegan/` those of Chang et al."""
