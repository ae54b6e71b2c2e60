"""The document-set paper's ablation and baselines beside the default model, on two sets of many documents.

Trained runs, predictions and verdicts are kept, so a stopped run resumes, and a larger one reuses a smaller one's.
"""

import argparse
import gc
import json
import sys
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path
from typing import Any

from panel import SETS, add_panel_arguments, sample
from peers import PEERS, peer_system

from tomds.app.options import positive
from tomds.app.scoring_options import add_cache_argument, add_scoring_arguments, scoring_options
from tomds.configuration import FOLDER
from tomds.errors import TomdsError
from tomds.evaluation.baselines import ADAPTATIONS, is_baseline
from tomds.evaluation.baselines.bart import token_bounds
from tomds.evaluation.predictions import Predictor, System
from tomds.evaluation.report import Figures, Report, figures
from tomds.evaluation.scoring import evaluate
from tomds.evaluation.systems import DEFAULT_MODEL, named_system, pipeline_predictor
from tomds.evaluation.tables import ABSENT, ROUGE_HEADINGS, Table, format_difference
from tomds.hub import load_model, model_identity
from tomds.hub.cache import digest
from tomds.hub.deltas import WEIGHTS
from tomds.pipeline_tomds import TomdsPipeline
from tomds.training.recipes import RECIPES, Settings, parse_settings
from tomds.training.run import train
from tomds.training.starting_point import starting_point

DEV_SETS = ("mediqa", "crowdrag")
TRAIN_SETS = ("quotesum", "wiki")
ROUGES = ("rouge1", "rouge2", "rougeSU4")

# Each row's changes to the few-shot recipe's model. The first is not the paper's: it shows what the graph itself does.
ABLATION = {
    "no-graph": ["document_weights=uniform", "use_sentence_graph=false", "sentence_top_k=none"],
    "plain": ["document_weights=uniform", "sentence_top_k=none"],
    "top-k": ["document_weights=uniform"],
    "tuned": ["document_weights=uniform"],
    "learned-weights": ["document_weights=learned"],
}
TUNED = ("tuned", "learned-weights")
SYSTEMS = ",".join([DEFAULT_MODEL, *ABLATION, *ADAPTATIONS])

# measure: (heading, decimals)
_COLUMNS = {kind: (ROUGE_HEADINGS[kind], 1) for kind in ROUGES} | {
    "novel": ("Novel %", 1),
    "ed": ("ED", 1),
    "entailed": ("Entailed %", 1),
    "judged_sentences": ("Judged", 0),
    "words": ("Words", 0),
    "seconds": ("Seconds", 1),
    "cpu_seconds": ("CPU s", 1),
}


def ingredients() -> str:
    """Changes with the recipe, the ranker or the parser, which leaves earlier runs behind."""
    reader = (WEIGHTS / name for name in ("ranker.safetensors", "parser.safetensors"))
    return digest(RECIPES / "few-shot.yaml", FOLDER / "presets" / "warm-start.yaml", *reader)


def run_folder(name: str, args: argparse.Namespace) -> Path:
    return args.runs / f"{name}-{args.train_size}x{args.epochs}-{ingredients()}"


def row_settings(name: str, args: argparse.Namespace) -> Settings:
    share = args.train_size // len(TRAIN_SETS)
    flags = [
        *("--train_file", *(f"{args.data / set_name}.train.jsonl.gz:{share}" for set_name in TRAIN_SETS)),
        *("--config_overrides", *ABLATION[name], "--output_dir", run_folder(name, args)),
        *("--use_peft", name in TUNED, "--num_train_epochs", args.epochs, "--resume_from_checkpoint", "latest"),
        # Three evaluations an epoch let even one epoch stop early.
        *("--save_strategy", "steps", "--save_steps", 1 / (3 * args.epochs)),
    ]
    return parse_settings(["few-shot", *map(str, flags)])


def tune(name: str, args: argparse.Namespace) -> Path:
    folder = run_folder(name, args)
    if not (folder / "eval_results.json").is_file():  # a run writes it last
        with redirect_stdout(sys.stderr):  # Trainer prints its log
            train(row_settings(name, args))
        gc.collect()
    return folder


def ablation_options(min_length: bool, max_words: int) -> dict[str, Any]:
    """Unchecked, with the BART baselines' bounds. The lower one evens out lengths, but makes a model pad."""
    shortest, longest = token_bounds(max_words)
    return {"check": "off", "min_new_tokens": shortest if min_length else 0, "max_new_tokens": longest}


def ablation_system(name: str, args: argparse.Namespace) -> System:
    settings, folder = row_settings(name, args), tune(name, args) if name in TUNED else None

    def load() -> Predictor:
        model, tokenizer = load_model(folder) if folder else starting_point(settings.model, settings.overrides, ())
        pipeline = TomdsPipeline(model, tokenizer, task="summarization")
        return pipeline_predictor(pipeline, partial(ablation_options, args.min_length))

    source = model_identity(folder or settings.model.model_name_or_path)
    return System(name, f"document sets {ABLATION[name]} {args.min_length} {ingredients()} {source}", load)


def load_system(name: str, args: argparse.Namespace) -> System:
    if name in ABLATION:
        return ablation_system(name, args)
    return peer_system(name) if is_baseline(name, PEERS) else named_system(name)


def score(args: argparse.Namespace) -> dict[str, Report]:
    """One system at a time, so that only one model is in memory."""
    options = scoring_options(args)
    reports = {name: Report(sample(args.data, name, args.size, args.seed), SETS[name], {}) for name in DEV_SETS}
    for name in args.systems:
        system = load_system(name, args)
        judged = name in (args.judge_systems or [name])
        own: dict[str, Any] = {
            "refresh": {name} & set(args.refresh),
            "judge": options["judge"] if judged else None,
            "judge_systems": None,
        }
        for report in reports.values():
            scored = evaluate(report.examples, [system], max_words=report.max_words, **options | own)
            report.systems.update(scored.systems)
        del system
        gc.collect()
    return reports


def figure_tables(title: str, rows: Figures, against: str) -> list[Table]:
    measures = [
        [name, *(ABSENT if row[key] is None else f"{row[key]:.{places}f}" for key, (_, places) in _COLUMNS.items())]
        for name, row in rows.items()
    ]
    return [
        Table(title, ["System", *(heading for heading, _ in _COLUMNS.values())], measures),
        difference_table(f"{title}: difference from {against}", {n: row for n, row in rows.items() if n != against}),
    ]


def difference_table(title: str, rows: Figures) -> Table:
    cells = [[name, *(format_difference(row["differences"][kind]) for kind in ROUGES)] for name, row in rows.items()]
    return Table(f"{title}, with its 95% paired interval", ["System", *map(ROUGE_HEADINGS.__getitem__, ROUGES)], cells)


def ablation_steps(reports: list[Report]) -> Figures:
    """Each row of the ablation against the one before it."""
    names, steps = [name for name in ABLATION if name in reports[0].systems], {}
    for before, name in zip(names, names[1:], strict=False):
        pairs = [Report(r.examples, r.max_words, {key: r.systems[key] for key in (before, name)}) for r in reports]
        steps[f"{name} − {before}"] = figures(pairs, before)[name]
    return steps


def print_results(reports: dict[str, Report], args: argparse.Namespace) -> None:
    against, both = args.against or args.systems[0], list(reports.values())
    groups = {"Both sets": figures(both, against)} | {name: figures([one], against) for name, one in reports.items()}
    steps = ablation_steps(both)
    if args.json:
        print(json.dumps({"against": against, "sets": groups, "steps": steps}, indent=2))
        return
    print(f"{sum(len(report.examples) for report in both)} examples, seed {args.seed}.")
    found = [table for title, rows in groups.items() for table in figure_tables(title, rows, against)]
    for table in [*found, difference_table("Both sets: each step of the ablation", steps)]:
        if table.rows:
            print(f"\n{table.markdown()}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_panel_arguments(parser, size=8)
    add_cache_argument(parser)
    parser.add_argument("--json", action="store_true", help="print all figures as JSON instead of tables")
    group = parser.add_argument_group("ablation", f"Its systems are {', '.join(ABLATION)}.")
    group.add_argument("--min-length", action="store_true", help="make them write as much as the BART baselines must")
    group.add_argument("--runs", type=Path, default=Path("runs/document-sets"), help="(default: %(default)s)")
    group.add_argument("--train-size", type=positive, default=100, help="with those held out (default: %(default)s)")
    group.add_argument("--epochs", type=positive, default=1, help="at most (default: %(default)s)")
    group.add_argument("--tune-only", action="store_true", help="train the tuned systems among --systems, and stop")
    add_scoring_arguments(parser, SYSTEMS)
    args = parser.parse_args()
    try:
        if args.tune_only:
            for name in filter(TUNED.__contains__, args.systems):
                print(tune(name, args))
        else:
            print_results(score(args), args)
    except TomdsError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
