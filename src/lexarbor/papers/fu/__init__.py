"""The methods that Fu et al. (2014) compare. Fitting them needs the `train` extra."""
