"""The rules of the President family of card games."""
