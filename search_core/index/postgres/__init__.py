"""The index in Postgres, on its full-text search and pgvector."""
