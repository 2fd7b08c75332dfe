"""One reader for each public dataset, and the filter that keeps held-out items out of training."""
