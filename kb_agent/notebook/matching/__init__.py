"""Which file is which notebook, and which cell is which answer, whatever has happened to them."""
