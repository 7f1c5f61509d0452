"""How good the merges really are, judged by labelled random samples and not by the model's opinion of itself."""

from badgelink.assets.reports.precision.judgement import Verdict, verdict
from badgelink.assets.store.labels import SAMPLE_SIZE

__all__ = ["SAMPLE_SIZE", "Verdict", "verdict"]
