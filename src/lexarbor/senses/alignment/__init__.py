"""Word alignment: IBM model 1 and an HMM in both directions, trained to agree."""
