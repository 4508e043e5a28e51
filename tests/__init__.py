"""A regular package, so that it comes before the top-level `tests` that pgx installs."""
