"""The demo's form and its server. This is the only file that needs Gradio."""

from functools import partial

import gradio as gr

from tomds.app.demo_answers import WELCOME, answer
from tomds.app.summarizer import Summarizer
from tomds.data.files.paths import MAX_FILE_BYTES
from tomds.errors import TomdsError

_HOUR = 3600
_ENCODINGS = (
    "utf-8",
    "utf-16-le",
    "utf-16-be",
    *(f"cp{page}" for page in range(1250, 1259)),
    "iso-8859-2",
    "mac-roman",
)
_STYLE = """
#answer .answer { display: flex; flex-direction: column; gap: .5rem; height: calc(100dvh - 3.5rem); min-height: 30rem; }
#answer iframe { flex: 1; width: 100%; border: 1px solid var(--border-color-primary); border-radius: 8px; }
#answer .messages { max-height: 30%; overflow: auto; overflow-wrap: anywhere; }
#answer .messages p { margin: 0 0 .25rem; padding: .6rem 1rem; border-radius: 8px; background: #f59e0b26; }
#answer .welcome { margin: 25dvh auto 0 !important; max-width: 28rem; font-size: 1.1rem; }
#files td { padding: .2rem .4rem; font-size: .8rem; }
#files .download { display: none; }
"""


def build_page(summarizer: Summarizer, max_words: int) -> gr.Blocks:
    page = gr.Blocks(title="TOMDS", analytics_enabled=False, fill_width=True, delete_cache=(_HOUR, 24 * _HOUR))
    with page, gr.Row():
        with gr.Column(scale=1, min_width=280):
            gr.Markdown("## TOMDS")
            files = gr.File(label="Files", file_count="multiple", height=190, elem_id="files")
            text = gr.Textbox(label="Or paste text", lines=2, max_lines=4)
            topic = gr.Textbox(label="Topic", placeholder="A phrase or a question", max_lines=1)
            words = gr.Number(max_words, label="Most words", precision=0, step=10)
            button = gr.Button("Summarize", variant="primary")
            with gr.Accordion("Reading options", open=False):
                column = gr.Textbox(label="Text column of tables (--column)", max_lines=1)
                encoding = gr.Dropdown([("Automatic", ""), *_ENCODINGS], label="Encoding of text files (--encoding)")
        with gr.Column(scale=4, min_width=320):
            output = gr.HTML(WELCOME, elem_id="answer", padding=False)
        gr.on(
            [button.click, topic.submit, words.submit],
            partial(answer, summarizer),
            [files, text, topic, words, column, encoding],
            output,
            api_visibility="private",
            concurrency_limit=1,  # one model, and one log to collect warnings from
            trigger_mode="always_last",
        )
    return page


def launch(page: gr.Blocks, host: str, port: int | None) -> str:
    """Starts the server and gives its address. Stated options outrank Gradio's environment variables."""
    try:
        _, address, _ = page.launch(
            server_name=host,
            server_port=port,
            share=False,
            ssr_mode=False,
            mcp_server=False,
            enable_monitoring=False,
            run_history=False,
            footer_links=[],
            max_file_size=MAX_FILE_BYTES,
            # The stock themes name web fonts.
            theme=gr.themes.Base(font=["system-ui", "sans-serif"], font_mono=["ui-monospace", "monospace"]),
            css=_STYLE,
            quiet=True,
            prevent_thread_lock=True,
        )
    except OSError as error:
        raise TomdsError(
            f"cannot listen on {host}, port {port or 'from 7860'}; try another --port or --host"
        ) from error
    return address
