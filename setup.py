from setuptools import find_packages, setup

PACKAGE_FOLDERS = {"tomds": "modeling_tomds", "tomds.configuration": "configuration", "tomds.hub": "hub"}
DEMO = ["gradio>=6.34,<7"]
WIKISUM = ["sentencepiece", "tfrecord"]

setup(
    name="tomds",
    version="0.1.0",
    description="Topic-oriented multi-document summarization as a Transformers model",
    license="Apache-2.0",
    python_requires=">=3.11",
    package_dir=PACKAGE_FOLDERS,
    packages=[*PACKAGE_FOLDERS, *(f"tomds.{name}" for name in find_packages("modeling_tomds"))],
    package_data={"": ["py.typed", "*.yaml", "*/*.yaml", "*.html", "*/*.html", "*.css", "*.js", "*.md", "weights/*"]},
    install_requires=[
        "accelerate>=1.16",
        "beautifulsoup4>=4.13",
        "datasets>=5.2",
        "evaluate>=0.4.6",
        "filelock",
        "huggingface-hub",
        "jinja2",
        "lxml",
        "markdown-it-py",
        "nltk",
        "numpy",
        "packaging",
        "peft>=0.22",
        "psutil",
        "pypdfium2>=5",
        "python-docx>=1.1",
        "pyyaml",
        "rapidfuzz",
        "regex",
        "rouge-score",
        "safetensors",
        "scikit-learn",
        "scipy>=1.15",
        "tokenizers",
        "torch>=2.13",
        "tqdm",
        "trafilatura>=2",
        "transformers>=5.27,<6",
        "w3lib",
    ],
    extras_require={
        "demo": DEMO,
        "wikisum": WIKISUM,
        "all": [*DEMO, *WIKISUM],
        "test": [*DEMO, *WIKISUM, "hypothesis", "playwright", "pytest"],
        "benchmarks": ["ctranslate2", "sumy"],
        "llama": ["llama-cpp-python"],  # apart, since it is compiled on install
    },
    entry_points={"console_scripts": ["tomds = tomds.app.cli:main"]},
)
