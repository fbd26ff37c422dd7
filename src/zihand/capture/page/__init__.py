"""Free pages: any paper with characters on it, in rows or in columns."""
