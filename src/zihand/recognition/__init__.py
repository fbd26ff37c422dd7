"""Reading handwriting: normalisation, direction features, LDA and MQDF, after Zhou et al. and Liu et al."""
