"""train_hf.py, killed in the middle of writing its checkpoint of step 6."""

import os
import signal

from transformers import TrainerState

from tomds.training.run import main

save = TrainerState.save_to_json


def save_or_die(state, path):
    if state.global_step == 6:
        os.kill(os.getpid(), signal.SIGKILL)
    save(state, path)


if __name__ == "__main__":
    TrainerState.save_to_json = save_or_die
    main()
