"""The monthly language features and scores that the analyses use, and their names in prose."""

TOXICITY_THRESHOLD = 0.9  # extreme at or above
SCALAR_THRESHOLD = 0.9  # extreme strictly above
SIGNIFICANCE = 0.05  # a claim needs a corrected p-value of at most this

MODEL_FEATURES = {
    "toxicity_share": "the share of toxic posts",
    "toxicity_max": "the highest toxicity",
    "perplexity_mean": "mean perplexity",
    "log_perplexity_mean": "mean log-perplexity",
}
SCALAR_FEATURES = {  # each has a value under every lexicon
    "scalar_share": "the share of posts with an extreme scalar claim",
    "scalar_intensity_mean": "the mean intensity of scalar terms",
    "scalar_extreme_term_share": "the share of scalar terms that are extreme",
    "scalar_strong_term_share": "the share of scalar terms that are strong",
    "scalar_moderate_term_share": "the share of scalar terms that are moderate",
    "scalar_mild_term_share": "the share of scalar terms that are mild",
    "scalar_per_1000_words": "the rate of scalar terms",
    "scalar_extreme_per_1000_words": "the rate of extreme scalar terms",
}
PAPER_FEATURES = ("toxicity_share", "scalar_share", "perplexity_mean")
# Very short posts dominate mean perplexity, so inference takes the mean of its logarithm.
PRIMARY_FEATURES = ("toxicity_share", "scalar_share", "log_perplexity_mean")

TARGETS = {
    "eigen_sign": "the Eigen-Sign score",
    "frustration": "the frustration score",
    "alignment_pooled": "camp alignment",
    "alignment_past": "camp alignment",
}
