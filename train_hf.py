"""Train TOMDS: python train_hf.py [RECIPE] --train_file FILE --output_dir FOLDER. See docs/fine-tuning.md."""

import sys

from tomds.training.run import main

if __name__ == "__main__":
    sys.exit(main())
