"""Fitting the matcher, and the errors from which its ranges come."""
