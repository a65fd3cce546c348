from dataclasses import replace

import pytest

SENTENCES = [
    "the tax is a good idea",
    "no that is wrong and you know it",
    "yes i agree with you",
    "what time is the vote",
    "you are a stupid idiot",
    "the vote is absolutely a good idea and i know it is",
]


@pytest.fixture(scope="session")
def sentences():
    return SENTENCES


@pytest.fixture(scope="session")
def fp32():
    import torch

    from polar_core.text.networks.hardware import detect_hardware

    return replace(detect_hardware(), dtype=torch.float32, int8=False)


@pytest.fixture(scope="session")
def tiny_model(tmp_path_factory):
    """Save a small model with random weights, and a word-level tokenizer, to a new folder."""
    import torch
    import transformers
    from tokenizers import Tokenizer, models, pre_tokenizers, processors

    words = sorted({*" ".join(SENTENCES).split(), "a", "disagree", "neutral"})
    vocabulary = {word: i for i, word in enumerate(["[PAD]", "[UNK]", "[CLS]", "[SEP]", *words])}

    def save(model_type, head="SequenceClassification", labels=None, seed=0, **settings):
        folder = tmp_path_factory.mktemp(model_type)
        has_types = settings.pop("has_types", model_type in ("bert", "xlnet"))
        backend = Tokenizer(models.WordLevel(vocabulary, unk_token="[UNK]"))
        backend.pre_tokenizer = pre_tokenizers.Whitespace()
        if model_type == "xlnet":
            backend.post_processor = processors.TemplateProcessing(
                single="$A:0 [SEP]:0 [CLS]:2",
                pair="$A:0 [SEP]:0 $B:1 [SEP]:1 [CLS]:2",
                special_tokens=[("[SEP]", 3), ("[CLS]", 2)],
            )
        elif head != "CausalLM" and model_type != "gpt2":
            backend.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
        transformers.PreTrainedTokenizerFast(
            tokenizer_object=backend,
            bos_token="[CLS]",
            sep_token="[SEP]",
            pad_token="[PAD]",
            model_input_names=["input_ids", *["token_type_ids"] * has_types, "attention_mask"],
        ).save_pretrained(folder)
        if labels:
            settings["id2label"] = dict(enumerate(labels))
        sizes = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2}
        config = transformers.AutoConfig.for_model(
            model_type,
            **sizes
            | {"intermediate_size": 64, "initializer_range": 0.2, "pad_token_id": 0}
            | settings,
            vocab_size=len(vocabulary),
            bos_token_id=2,
            eos_token_id=3,
        )
        torch.manual_seed(seed)
        model = getattr(transformers, f"AutoModel{'For' * bool(head)}{head}").from_config(config)
        model.save_pretrained(folder)
        return folder

    return save


@pytest.fixture(scope="session")
def reddit(data):
    """The labelled Reddit pairs, each with the part of the split that it falls in."""
    from polar_core.sources.pair_table import read_pairs
    from polar_core.text.labelled_pairs import split_pairs

    return split_pairs(read_pairs(data / "debagreement" / "labeled_pairs.csv"))
