"""One function for each call, named after it. Handlers know no door."""
