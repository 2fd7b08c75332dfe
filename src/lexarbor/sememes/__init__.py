"""Definitions to HowNet sememe trees (Ye et al. 2022)."""
