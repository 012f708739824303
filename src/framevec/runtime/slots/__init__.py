"""From tag probabilities to slots: decoding, the gazetteer, priors and the frame score."""
