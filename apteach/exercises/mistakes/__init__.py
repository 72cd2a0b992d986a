"""The model of a mistake, the search for a diagnosis, and a catalog of mistakes per topic."""
