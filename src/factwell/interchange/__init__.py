"""Reference graphs and known facts in; exports out."""
