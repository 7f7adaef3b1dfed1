"""Read and write the tables that people save."""
