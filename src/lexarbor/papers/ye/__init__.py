"""Ye, Qi, Liu and Sun (2022): NSTG, the decoders with tree attention, and the analysis of their trees."""
