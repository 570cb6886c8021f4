"""Train the reader and export it: `python -m factwell.training.reader DATA`."""

import os
from pathlib import Path
from typing import Annotated

import torch
import typer
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

from factwell.labelled import read_labelled
from factwell.reading.network import SHIPPED
from factwell.schema import Schema
from factwell.training.corpus import split
from factwell.training.encoder import PRETRAINED
from factwell.training.examples import make_example, relation_names
from factwell.training.export import export
from factwell.training.extra_labels import read_extra
from factwell.training.heads import Network
from factwell.training.inline_labels import read_written
from factwell.training.loop import train


def pretrained_tokenizer() -> Tokenizer:
    tokenizer = Tokenizer.from_file(hf_hub_download(PRETRAINED, "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return tokenizer


def main(
    data: Annotated[Path, typer.Argument(help="The folder that holds labelled/, knowledgenet/, docred/ and text/.")],
    output: Annotated[Path, typer.Option(help="The folder for the ONNX files.")] = SHIPPED,
    checkpoint: Annotated[Path, typer.Option(help="Training goes on from here if it exists.")] = Path(
        "reader.safetensors"
    ),
    epochs: float = 5,
    workers: int = min(os.cpu_count() or 1, 4),
) -> None:
    schema, tokenizer = Schema.builtin(), pretrained_tokenizer()
    documents, _ = split(read_labelled(data / "labelled" / "train.jsonl.gz"))
    documents += [*read_extra(data), *read_written()]
    examples = [make_example(document, tokenizer, schema) for document in documents]
    typer.echo(
        f"{len(examples):,} documents, {sum(e.expected_pieces for e in examples):,.0f} pieces an epoch", err=True
    )
    torch.manual_seed(0)
    network = Network(len(schema))
    train(network, examples, epochs, workers, checkpoint)
    export(network, tokenizer, relation_names(schema), output)


if __name__ == "__main__":
    typer.run(main)
