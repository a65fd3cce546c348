"""What the inference benchmarks share: real texts, and the models as transformers runs them."""

import gzip
import json
import random
from collections.abc import Iterator

import numpy as np
import torch
import transformers
from data_folder import DATA
from peft import PeftConfig, PeftModel
from transformers import AutoModelForCausalLM, AutoModelForSequenceClassification, AutoTokenizer

from polar_core.sources.pair_table import read_pairs
from polar_core.text.identity import identify, model_folder
from polar_core.text.networks.scorers import load_scorer
from polar_core.text.scoring import Input, model_inputs, score_inputs
from polar_core.text.weight import stance_weight

TASKS = ("toxicity", "stance", "perplexity")

transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()


def reddit_inputs(task: str, n: int) -> list[Input]:
    """The latest Reddit replies, on which nothing was trained."""
    pairs = read_pairs(DATA / "debagreement" / "labeled_pairs.csv")[::-1]
    return _distinct(model_inputs(task, pairs["body"][: 2 * n], pairs["parent_body"][: 2 * n]), n)


def forum_inputs(task: str, n: int) -> list[Input]:
    """A seeded sample of forum replies."""
    with gzip.open(DATA / "forum" / "gay_marriage.jsonl.gz", "rt", encoding="utf-8") as lines:
        posts = {post["id"]: post for post in map(json.loads, lines)}
    replies = [post for post in posts.values() if post["parent_id"] in posts]
    drawn = random.Random(0).sample(replies, 2 * n)
    parents = [posts[post["parent_id"]]["body"] for post in drawn]
    return _distinct(model_inputs(task, [post["body"] for post in drawn], parents), n)


def polar_scores(task: str, inputs: list[Input]) -> np.ndarray:
    """Toxicity, stance weight or log-perplexity by polar's own path, with no cache."""
    rows = score_inputs(task, inputs)
    if task == "stance":
        return stance_weight(*rows.T)
    return np.log(rows[:, 0]) if task == "perplexity" else rows[:, 0]


class Stock(torch.nn.Module):
    """A default model in fp32 transformers. Only the cutting of long texts is polar's."""

    def __init__(self, task: str) -> None:
        super().__init__()
        self.task, folder = task, model_folder(identify(task))
        if task == "stance":
            adapter, config = folder, PeftConfig.from_pretrained(str(folder))
            base = f"{config.base_model_name_or_path}@{config.revision}"
            model = AutoModelForSequenceClassification.from_pretrained(
                model_folder(identify(task, base)), dtype=torch.float32
            )
            self.model = PeftModel.from_pretrained(model, adapter).merge_and_unload()
            scorer = load_scorer(task, identify(task))
            self.template, self.calibration = scorer.network.template, scorer.calibration
            self.columns = scorer.network.columns
        else:
            kind = (
                AutoModelForSequenceClassification if task == "toxicity" else AutoModelForCausalLM
            )
            self.model = kind.from_pretrained(folder, dtype=torch.float32)
            self.tokenizer = AutoTokenizer.from_pretrained(folder)
        self.eval().requires_grad_(False)

    def forward(self, ids: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        if self.task == "perplexity":
            logits = self.model(ids, use_cache=False).logits  # padding follows, so is never seen
            losses = -logits[:, :-1].log_softmax(2).gather(2, ids[:, 1:, None])[..., 0]
            return (losses * mask[:, 1:]).sum(1) / mask[:, 1:].sum(1)
        logits = self.model(ids, attention_mask=mask).logits
        if self.task == "toxicity":
            return logits[:, 0].sigmoid()
        return stance_weight(*self.calibration.apply(logits[:, self.columns]).softmax(1).unbind(1))

    def batches(
        self, inputs: list[Input], token_budget: int
    ) -> Iterator[tuple[list[int], torch.Tensor, torch.Tensor]]:
        """Give positions, ids and mask, sorted by length. A budget of 0 means one text each."""
        if self.task == "stance":
            rows = [row.ids for row in self.template.encode(inputs)]
        else:
            rows = self.tokenizer([text for (text,) in inputs], truncation=True, max_length=512)
            start = [self.tokenizer.bos_token_id] if self.task == "perplexity" else []
            rows = [start + ids for ids in rows["input_ids"]]
        order = sorted(range(len(rows)), key=lambda index: -len(rows[index]))
        while order:
            width = len(rows[order[0]])
            size = max(1, token_budget // width)
            chosen, order = order[:size], order[size:]
            ids = torch.tensor([rows[i] + [0] * (width - len(rows[i])) for i in chosen])
            lengths = torch.tensor([[len(rows[i])] for i in chosen])
            yield chosen, ids, (torch.arange(width) < lengths).long()

    def scores(self, inputs: list[Input], token_budget: int = 0) -> np.ndarray:
        """Score the inputs, by default in the plain loop of one text at a time."""
        scores = np.empty(len(inputs))
        with torch.inference_mode():
            for chosen, ids, mask in self.batches(inputs, token_budget):
                scores[chosen] = self(ids, mask)
        return scores


def _distinct(inputs: list[Input], n: int) -> list[Input]:
    return list(dict.fromkeys(item for item in inputs if item[-1]))[:n]
