"""The demo's form and its server. This is the only file that needs Gradio."""

from typing import Any

import gradio as gr

from tomds.app.demo_answers import LABELS, READING_OPTIONS, Form, answer, render_answer
from tomds.app.page import asset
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


def build_page(summarizer: Summarizer, max_words: int, by_document: bool) -> gr.Blocks:
    def respond(*values: Any) -> str:
        return answer(summarizer, Form(*values))

    page = gr.Blocks(title="TOMDS", analytics_enabled=False, fill_width=True, delete_cache=(_HOUR, 24 * _HOUR))
    with page, gr.Row():
        with gr.Column(scale=1, min_width=280, elem_id="form"):
            gr.Markdown("## TOMDS")
            files = gr.File(label="Files", file_count="multiple", elem_id="files")
            text = gr.Textbox(label="Pasted text, read with the files", lines=2, max_lines=4)
            topic = gr.Textbox(label="Topic", placeholder="A phrase or a question", max_lines=1)
            words = gr.Number(max_words, label=LABELS["max-words"], precision=0, step=10)
            each = gr.Checkbox(by_document, label="An answer from each document", visible=bool(summarizer.by_document))
            button = gr.Button("Summarize", variant="primary")
            with gr.Accordion(READING_OPTIONS, open=False):
                column = gr.Textbox("", label=LABELS["column"], max_lines=1)
                encoding = gr.Dropdown([("Automatic", ""), *_ENCODINGS], label=LABELS["encoding"])
                whole = gr.Checkbox(label="Show and save whole sources")
        with gr.Column(scale=4, min_width=300):
            output = gr.HTML(render_answer(), elem_id="answer", padding=False)
        form: list[Any] = [files, text, topic, words, each, whole, column, encoding]
        gr.on(
            [button.click, topic.submit, words.submit],
            respond,
            form,
            output,
            js="(...values) => tomds.submit(...values)",
            api_visibility="private",
            concurrency_limit=1,  # one model, and one log to collect warnings from
            trigger_mode="always_last",
        ).then(None, js="() => tomds.reveal()")
        gr.on([field.change for field in form], None, form, js="(...values) => tomds.compare(...values)")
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
            # Not `css=`, whose rules Gradio confines to the form's container.
            head=f"<style>{asset('demo.css')}</style><script>{asset('demo.js')}</script>",
            quiet=True,
            prevent_thread_lock=True,
        )
    except OSError as error:
        raise TomdsError(
            f"cannot listen on {host}, port {port or 'from 7860'}; try another --port or --host"
        ) from error
    return address
