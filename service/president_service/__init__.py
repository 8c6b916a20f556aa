"""The President service. Its interface is the API and the `president` command; these modules are private."""
