"""The figures, as DataFrames."""
