"""One function for each call of the API, listed in `registry`. Handlers know no transport."""
