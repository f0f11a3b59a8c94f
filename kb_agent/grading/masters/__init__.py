"""An instructor's notebooks: their versions, their cells in the gradebook, and their secrets."""
