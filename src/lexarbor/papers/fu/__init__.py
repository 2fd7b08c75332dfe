"""Fu et al. (ACL 2014), "Learning semantic hierarchies via word embeddings". Fitting needs the `train` extra.

| step of the method                     | here                                                      |
|----------------------------------------|-----------------------------------------------------------|
| word vectors                           | `vectors.skip_gram`, or `encoded.encoder`                 |
| training pairs from a thesaurus        | `pairs.training_pairs`                                    |
| Φ* = argmin Σ‖Φx − y‖²                 | `projection.least_squares`                                |
| clusters of the offsets y − x          | `projection.cluster_offsets`, `projection.nearest_centre` |
| d(Φₖx, y) = ‖Φₖx − y‖² < δ             | `Projection.distance`, `projection.best_delta`            |
| no cycles, and transitivity            | `conditions.repair_cycles`, `conditions.Transitive`       |
| the baselines                          | `patterns`, `inclusion`                                   |
| the comparison, and the figures        | `tables`, `plots`                                         |
"""
