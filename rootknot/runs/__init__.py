"""A results folder: what a run stores in it, and how its reports are kept up to date."""
