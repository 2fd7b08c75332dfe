"""Guo et al. (COLING 2014), "Learning sense-specific word embeddings by exploiting bilingual resources".

| step of the method                              | here                                                  |
|-------------------------------------------------|-------------------------------------------------------|
| align the bitext                                | `senses.alignment`, as for the default method         |
| keep translations that are likely both ways     | `induction.likely_translations`                       |
| cluster them by affinity propagation            | `induction.affinity_clusters`                         |
| project the senses onto the source text         | `senses.induction.project`, as for the default method |
| h(t) = f(U·w(t) + W·h(t-1)), y(t) = g(V·h(t))   | `rnnlm.step`, `rnnlm.log_probability`                 |
| tag new text, greedily or with a beam           | `rnnlm.tag`                                           |
| the multi-prototype baseline                    | `prototypes`                                          |
| the tables of similarity and of named entities  | `tables`, `ner`                                       |
"""

from lexarbor.senses import Options

SLIDES = Options(clustering="affinity", vectors="rnnlm", prototypes=3)
"""The published method, with both of its baselines: `senses.train(bitext, folder, SLIDES)`."""
