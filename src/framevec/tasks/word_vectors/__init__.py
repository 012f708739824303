"""Opening, training and comparing word vectors of every kind."""
